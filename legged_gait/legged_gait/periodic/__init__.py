"""Plans a periodic gait over flat ground."""
