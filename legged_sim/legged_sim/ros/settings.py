"""The simulator node's parameters, beside `Conditions`."""

from dataclasses import dataclass
from typing import get_args

from legged_balance.signals import Actuation
from legged_model.errors import InputError
from legged_model.parameters import Settings, parameter
from legged_sim.simulator import SIMULATORS


@dataclass(frozen=True)
class SimulatorOptions(Settings):
    """Read once, at the start."""

    sim: str = parameter("mujoco", "The simulator.", choices=SIMULATORS)
    actuation: str = parameter("impedance", "What the joints take.", choices=get_args(Actuation))
    terrain: str = parameter("flat", "A scene's name, a YAML file or a heightmap image.")
    world: str = parameter("", "For Gazebo: an SDF file of the world to walk in.")
    seed: int = parameter(0, "For the noise and the random scenes.", (0, 2**31 - 1))
    lockstep: bool = parameter(True, "Wait for the controller at every tick.")
    localiser: bool = parameter(True, "Publish map to odom, as a perfect localiser would.")
    lidar: bool = parameter(False, "Publish scan, from a lidar on the front of the trunk.")
    truth_every_tick: bool = parameter(False, "Publish ground_truth at 250 Hz, and not at 50.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.lidar and self.world:
            raise InputError(
                "the simulated lidar sees a terrain, but not a world file: use terrain in place of"
                " world, or set lidar to false and publish scan yourself"
            )

    def check_drift(self, drift: float) -> None:
        """Raises `InputError` if there is no localiser to be off by so many metres."""
        if drift and not self.localiser:
            raise InputError("drift is that of the simulator's localiser, which is off: drop drift")


@dataclass(frozen=True)
class PaceSettings(Settings):
    """These may change while it runs."""

    real_time_factor: float = parameter(1.0, "Simulated seconds a second, at most.", (0.0, 100.0))
