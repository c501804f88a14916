"""From the IMU and the joints to the state of the robot. It needs no plan and no torques."""
