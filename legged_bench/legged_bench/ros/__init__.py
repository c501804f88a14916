"""The only modules of this package that know ROS."""
