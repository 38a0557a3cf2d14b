"""Keeps a Discord channel in step with what a campaign's shared screen shows."""
