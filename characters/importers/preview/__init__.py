"""Drafts as the GM sees them before saving: tried under their ruleset, and put in a few words."""
