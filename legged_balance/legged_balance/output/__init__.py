"""The last stage of a tick: limits, and the forms in which joints take a command."""
