"""For colcon. Wheels are built from the workspace's pyproject.toml."""

from setuptools import find_packages, setup

setup(
    name="legged_model",
    version="0.1.0",
    packages=find_packages(),
    package_data={"legged_model": ["urdf/*.xacro"]},
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/legged_model"]),
        ("share/legged_model", ["package.xml"]),
    ],
)
