"""ros2_control's controllers: which a robot has, and what each is sent."""
