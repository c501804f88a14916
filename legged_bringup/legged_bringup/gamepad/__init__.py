"""What a gamepad asks of the robot, without ROS."""
