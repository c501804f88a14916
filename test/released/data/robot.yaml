# Robot settings for legged, in SI units. Delete a key to have it found from the URDF.
version: 1
description: quadruped
feet: [front_left_foot, front_right_foot, rear_left_foot, rear_right_foot]
forward: [1.0, 0.0, 0.0]
up: [0.0, 0.0, 1.0]
imu_link: imu_link

# The radius of a round foot, or the length and width of a sole.
# foot_radius: 0.022

# Either of these poses the legs again, in place of their angles under `stance`.
# height: 0.3  # of the hips above the ground
# knees: inward  # forward, backward, inward or outward
stance:
  front_left_hip_roll: 0.0
  front_left_hip_pitch: 0.94167
  front_left_knee: -1.77123
  front_right_hip_roll: 0.0
  front_right_hip_pitch: 0.94167
  front_right_knee: -1.77123
  rear_left_hip_roll: 0.0
  rear_left_hip_pitch: 0.94167
  rear_left_knee: -1.77123
  rear_right_hip_roll: 0.0
  rear_right_hip_pitch: 0.94167
  rear_right_knee: -1.77123

# By joint, or '*' for all: lower, upper, effort, velocity, kp, kd, trim, direction.
# Servo angle = direction * joint angle + trim. The lines commented out are in use now.
joints:
  '*': {velocity: 20.0}
  # front_left_hip_roll: {lower: -0.9, upper: 0.9, effort: 40.0, velocity: 20.0}
  # front_left_hip_pitch: {lower: -1.3, upper: 2.9, effort: 45.0, velocity: 20.0}
  front_left_knee: {trim: 0.05, direction: -1.0}
  # front_right_hip_roll: {lower: -0.9, upper: 0.9, effort: 40.0, velocity: 20.0}
  # front_right_hip_pitch: {lower: -1.3, upper: 2.9, effort: 45.0, velocity: 20.0}
  # front_right_knee: {lower: -2.75, upper: -0.15, effort: 55.0, velocity: 20.0}
  # rear_left_hip_roll: {lower: -0.9, upper: 0.9, effort: 40.0, velocity: 20.0}
  # rear_left_hip_pitch: {lower: -1.3, upper: 2.9, effort: 45.0, velocity: 20.0}
  # rear_left_knee: {lower: -2.75, upper: -0.15, effort: 55.0, velocity: 20.0}
  # rear_right_hip_roll: {lower: -0.9, upper: 0.9, effort: 40.0, velocity: 20.0}
  # rear_right_hip_pitch: {lower: -1.3, upper: 2.9, effort: 45.0, velocity: 20.0}
  # rear_right_knee: {lower: -2.75, upper: -0.15, effort: 55.0, velocity: 20.0}

gait:
  step_height: 0.04
  stance_duration: 0.3
  max_forward_speed: 0.8
  # max_sideways_speed:
  # max_turn_rate:
  com_offset: 0.01
  # servo_mode: auto
