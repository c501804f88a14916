"""Asks a Unitree robot whether the maker's own controller is active."""

import json
import math
import time

from std_srvs.srv import Trigger
from unitree_api.msg import Request, Response

from legged_ros.node import SENSOR, BaseNode

TOPIC = "/api/motion_switcher"
CHECK_MODE, RELEASE_MODE = 1001, 1003
PERIOD = 0.25  # s between questions
RESTART = 2.0  # s of silence
DISCOVERY = 2.0  # s after the first LowState in which the robot's other topics are seen


class MotionSwitcher:
    """A simulator has no such service, and so no controller to release."""

    how = (
        "To release the maker's controller, lay the robot down or hang it up, as it will go limp, "
        "and run `legged drive --discovery subnet --call release_maker`"
    )

    def __init__(self, node: BaseNode) -> None:
        self._mode: str | None = None  # the active controller's name, as last answered
        self._exists, self._known_at = False, math.inf
        self._heard_at = -math.inf
        self._requests = node.create_publisher(Request, f"{TOPIC}/request", 10)
        node.listen(Response, f"{TOPIC}/response", self._on_response, SENSOR)
        node.create_service(Trigger, "release_maker", self._on_release)
        node.every(PERIOD, self._check)

    @property
    def is_released(self) -> bool:
        """Whether the robot itself has said so."""
        return self._mode == ""

    def hears_robot(self) -> None:
        """A LowState has come. After a silence the maker's controller may be back."""
        before, self._heard_at = self._heard_at, time.monotonic()
        if self._heard_at > before + RESTART:
            self._mode, self._known_at = None, self._heard_at + DISCOVERY

    def obstacle(self) -> str:
        """Why no command may be sent, if there is a reason."""
        if time.monotonic() > self._heard_at + RESTART:
            return "the robot is not heard"
        if self._mode:
            return f"the maker's controller ({self._mode}) is active. {self.how}"
        if self._mode is None and (self._exists or time.monotonic() < self._known_at):
            return "the robot has not yet said whether the maker's controller is active"
        return ""

    def _check(self) -> None:
        self._exists |= self._requests.get_subscription_count() > 0
        if self._exists:
            self._ask(CHECK_MODE)

    def _ask(self, api: int) -> None:
        request = Request(parameter="{}")
        request.header.identity.id, request.header.identity.api_id = time.monotonic_ns(), api
        self._requests.publish(request)

    def _on_response(self, response: Response) -> None:
        if response.header.identity.api_id == CHECK_MODE and not response.header.status.code:
            try:
                self._mode = str(json.loads(response.data)["name"])[:40]
            except (ValueError, KeyError, TypeError):
                self._mode = None

    def _on_release(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        response.success = self._exists
        response.message = "no motion_switcher is on the network, so there is nothing to ask"
        if self._exists:
            self._ask(RELEASE_MODE)
            response.message = "asked the robot to release it; that takes a few seconds"
        return response
