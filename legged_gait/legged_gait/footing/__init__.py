"""Feet on real surfaces: the search for footholds, and the body that rides over them."""
