"""For colcon. Wheels are built from the workspace's pyproject.toml."""

from setuptools import find_packages, setup

setup(
    name="legged_drivers",
    version="0.1.0",
    packages=find_packages(),
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/legged_drivers"]),
        ("share/legged_drivers", ["package.xml"]),
    ],
    entry_points={"console_scripts": ["driver = legged_setup.programs:driver"]},
)
