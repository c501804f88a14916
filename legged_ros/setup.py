"""For colcon. Wheels are built from the workspace's pyproject.toml."""

from setuptools import find_packages, setup

setup(
    name="legged_ros",
    version="0.1.0",
    packages=find_packages(),
    package_data={"legged_ros": ["fastdds.xml"]},
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/legged_ros"]),
        ("share/legged_ros", ["package.xml"]),
    ],
)
