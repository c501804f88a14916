"""Which feet swing, and along what paths."""
