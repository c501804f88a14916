"""The balance state as plain shapes, for any viewer."""

from legged_balance.markers.scene import BalanceScene
from legged_balance.markers.shapes import Shape

__all__ = ["BalanceScene", "Shape"]
