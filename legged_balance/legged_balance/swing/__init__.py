"""Stage 4 of a tick, with `mpc`: which feet swing, and along what paths."""
