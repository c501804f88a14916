"""The parameters of Nav2's nodes for one robot. Every name is known to both Jazzy and Kilted.

Lengths are in the robot's *size*: L, or the radius of its footprint if that is more.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from legged_bringup.nav2.envelope import BASE_FRAME, Envelope, envelope
from legged_model.robot import Robot
from legged_sim.common.lidar import RANGE

Values = dict[str, Any]

HORIZON = 3.0  # the way that the controller looks ahead
STEPS = 56  # over that way
SHORTEST_STEP = 0.04  # s: the gait takes a new command only every 0.02 s
CELL = 0.1  # or a quarter of the footprint's half width, if that is less
INFLATION = 1.0  # beyond the footprint's radius
COST_DECAY = 2.5  # the exponent, for each size of distance from an obstacle
GLOBAL_CELLS = 600  # along a side of the global costmap, when there is no map
GOAL_TOLERANCE = 0.4  # L: the body sways, and moves on for a stride once it is told to stop
YAW_TOLERANCE = 0.2  # rad
PATIENCE = 5.0  # times the time of a horizon, in which the robot must move or turn
TILT = 0.1  # rad: more than the trunk pitches or rolls in a walk
ANY_HEIGHT = 1000.0  # m
TF_PATIENCE = 0.5  # s
START_PATIENCE = 3600.0  # s for the first transforms: a localiser may be started by hand
NOISE_SHARE = 0.4  # of each top speed, by which the controller's samples spread


class _Scales(NamedTuple):
    length: float  # m: L
    size: float  # m
    radius: float  # m, of the footprint
    cell: float  # m
    horizon: float  # m
    step: float  # s


def nav2_parameters(robot: Robot) -> dict[str, Values]:
    """By node, with plain frames and relative topics. A dot in a name is a level of YAML."""
    limits = envelope(robot)
    radius = float(np.linalg.norm(limits.footprint, axis=1).max())
    size, half_width = max(robot.leg_length, radius), np.abs(limits.footprint[:, 1]).max()
    step = max(round(HORIZON * size / float(limits.fastest[0]) / STEPS, 2), SHORTEST_STEP)
    cell = float(f"{min(CELL * size, half_width / 4):.2g}")
    scales = _Scales(robot.leg_length, size, radius, cell, HORIZON * size, step)
    local = {"global_frame": "odom", "update_frequency": 5.0, "publish_frequency": 2.0}
    whole = {"global_frame": "map", "update_frequency": 2.0, "publish_frequency": 1.0}
    near, far = 2 * (scales.horizon + radius), GLOBAL_CELLS * cell
    nodes = {
        "controller_server": _controller(limits, scales),
        "local_costmap/local_costmap": local | _costmap(limits, scales, near),
        "planner_server": _planner(scales),
        "global_costmap/global_costmap": whole | _costmap(limits, scales, far),
        "behavior_server": _behaviors(limits),
        "velocity_smoother": _smoother(limits),
        "bt_navigator": _navigator(),
        "amcl": _amcl(scales),
    }
    nodes = {node: {k: _rounded(v) for k, v in values.items()} for node, values in nodes.items()}
    nodes["controller_server"]["controller_frequency"] = round(1 / step, 6)  # MPPI compares them
    return nodes


def _rounded(value: Any) -> Any:
    if isinstance(value, list):
        return [_rounded(each) for each in value]
    return float(f"{value:.3g}") + 0.0 if isinstance(value, float) else value


def _under(name: str, values: Values) -> Values:
    return {f"{name}.{key}": value for key, value in values.items()}


def _controller(limits: Envelope, scales: _Scales) -> Values:
    progress = {
        "plugin": "nav2_controller::PoseProgressChecker",
        "required_movement_radius": scales.size,
        "required_movement_angle": 0.5,
        "movement_time_allowance": PATIENCE * STEPS * scales.step,
    }
    goal = {
        "plugin": "nav2_controller::SimpleGoalChecker",
        "xy_goal_tolerance": GOAL_TOLERANCE * scales.length,
        "yaw_goal_tolerance": YAW_TOLERANCE,
    }
    return {
        "controller_frequency": 1 / scales.step,
        "failure_tolerance": TF_PATIENCE,
        "progress_checker_plugins": ["progress_checker"],
        "goal_checker_plugins": ["goal_checker"],
        "controller_plugins": ["FollowPath"],
        **_under("progress_checker", progress),
        **_under("goal_checker", goal),
        **_under("FollowPath", _mppi(limits, scales) | _critics(scales)),
    }


def _mppi(limits: Envelope, scales: _Scales) -> Values:
    """MPPI keeps its command within one step's acceleration of the speed on `odom`.

    That speed swings within each stride, and stays at zero until the first step, so with the true
    accelerations the command would follow the robot. They are the velocity smoother's to apply.
    """
    forward, sideways, turn = limits.fastest.tolist()
    linear, angular = 2 * forward / scales.step, 2 * turn / scales.step
    return {
        "plugin": "nav2_mppi_controller::MPPIController",
        "motion_model": "Omni" if sideways else "DiffDrive",
        "time_steps": STEPS,
        "model_dt": scales.step,
        "batch_size": 1000,
        "vx_max": forward,
        "vx_min": 0.0,  # a path may lead through a wall behind, which the lidar has not yet seen
        "vy_max": sideways,
        "wz_max": turn,
        "vx_std": NOISE_SHARE * forward,
        "vy_std": NOISE_SHARE * (sideways or forward),
        "wz_std": NOISE_SHARE * turn,
        "ax_max": linear,
        "ax_min": -linear,
        "ay_max": linear,
        "ay_min": -linear,
        "az_max": angular,
        "prune_distance": 1.2 * scales.horizon,
        "transform_tolerance": TF_PATIENCE,
    }


def _critics(scales: _Scales) -> Values:
    """A weight on a distance is for each horizon, so that the critics agree at any size."""
    horizon, size = scales.horizon, scales.size
    cells = horizon / scales.cell  # offsets count the points of a path, which follow the cells

    def critic(weight: float, until: float, **more: Any) -> Values:
        return {"cost_weight": weight, "threshold_to_consider": until, **more}

    critics: dict[str, Values] = {
        "ConstraintCritic": {"cost_weight": 6 / horizon},
        "CostCritic": {"cost_weight": 4.0, "consider_footprint": True, "near_goal_distance": size},
        "GoalCritic": critic(7 / horizon, horizon),
        "GoalAngleCritic": critic(3.0, size),
        "PathAlignCritic": critic(14 / horizon, size, offset_from_furthest=round(0.7 * cells)),
        "PathFollowCritic": critic(7 / horizon, horizon, offset_from_furthest=round(cells / 5)),
        "PathAngleCritic": critic(
            2.0, size, offset_from_furthest=round(cells / 7), max_angle_to_furthest=0.6
        ),
    }
    entries = (entry for name, each in critics.items() for entry in _under(name, each).items())
    return {"critics": list(critics), **dict(entries)}


def _costmap(limits: Envelope, scales: _Scales, side: float) -> Values:
    """The floor is kept out by range and not by height, which Nav2 measures in `odom` or `map`.

    A legged robot climbs slopes and stairs, and would leave any band of heights, and so lose the
    walls. A lidar that is L above the floor meets it no nearer than L / tan(tilt).
    """
    sight = scales.length / math.tan(TILT)
    heights = {"min_obstacle_height": -ANY_HEIGHT, "max_obstacle_height": ANY_HEIGHT}
    scan = {
        "topic": "scan",
        "data_type": "LaserScan",
        "marking": True,
        "clearing": True,
        "inf_is_valid": True,
        "obstacle_max_range": sight,
        "raytrace_max_range": sight + scales.size,
        **heights,
    }
    obstacles = {"plugin": "nav2_costmap_2d::ObstacleLayer", "observation_sources": "scan"}
    inflation = {
        "plugin": "nav2_costmap_2d::InflationLayer",
        "inflation_radius": scales.radius + INFLATION * scales.size,
        "cost_scaling_factor": COST_DECAY / scales.size,
    }
    return {
        "robot_base_frame": BASE_FRAME,
        "transform_tolerance": TF_PATIENCE,
        "initial_transform_timeout": START_PATIENCE,
        "footprint": str(_rounded(limits.footprint.round(4).tolist())),
        "footprint_padding": 0.0,
        "resolution": scales.cell,
        "rolling_window": True,
        "width": math.ceil(side),
        "height": math.ceil(side),
        "plugins": ["obstacle_layer", "inflation_layer"],
        **_under("obstacle_layer", obstacles | heights | _under("scan", scan)),
        **_under("inflation_layer", inflation),
    }


def _planner(scales: _Scales) -> Values:
    return {
        "planner_plugins": ["GridBased"],
        "GridBased.plugin": "nav2_navfn_planner::NavfnPlanner",
        "GridBased.tolerance": scales.size,
    }


def _behaviors(limits: Envelope) -> Values:
    plugins = {
        "spin": "Spin",
        "backup": "BackUp",
        "drive_on_heading": "DriveOnHeading",
        "wait": "Wait",
    }
    return {
        "local_frame": "odom",
        "global_frame": "map",
        "robot_base_frame": BASE_FRAME,
        "transform_tolerance": TF_PATIENCE,
        "behavior_plugins": list(plugins),
        **{f"{name}.plugin": f"nav2_behaviors::{kind}" for name, kind in plugins.items()},
        "max_rotational_vel": limits.fastest[2],
        "min_rotational_vel": limits.fastest[2] / 4,
        "rotational_acc_lim": limits.acceleration[2],
    }


def _smoother(limits: Envelope) -> Values:
    return {
        "feedback": "OPEN_LOOP",  # for the reason that `_mppi` gives
        "max_velocity": limits.fastest.tolist(),
        "min_velocity": [-limits.backward, *(-limits.fastest[1:]).tolist()],
        "max_accel": limits.acceleration.tolist(),
        "max_decel": (-limits.acceleration).tolist(),
        "velocity_timeout": 0.5,  # s, as the gait's own
    }


def _navigator() -> Values:
    return {
        "global_frame": "map",
        "robot_base_frame": BASE_FRAME,
        "transform_tolerance": TF_PATIENCE,
        # In ms. Nav2's own are too short on a computer that is also balancing a robot.
        "default_server_timeout": 1000,
        "wait_for_service_timeout": 10000,
    }


def _amcl(scales: _Scales) -> Values:
    return {
        "global_frame_id": "map",
        "odom_frame_id": "odom",
        "base_frame_id": BASE_FRAME,
        "robot_model_type": "nav2_amcl::OmniMotionModel",
        "set_initial_pose": True,
        "update_min_d": scales.size / 2,
        "sigma_hit": scales.size / 4,
        "laser_max_range": RANGE * scales.size,
    }
