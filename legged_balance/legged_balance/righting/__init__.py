"""Finds a way up from the floor, in a model of the robot that moves slowly on level ground."""
