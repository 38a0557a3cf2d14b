"""What forms need in order to write an ability, or to choose one from a catalogue."""
