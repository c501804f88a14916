"""Stage 3 of a tick: the mode, and what drives the joints in each."""
