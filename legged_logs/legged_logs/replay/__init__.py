"""Plays a bag for the eye: what is played, when, and under which keys."""
