"""Which gait to use now: the user's choice, or what `auto`, `horse` and a push make of it."""

from dataclasses import replace

from legged_gait.gaits.softness import softness
from legged_gait.gaits.tables import HORSE_GAITS, Gait, gait_names
from legged_model.errors import check_known
from legged_model.robot import Robot

HORSE_FROUDE = (0.5, 1.0, 1.5)  # where animals go from walk to trot, canter and gallop
RUN_FROUDE = 0.4  # `auto` runs on two legs from here, about where people do
HYSTERESIS = 0.1  # share of a threshold
# The trot of `auto` when no foothold moves to keep balance. On two feet the body topples toward a
# misplaced centre of mass, by the square of the swing's time. So the swings are short, and between
# them all four feet are down for long enough to stop the rocking.
PLAYED_DUTY = (0.78, 0.5)  # at rest, and the least: for joints that need all their speed
PLAYED_PERIOD = 2.6  # in sqrt(L / g)
# A soft servo trails its target by kd / kp seconds, and in a short swing its foot would drag.
SOFT_SWING = 9.2  # such lags
SOFT_DUTY = 0.53  # gives the swing that time without a longer stride


class GaitSelector:
    """Turns the gait that was asked for into a row of the table, with hysteresis in speed."""

    def __init__(self, table: dict[str, Gait], on_servos: Robot | None = None) -> None:
        """`on_servos` is the robot, if its joints take positions alone."""
        self._table = table
        self.names = gait_names(table)
        self.sturdiest = next(iter(table.values()))
        self._played = _for_playback(self.sturdiest, on_servos)
        self.request = "auto"
        self._stage = 0

    def set_gait(self, name: str) -> None:
        """Ask for one of `names`. Any other raises `InputError`."""
        check_known("gait", name, self.names)
        if name != self.request:
            self.request, self._stage = name, 0

    @property
    def marches(self) -> bool:
        """Whether the robot steps in place when it has nowhere to go."""
        return self.request in self._table

    def choose(self, froude: float, recovering: bool, playback: bool = False) -> Gait:
        """The gait for this Froude number, v² / (g L). `recovering` is from a push.

        With `playback` the joints only play the plan.
        """
        if playback and self.request in ("auto", "stand"):
            return self._played
        if recovering and self.request != "auto":
            return self.sturdiest
        if self.marches:
            return self._table[self.request]
        if self.request == "horse":
            return self._by_speed(froude, HORSE_GAITS, HORSE_FROUDE)
        if self.request == "auto" and "run" in self._table:
            return self._by_speed(froude, (self.sturdiest.name, "run"), (RUN_FROUDE,))
        return self.sturdiest

    def _by_speed(self, froude: float, names: tuple[str, ...], limits: tuple[float, ...]) -> Gait:
        lowest = sum(froude > limit * (1 + HYSTERESIS) for limit in limits)
        highest = sum(froude > limit * (1 - HYSTERESIS) for limit in limits)
        self._stage = min(max(self._stage, lowest), highest)
        return self._table[names[self._stage]]


def _for_playback(gait: Gait, robot: Robot | None) -> Gait:
    """The sturdiest gait, for joints that only play it. The user's own timing is kept."""
    if gait.name != "trot":
        return gait
    # Both diagonals pass under the body. Chasing each in turn shakes it, and can throw it over.
    gait = replace(gait, sways=False)
    if not gait.built_in:
        return gait
    duty, period = PLAYED_DUTY[0], PLAYED_PERIOD
    if robot is not None:
        soft = softness(robot)
        duty += float(soft.max()) * (SOFT_DUTY - duty)
        swing = SOFT_SWING * float((soft * robot.kd / robot.kp).max()) / robot.time_scale
        period = max(period, swing / (1 - duty))
    return replace(gait, slow_duty=duty, fast_duty=PLAYED_DUTY[1], period=period)
