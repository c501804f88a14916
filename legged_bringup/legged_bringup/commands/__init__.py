"""One module a command of `legged`. Each is imported only when it is asked for."""
