"""The gait tables, the choice between them, and the clock that times their steps."""
