"""Parameters for Nav2, worked out from a robot's description."""
