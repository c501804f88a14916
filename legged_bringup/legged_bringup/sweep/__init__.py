"""Many runs as a table and a plot."""
