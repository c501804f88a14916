"""Where the first release had `legged_ros.node`."""
