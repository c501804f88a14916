"""A film of a run, made with no screen and no GPU."""
