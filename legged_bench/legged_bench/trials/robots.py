"""The robots that the benchmark knows by name."""

import functools
import sysconfig
import tempfile
from pathlib import Path

from legged_bench.figures import Unavailable
from legged_bringup.new_robot.design import Design
from legged_bringup.new_robot.kinds import KINDS
from legged_model import Robot, load_robot
from legged_model.random_robots import random_robot
from legged_sim.servos import SERVOS

BUILT_IN = ("quadruped", "biped", "spider")
SHARED = Path(__file__).resolve().parents[4] / "shared"  # beside the checkout
EXAMPLE_FOLDER = Path(sysconfig.get_path("purelib"), "cmeel.prefix/share/example-robot-data/robots")
EXAMPLES = {
    "Go1": "go1_description/urdf/go1.urdf",
    "A1": "a1_description/urdf/a1.urdf",
    "Solo12": "solo_description/robots/solo12.urdf",
    "ANYmal C": "anymal_c_simple_description/urdf/anymal.urdf",
    "HyQ": "hyq_description/robots/hyq_no_sensors.urdf",
    "Bolt": "bolt_description/robots/bolt.urdf",
    "Talos": "talos_data/robots/talos_reduced.urdf",
}
MAKERS = {  # the maker's MJCF file; its URDF is beside it, but for Go1's
    "Go2": "go2/go2.xml",
    "Go1": "go1/go1.xml",
    "G1": "g1/g1_12dof.xml",
    "G1 with 29 joints": "g1/g1_29dof.xml",
    "H1": "h1/h1.xml",
}
HOBBY = (
    *("hexapod_ws", "kraby", "phantomx", "spiderbot", "bittle", "placo_quadruped"),
    *("spot_mini_mini", "champ", "mini_pupper_2", "sigmaban", "wolfgang", "op3"),
)
LENGTHS = {
    # From mike4192/spotMicro's settings.
    "dog": {"length": 0.186, "width": 0.078, "hip": 0.055, "thigh": 0.1075, "shin": 0.13},
    # From the PhantomX's URDF.
    "hexapod": {"length": 0.25, "width": 0.123, "middle_width": 0.207}
    | {"hip": 0.054, "thigh": 0.066, "shin": 0.16},
    # The legs are from the DARwIn-OP's URDF. The torso, ankle and sole are nominal.
    "biped": {"width": 0.074, "torso": 0.122, "thigh": 0.093, "shin": 0.093}
    | {"ankle": 0.0335, "foot_length": 0.104, "foot_width": 0.066},
}


def robot_file(name: str) -> Path:
    """The URDF of one of `EXAMPLES`, `MAKERS` or `HOBBY`. Raises `Unavailable` if it is absent."""
    if name in EXAMPLES:
        path, source = EXAMPLE_FOLDER / EXAMPLES[name], "example-robot-data is not installed"
    elif name in MAKERS:
        return maker_file(name).with_suffix(".urdf")
    else:
        path, source = SHARED / "robots" / name / f"{name}.urdf", "../shared/robots is absent"
    if not path.exists():
        raise Unavailable(source)
    return path


def maker_file(name: str) -> Path:
    """The MJCF file of one of `MAKERS`. Raises `Unavailable` if it is absent."""
    path = SHARED / "makers" / MAKERS[name]
    if not path.exists():
        raise Unavailable("../shared/makers is absent")
    return path


@functools.cache
def named_robot(name: str) -> Robot:
    """One of `BUILT_IN`, `EXAMPLES`, `MAKERS` or `HOBBY`, loaded once."""
    return load_robot(name if name in BUILT_IN else robot_file(name))


def generated_robot(seed: int, kind: str | None = None) -> Robot:
    """The scrambled random robot of this seed, of any `kind` unless one is named."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "robot.urdf")
        path.write_text(random_robot(seed, kind=kind), encoding="utf-8")
        return load_robot(path)


def measured_design(kind: str, mass: float, servo: str) -> Design:
    """What `legged new` is told of a real robot of this kind."""
    return Design(kind, KINDS[kind], LENGTHS[kind] | {"mass": mass}, SERVOS[servo], servo)
