"""What a robot's body allows: its speeds, its poses and the room that it takes."""
