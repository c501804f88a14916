"""Physics, by MuJoCo. Nothing outside this folder imports it."""
