"""The node with which the benchmark operates a real robot's graph."""

import time
from collections.abc import Callable

from diagnostic_msgs.msg import DiagnosticArray
from std_srvs.srv import Trigger

from legged_bench.ros.meter import Meter
from legged_ros.node import spin_until

PATIENCE, ANSWER = 60.0, 3.0  # s


class Operator(Meter):
    """Start it with `client_node`."""

    def __init__(self) -> None:
        super().__init__()
        self.statuses: dict[str, tuple[float, str]] = {}  # since when each says what
        self.values: dict[str, float] = {}
        self.create_subscription(DiagnosticArray, "/diagnostics", self._on_diagnostics, 50)

    @property
    def mode(self) -> str:
        """Of `balance`, once its state is watched."""
        return str(self._state.mode) if self._state else ""

    def call(self, name: str) -> tuple[bool, str]:
        """Whether the service accepted, and why."""
        client = next((c for c in self.clients if c.srv_name == name), None)
        client = client or self.create_client(Trigger, name)
        self.until(client.service_is_ready, name)
        for _ in range(int(PATIENCE / ANSWER)):  # DDS may lose the first answer to a new client
            answer = client.call_async(Trigger.Request())
            if spin_until(self, ANSWER, answer.done):
                break
        self.until(answer.done, f"an answer from {name}", ANSWER)
        return answer.result().success, answer.result().message

    def until(self, done: Callable[[], object], what: str, patience: float = PATIENCE) -> None:
        """Raises `TimeoutError`, with what the nodes say."""
        if not spin_until(self, patience, done):
            said = {name: text for name, (_, text) in self.statuses.items() if text != "sound"}
            raise TimeoutError(f"gave up waiting for {what}; the nodes say {said}")

    def says(self, name: str) -> str:
        """The message of a status on `/diagnostics`."""
        return self.statuses.get(name, (0.0, ""))[1]

    def _on_diagnostics(self, message: DiagnosticArray) -> None:
        for status in message.status:
            self.values |= {each.key: float(each.value) for each in status.values}
            if self.says(status.name) != status.message:
                self.statuses[status.name] = (time.monotonic(), status.message)
