"""The time of a stream of stamped messages, carried on through its silences."""

from legged_model.ros.node import BaseNode


class StreamClock:
    """Control runs on the sensors' stamps, and their clock may not be this machine's."""

    def __init__(self, node: BaseNode) -> None:
        self._node = node
        # A simulator stamps by its own clock, of which our copy only lags.
        self._is_shared = bool(node.get_parameter("use_sim_time").value)
        self._offset = 0.0

    def heard(self, time: float) -> None:
        if not self._is_shared:
            self._offset = time - self._node.clock_time()

    def now(self) -> float:
        return self._node.clock_time() + self._offset
