"""Stage 6 of a tick: limits, the forms in which joints take a command, and diagnostics."""
