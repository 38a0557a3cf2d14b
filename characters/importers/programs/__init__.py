"""Other programs' bestiaries. Each is reworded as a printed stat block, which the usual readers then read."""
