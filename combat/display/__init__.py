"""Entries and state as one viewer sees them: cards, the roster, odds, the recap and exports."""
