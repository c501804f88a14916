"""Sends a latched marker once more to each new viewer.

RViz may get it before the transforms that place it, and then shows an error until the next one.
"""

import math
import time
from typing import Any

from rclpy.publisher import Publisher

DELAY = 2.0  # s in which a new viewer hears the transforms


class Encore:
    """Wraps a latched publisher."""

    def __init__(self, publisher: Publisher) -> None:
        self._publisher, self._message = publisher, None
        self._viewers, self._due = 0, math.inf

    def publish(self, message: Any) -> None:
        """Now, and again for each viewer that joins."""
        self._message = message
        self._publisher.publish(message)

    def tick(self) -> None:
        """Call it often, while the transforms are being published."""
        viewers, now = self._publisher.get_subscription_count(), time.monotonic()
        if viewers > self._viewers:
            self._due = now + DELAY
        elif now > self._due and self._message is not None:
            self._due = math.inf
            self._publisher.publish(self._message)
        self._viewers = viewers
