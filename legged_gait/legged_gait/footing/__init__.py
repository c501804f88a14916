"""Feet on real surfaces: the search for footholds, and the body's pose over them."""
