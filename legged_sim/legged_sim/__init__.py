"""Things to control: simulators, scenes and repeatable runs."""

from legged_sim.conditions import Conditions
from legged_sim.scenes import SCENES, load_terrain
from legged_sim.simulator import SIMULATORS, Simulator, Truth, make_simulator

__all__ = [
    "SCENES",
    "SIMULATORS",
    "Conditions",
    "Simulator",
    "Truth",
    "load_terrain",
    "make_simulator",
]
