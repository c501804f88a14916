# The horse stands taller than a robot is posed by default, as the animal does.
version: 1
description: horse.urdf.xacro
stance:
  front_left_hip_roll: 0
  front_left_hip_pitch: 0.64
  front_left_knee: -0.9
  front_left_fetlock: -0.5
  front_right_hip_roll: 0
  front_right_hip_pitch: 0.64
  front_right_knee: -0.9
  front_right_fetlock: -0.5
  rear_left_hip_roll: 0
  rear_left_hip_pitch: 0.64
  rear_left_knee: -0.9
  rear_left_fetlock: -0.5
  rear_right_hip_roll: 0
  rear_right_hip_pitch: 0.64
  rear_right_knee: -0.9
  rear_right_fetlock: -0.5
