"""A page in the browser that shows, drives, pushes and tunes a robot."""
