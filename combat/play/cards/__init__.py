"""What is done to a card that is already in the log. Each change is a new entry in its thread."""
