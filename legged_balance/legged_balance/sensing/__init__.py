"""Stage 1 of a tick: from whatever the sensors say to a sound `Reading`."""
