"""Finding legs, feet, the heading and a stance from geometry alone."""
