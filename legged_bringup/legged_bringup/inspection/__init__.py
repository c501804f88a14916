"""What `legged inspect` works out and shows."""
