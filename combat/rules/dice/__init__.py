"""Dice: reading notation, throwing, and exact distributions."""
