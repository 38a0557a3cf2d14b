"""Characters' portraits: how a picture becomes one, and how they are kept."""
