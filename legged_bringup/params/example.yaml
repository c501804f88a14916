# For `params_file:=`. List only what you change; launch arguments win over this file.
gait:
  ros__parameters:
    max_froude: 0.1  # the speed limit, as v² / (g L)
    step_height: 1.2
    cmd_vel_timeout: 0.5
balance:
  ros__parameters:
    sensor_timeout: 0.06
