"""Small compiled mathematics: rotations, matrices, filters, planes and polygons."""
