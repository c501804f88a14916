"""What `legged doctor` can tell from a few seconds of a robot's messages. It knows no ROS."""
