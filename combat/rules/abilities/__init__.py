"""Spells, class features and monsters' traits: one flat record, and what follows from it."""
