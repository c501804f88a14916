"""For colcon. Wheels are built from the workspace's pyproject.toml."""

from pathlib import Path

from setuptools import find_packages, setup

STAND_INS = ["interfaces/stand_in.cmake", "interfaces/tf2_msgs/**", "interfaces/grid_map_msgs/**"]

setup(
    name="legged_bringup",
    version="0.1.0",
    packages=find_packages(),
    package_data={"legged_bringup": [*STAND_INS, "new_robot/templates/*", "rviz/*"]},
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/legged_bringup"]),
        ("share/legged_bringup", ["package.xml"]),
        ("lib/legged_bringup", ["scripts/legged"]),
        *[
            (f"share/legged_bringup/{folder}", [str(file) for file in Path(folder).glob("*.*")])
            for folder in ("launch", "params", "rviz")
        ],
    ],
    entry_points={"console_scripts": ["legged = legged_setup.programs:legged"]},
)
