"""A game session looked back on: its figures, its best and worst rolls, and its damage by round."""
