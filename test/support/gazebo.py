"""Small SDF worlds, and a Gazebo to run them in."""

import pytest

from legged_model import InputError
from legged_sim.gazebo.install import find_gazebo

PLANE = "<plane><normal>0 0 1</normal><size>100 100</size></plane>"


def installed_gazebo():
    try:
        return find_gazebo()
    except InputError as error:
        pytest.skip(str(error))


def box(size):
    return f"<box><size>{size}</size></box>"


def model(name, geometry, pose="<pose>0 0 0 0 0 0</pose>", static=True):
    collision = f'<collision name="shape"><geometry>{geometry}</geometry></collision>'
    content = f'<static>{static:d}</static>{pose}<link name="link">{collision}</link>'
    return f'<model name="{name}">{content}</model>'


def write_sdf(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'<?xml version="1.0"?>\n<sdf version="1.9">\n{content}\n</sdf>\n')
    return str(path)


def write_world(path, *content):
    return write_sdf(path, f'<world name="my yard">{"".join(content)}</world>')
