"""The time of a stream of stamped messages, carried on through its silences."""

from legged_ros.node import BaseNode


class StreamClock:
    """Control runs on the sensors' stamps, and their clock may not be this machine's."""

    def __init__(self, node: BaseNode, simulated: bool = False) -> None:
        self._node, self._simulated = node, simulated
        self.is_sim_time = bool(node.get_parameter("use_sim_time").value)
        self._heard = self._offset = 0.0

    def heard(self, time: float) -> None:
        """A message has come with this stamp, in seconds."""
        self._heard = time
        if not self.is_sim_time:  # if it is, the stamps are on that clock, and our copy only lags
            self._offset = time - self._node.clock_time()

    def now(self) -> float:
        """In seconds, on the stream's clock."""
        if self._simulated and not self.is_sim_time:
            return self._heard  # a silent simulator is waiting for us, whatever the wall clock says
        return self._node.clock_time() + self._offset
