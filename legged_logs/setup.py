"""For colcon. Wheels are built from the workspace's pyproject.toml."""

from setuptools import find_packages, setup

setup(
    name="legged_logs",
    version="0.1.0",
    packages=find_packages(),
    package_data={"legged_logs.output": ["report.css"]},
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/legged_logs"]),
        ("share/legged_logs", ["package.xml"]),
    ],
    entry_points={
        "console_scripts": [
            "player = legged_setup.programs:player",
            "recorder = legged_setup.programs:recorder",
        ]
    },
)
