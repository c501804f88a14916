"""Where links and feet are for given joint angles, and the reverse."""
