"""Stage 5 of a tick: from the MPC's forces and the feet's paths to joint torques."""
