"""Settings that override what was guessed about a robot."""
