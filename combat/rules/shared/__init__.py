"""What several games agree on. Each ruleset takes only what its own rules say too."""
