"""What the robot does when it should not walk."""
