"""The `improvise` gait: steps on demand, on floors, walls and ceilings."""
