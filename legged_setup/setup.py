"""For colcon. Wheels are built from the workspace's pyproject.toml."""

from setuptools import find_packages, setup

setup(
    name="legged_setup",
    version="0.1.0",
    packages=find_packages(),
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/legged_setup"]),
        ("share/legged_setup", ["package.xml"]),
        ("share/legged_setup/hook", ["hook/libraries.dsv"]),
    ],
    entry_points={"console_scripts": ["install = legged_setup.programs:install"]},
)
