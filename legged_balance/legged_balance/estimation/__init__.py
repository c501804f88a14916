"""Stage 2 of a tick: from a `Reading` to an `Estimate`. It needs no plan and no torques."""
