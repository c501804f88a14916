"""Staying up: the state estimate, the measures of balance, and the controller."""

from legged_balance.controller import Controller
from legged_balance.signals import JointCommand, Sensors
from legged_balance.state import BalanceState
from legged_balance.support import capture_point, stability_margin, support_polygon

__all__ = [
    "BalanceState",
    "Controller",
    "JointCommand",
    "Sensors",
    "capture_point",
    "stability_margin",
    "support_polygon",
]
