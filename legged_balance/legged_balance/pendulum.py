"""A linear inverted pendulum that walks: the ankle and the stepping strategy, and nothing else.

The mass follows ẍ = ω² (x - p), with the ZMP p inside the sole that stands. x is forward, y left.
"""

import math
from dataclasses import dataclass

import numpy as np

from legged_balance.support import capture_point, stability_margin, support_polygon
from legged_model.arrays import GRAVITY, Array, Vector2
from legged_model.errors import InputError
from legged_model.parameters import Settings, parameter

TIME_STEP = 0.002  # s
ANKLE_GAIN = 4.0  # ZMP shift for each metre that the capture point strays; above 1 it returns
LONGEST_ADVANCE = 600.0  # s


@dataclass(frozen=True)
class PendulumSettings(Settings):
    """The walker's size and timing."""

    height: float = parameter(0.85, "Of the centre of mass (m).", (0.3, 1.5))
    step_length: float = parameter(0.28, "Of a step while walking (m).", (0.0, 0.6))
    stance_width: float = parameter(0.18, "Between the feet (m).", (0.06, 0.4))
    reach: float = parameter(0.55, "Of a foot from its place in the stance (m).", (0.1, 1.0))
    sole_length: float = parameter(0.11, "Of each foot (m).", (0.02, 0.3))
    sole_width: float = parameter(0.06, "Of each foot (m).", (0.02, 0.2))
    step_time: float = parameter(0.45, "Of a step while walking (s).", (0.25, 0.8))
    quickest_step: float = parameter(0.15, "Of a step to recover (s).", (0.05, 0.25))


@dataclass(frozen=True, eq=False)
class PendulumState:
    """Points are x and y on the ground, in metres."""

    time: float  # s
    com: Vector2  # the centre of mass
    velocity: Vector2  # m/s, of the centre of mass
    zmp: Vector2  # where the ground's push is centred
    capture_point: Vector2  # where to step to come to rest
    stance_foot: Vector2  # the one that bears the weight
    other_foot: Vector2  # where it stands, or last stood
    next_foothold: Vector2 | None  # None while both feet stand
    strategy: str  # ankle, stepping or fallen
    steps: int  # taken so far

    @property
    def fallen(self) -> bool:
        """Whether a step was out of reach."""
        return self.strategy == "fallen"


class PendulumWalker:
    """Stands on both feet until `walking` is set or a push makes it step."""

    def __init__(self, settings: PendulumSettings | None = None, walking: bool = False) -> None:
        self.settings = settings or PendulumSettings()
        self.walking = walking
        self.reset()

    def reset(self) -> None:
        """Stand still at the origin."""
        half_width = self.settings.stance_width / 2
        self._time, self._steps = 0.0, 0
        self._com, self._velocity, self._zmp = np.zeros(2), np.zeros(2), np.zeros(2)
        self._stance, self._other = np.array([0, -half_width]), np.array([0, half_width])
        self._side = 1.0  # of the other foot: +1 left
        self._swing_time: float | None = None
        self._foothold = self._other
        self._strategy = "ankle"

    @property
    def state(self) -> PendulumState:
        """As it is now."""
        foothold = None if self._swing_time is None else self._foothold
        return PendulumState(
            *(self._time, self._com, self._velocity, self._zmp, self._capture_point),
            *(self._stance, self._other, foothold, self._strategy, self._steps),
        )

    @property
    def support_polygon(self) -> Array:
        """Its corners, anticlockwise: round both soles, or the one that stands during a step."""
        feet = (self._stance, self._other) if self._swing_time is None else (self._stance,)
        return support_polygon(self._soles(*feet))

    def push(self, forward: float, left: float) -> None:
        """An instant change of velocity, in m/s."""
        if not (math.isfinite(forward) and math.isfinite(left)):
            raise InputError(f"a push is two finite numbers, not {(forward, left)}")
        if self._strategy != "fallen":
            self._velocity = self._velocity + np.array([forward, left])

    def advance(self, seconds: float) -> PendulumState:
        """Run for so many seconds, or until it falls."""
        if not 0 <= seconds <= LONGEST_ADVANCE:
            raise InputError(f"seconds must be from 0 to {LONGEST_ADVANCE:g}, not {seconds}")
        ticks = math.ceil(seconds / TIME_STEP)
        for _ in range(ticks):
            if self._strategy == "fallen":
                break
            if self._swing_time is None:
                self._stand()
            if self._swing_time is not None:
                self._swing(self._swing_time + seconds / ticks)
            self._integrate(seconds / ticks)
        return self.state

    def largest_push(self) -> Vector2:
        """Forward and sideways, from standing, in closed form.

        The capture point runs from the standing sole's edge as e^(ω t) during the quickest step,
        and must end under the other sole. A small push is held with no step at all.
        """
        settings, omega, edge = self.settings, self._omega, self._half_sole
        apart = np.array([0.0, settings.stance_width])
        stepping = (apart + settings.reach) * math.exp(-omega * settings.quickest_step) - apart / 2
        return np.asarray(omega * (edge + np.maximum(stepping, apart / 2)))

    @property
    def _omega(self) -> float:
        return math.sqrt(GRAVITY / self.settings.height)

    @property
    def _half_sole(self) -> Vector2:
        return np.array([self.settings.sole_length / 2, self.settings.sole_width / 2])

    @property
    def _capture_point(self) -> Vector2:
        return capture_point(self._com, self._velocity, self.settings.height)

    def _stand(self) -> None:
        capture, middle = self._capture_point, (self._stance + self._other) / 2
        self._strategy = "ankle"
        for gain in (ANKLE_GAIN, 2.0, 1.5, 1.2, 1.05, 1.0):  # straight behind it, as far as fits
            self._zmp = middle + gain * (capture - middle)
            if self._is_supported(self._zmp):
                break
        if self.walking or not self._is_supported(capture):
            self._swing_time = 0.0
            if (capture - middle)[1] * self._side < 0:  # step on the side that it falls toward
                self._swap_feet()

    def _is_supported(self, point: Vector2) -> bool:
        return stability_margin(point, self._soles(self._stance, self._other)) >= 0

    def _soles(self, *feet: Vector2) -> Array:
        corners = self._half_sole * np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
        return np.vstack([foot + corners for foot in feet])

    def _swing(self, elapsed: float) -> None:
        settings, capture = self.settings, self._capture_point
        growth = math.exp(self._omega * settings.step_time)
        stride = np.array([settings.step_length * self.walking, self._side * settings.stance_width])
        # On the steady cycle the capture point is this far from a foot as it lands.
        offset = stride * np.array([1 / (growth - 1), 1 / (growth + 1)])
        steady = self._stance + offset * math.exp(self._omega * elapsed)
        wanted = steady + ANKLE_GAIN * (capture - steady) - (steady - self._stance)
        self._zmp = np.clip(wanted, self._stance - self._half_sole, self._stance + self._half_sole)
        saturated = bool(np.any(self._zmp != wanted))
        self._strategy = "stepping" if saturated else "ankle"
        duration = settings.quickest_step if saturated else settings.step_time
        remaining = max(duration - elapsed, 0.0)
        landing = self._zmp + (capture - self._zmp) * math.exp(self._omega * remaining)
        self._foothold = self._reachable(landing - offset * np.array([1.0, -1.0]))
        self._swing_time = elapsed
        if remaining == 0:
            self._land(capture)

    def _reachable(self, foothold: Vector2) -> Vector2:
        """Within reach of the foot's own place beside the other, and not across that one."""
        settings, step = self.settings, foothold - self._stance
        widest = settings.stance_width + settings.reach
        aside = min(max(step[1] * self._side, settings.sole_width), widest)
        ahead = min(max(step[0], -settings.reach), settings.reach)
        return np.asarray(self._stance + np.array([ahead, aside * self._side]))

    def _land(self, capture: Vector2) -> None:
        settings, ahead = self.settings, capture - self._stance
        needed = np.array([abs(ahead[0]), ahead[1] * self._side - settings.stance_width])
        if np.any(needed - self._half_sole > settings.reach):
            self._strategy = "fallen"
        self._other, self._steps = self._foothold, self._steps + 1
        self._swap_feet()
        held = self._is_supported(capture)
        self._swing_time = None if held and not self.walking else 0.0

    def _swap_feet(self) -> None:
        self._stance, self._other, self._side = self._other, self._stance, -self._side

    def _integrate(self, seconds: float) -> None:
        omega, lean = self._omega, self._com - self._zmp
        cosh, sinh = math.cosh(omega * seconds), math.sinh(omega * seconds)
        self._com = self._zmp + lean * cosh + self._velocity * (sinh / omega)
        self._velocity = self._velocity * cosh + lean * (omega * sinh)
        self._time += seconds
