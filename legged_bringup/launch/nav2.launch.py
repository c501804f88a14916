"""bringup.launch.py, with Nav2 at the helm and, in simulation, a lidar."""

from launch import LaunchDescription

from legged_setup.requirements import missing_libraries_named

with missing_libraries_named():
    from legged_bringup.ros.launch_actions import describe


def generate_launch_description() -> LaunchDescription:
    return describe(nav2="true")
