"""`legged calibrate`: which servo is which joint, each one's trim, and how the IMU is mounted."""
