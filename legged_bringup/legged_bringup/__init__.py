"""Putting it together: the graph of nodes, its launchers and the `legged` command."""
