"""For colcon. Wheels are built from the workspace's pyproject.toml."""

from setuptools import find_packages, setup

setup(
    name="legged_balance",
    version="0.1.0",
    packages=find_packages(),
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/legged_balance"]),
        ("share/legged_balance", ["package.xml"]),
    ],
    entry_points={
        "console_scripts": [
            "balance = legged_setup.programs:balance",
            "markers = legged_setup.programs:markers",
        ]
    },
)
