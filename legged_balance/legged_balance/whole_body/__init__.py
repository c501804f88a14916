"""From the MPC's forces and the feet's paths to joint torques."""
