"""For colcon. Wheels are built from the workspace's pyproject.toml."""

from setuptools import find_packages, setup

setup(
    name="legged_cockpit",
    version="0.1.0",
    packages=find_packages(),
    package_data={"legged_cockpit": ["page/*"]},
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/legged_cockpit"]),
        ("share/legged_cockpit", ["package.xml"]),
    ],
    entry_points={"console_scripts": ["cockpit = legged_setup.programs:cockpit"]},
)
