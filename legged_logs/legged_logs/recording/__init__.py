"""Writes a rosbag2 that is valid at every moment."""
