"""The built-in robots with arms, which hang at zero and point forward at a quarter turn."""

import yaml

from legged_model import load_robot
from support.edited import Edited, built_in

ARM = """
<link name="{side}_arm"><inertial><origin xyz="0 0 {down}"/><mass value="{mass}"/>
  <inertia ixx="{own}" iyy="{own}" izz="{own}" ixy="0" ixz="0" iyz="0"/></inertial></link>
<joint name="{side}_shoulder" type="revolute"><parent link="{base}"/><child link="{side}_arm"/>
  <origin xyz="0 {aside} {up}"/><axis xyz="0 -1 0"/>
  <limit lower="-1" upper="2.5" effort="{effort}" velocity="12"/></joint>
"""
ARMS = ("left_shoulder", "right_shoulder")


def with_arms(name, folder, **settings):
    """Each has 7% of the mass, and its centre of mass is 0.35 L from the shoulder."""
    robot, edited = built_in(name), Edited(name)
    length, mass = robot.leg_length, 0.07 * robot.mass
    for side, sign in (("left", 1), ("right", -1)):
        place = {"aside": 0.25 * sign * length, "up": 0.4 * length, "down": -0.35 * length}
        sizes = {"mass": mass, "own": 0.02 * mass * length**2, "effort": 20 * mass * length}
        edited.extend(ARM.format(side=side, base=robot.base_link, **place, **sizes))
    file = {"version": 1, "description": edited.save(folder).name, **settings}
    (folder / "robot.yaml").write_text(yaml.safe_dump(file))
    return load_robot(folder / "robot.yaml")
