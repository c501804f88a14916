"""The defaults of the nodes' live parameters, which ROS's description of one leaves out."""

from typing import Any

from legged_balance.ros import balance_node
from legged_balance.settings import BalanceSettings
from legged_gait.improvise.settings import ImproviseSettings
from legged_gait.ros import settings as gait_settings
from legged_gait.settings import GaitSettings
from legged_model.parameters import declared
from legged_sim.ros.settings import PaceSettings

SETTINGS = {
    "gait": (GaitSettings, ImproviseSettings, gait_settings.DrivingSettings),
    "balance": (BalanceSettings,),
    "simulator": (PaceSettings,),
}
GENTLER: dict[str, dict[str, Any]] = {
    "gait": gait_settings.FOR_A_REAL_ROBOT,
    "balance": balance_node.FOR_A_REAL_ROBOT,
}


def defaults_of(node: str, simulated: bool) -> dict[str, Any]:
    """By name. A real robot's are gentler, and restoring a default must not lift them."""
    usual = {name: each.default for name, each in declared(*SETTINGS.get(node, ())).items()}
    return usual if simulated else usual | GENTLER.get(node, {})
