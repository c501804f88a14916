"""For colcon. Wheels are built from the workspace's pyproject.toml."""

from setuptools import find_packages, setup

setup(
    name="legged_gait",
    version="0.1.0",
    packages=find_packages(),
    package_data={"legged_gait": ["*.yaml"]},
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/legged_gait"]),
        ("share/legged_gait", ["package.xml"]),
    ],
    entry_points={"console_scripts": ["gait = legged_setup.programs:gait"]},
)
