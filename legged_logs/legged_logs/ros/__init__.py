"""The recorder and the player."""
