"""Where the first release had `legged_bench`."""
