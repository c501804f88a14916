"""Records, replays and explains runs. `legged analyze` and `legged replay` are the way in."""
