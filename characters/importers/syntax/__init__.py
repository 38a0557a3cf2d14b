"""From bytes to text, and from JSON, XML or YAML to a tree. Nothing here knows a game."""
