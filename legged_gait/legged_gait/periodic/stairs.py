"""How stairs change a walk: its speed, its timing and its stance.

They show in the footholds that a map gives, or, with no map, in how unevenly the feet stand.
Constants are in units of g, L and sqrt(L / g), and pairs are with soles and without.
"""

import math

import numpy as np

from legged_gait.limits.outline import outline
from legged_gait.motion.ledges import highest_ledge
from legged_gait.plan import Feedback, Steps
from legged_model.arrays import GRAVITY, Array, Flags, Vector2, Vector3
from legged_model.numerics.compiled import kernel
from legged_model.numerics.filters import low_pass_share
from legged_model.numerics.planes import fit_plane, height_at
from legged_model.numerics.small_matrices import clamp
from legged_model.robot import Robot

TALL = {True: 0.15, False: 0.3}  # a ledge that has its full effect
RESPONSE = 2.0  # to a ledge ahead: a sudden change of the period would leave a foot in the air
MEMORY = 20.0
SPEED = {True: 0.12, False: 0.125}  # on soles, both feet then stand on each stair
SWING = {True: 2.9, False: 1.48}  # the least time, in sqrt(ledge / g); any longer, and it topples
DUTY = {True: 0.58, False: 0.55}
LIFT = {True: 0.11, False: 0.15}
RISE = {True: 0.01, False: 0.04}  # of the body: a straighter shin is further from the stair
TRACK = 0.15  # of the standing width, added for soles: one passes the other leg's knee
# Four feet stand uphill of their hips, going down and going up. Each then leaves a stair later, or
# sooner, so its leg need not stretch so far, and its knee clears the edge.
UPHILL = (0.22, 0.12)
STEEP = 0.3  # a gradient at which they do so in full
# A robot that is not told to turn squares up to a flight, or it would walk off the side.
FLIGHT = 1.5  # ledges between its highest foothold and its lowest
STRAIGHT = 0.25  # rad within which the edges at all feet run the same way; rocks' do not
SQUARING = 10.0
# With no map.
GUESSED_LEDGE = 0.52
GUESSED_SPEED = 0.15
GUESSED_LIFT = 0.33
UNEVEN = 0.24  # how far one foot is from the plane of the others, on what can't be a slope
CLUES = (1.3, 8.0)  # between two uneven stands: one alone may come from a stalled computer


class Stairs:
    """`tallness` runs from 0 on even ground to 1 on tall stairs."""

    def __init__(self, robot: Robot) -> None:
        self._robot, self._highest = robot, outline(robot).step
        self._expected = self._ledge = 0.0  # m: a fading peak, and that smoothed
        self._slope = self._uphill = 0.0  # from -1 to 1 along the heading, and that smoothed
        self._stood = np.full((len(robot.legs), 3), np.nan)
        self._is_guess, self._since_clue = False, math.inf
        self._skew = 0.0  # rad from the heading to a flight's
        self.tallness = 0.0

    def see(self, laid: Steps, ahead: Vector2, skews: Array) -> None:
        """Take note of steps that are `laid` on a map. `ahead` is the heading's unit vector.

        `skews` would turn each foot square to the edges near it, and are zero where there are none.
        """
        chords = np.diff(laid.footholds[:, :3], axis=1)
        climb = float((chords[:, :, 2] * (chords[:, :, :2] @ ahead)).sum())
        self._slope = math.copysign(abs(climb) > 0.04 * self._robot.leg_length**2, climb)
        self._expected = max(self._expected, min(highest_ledge(laid), self._highest))
        is_flight = self.tallness > 0.5 and np.ptp(laid.footholds[:, :, 2]) > FLIGHT * self._ledge
        if is_flight and skews.all() and np.ptp(skews) < STRAIGHT:
            self._skew = float(skews.mean())
        self._is_guess, self._stood[:] = False, np.nan

    def feel(self, feedback: Feedback, standing: Flags, ahead: Vector2, is_calm: bool) -> None:
        """Guess from the feet that are `standing`. Unless the walk `is_calm`, they tell nothing."""
        length, standing = self._robot.leg_length, standing & feedback.contacts
        uneven, slope = _unevenness(self._stood, feedback.feet, standing, ahead)
        self._slope = clamp(slope / STEEP, -1.0, 1.0)
        if not (is_calm and (uneven > UNEVEN * length or feedback.tripped)):
            return
        if self._since_clue > CLUES[1] and self.tallness < 1:
            self._since_clue = 0.0
        if feedback.tripped or self._since_clue > CLUES[0]:
            self._expected, self._is_guess = min(GUESSED_LEDGE * length, self._highest), True

    def advance(self, seconds: float) -> None:
        """Follow what was seen or felt, and forget it slowly."""
        robot = self._robot
        share = low_pass_share(seconds, RESPONSE * robot.time_scale)
        self._since_clue += seconds / robot.time_scale
        self._expected *= math.exp(-seconds / (MEMORY * robot.time_scale))
        self._skew -= share * self._skew
        self._ledge += share * (self._expected - self._ledge)
        self._uphill += share * (self._slope - self._uphill)
        self.tallness = min(self._ledge / (TALL[robot.has_soles] * robot.leg_length), 1.0)

    def squared(self, command: Vector3) -> Vector3:
        """The `command` (m/s, rad/s), with any turn that brings the robot square to a flight."""
        if command[2] or not command.any() or abs(self._skew) < 1e-3:
            return command
        return np.array([*command[:2], self._skew / (SQUARING * self._robot.time_scale)])

    @property
    def top_speed(self) -> float:
        """In m/s."""
        speed = GUESSED_SPEED if self._is_guess else SPEED[self._robot.has_soles]
        return speed * self._robot.speed_scale / (self.tallness**2 + 1e-9)

    @property
    def swing(self) -> float:
        """The least time for one, in seconds."""
        return SWING[self._robot.has_soles] * math.sqrt(self._ledge / GRAVITY)

    @property
    def lift(self) -> float:
        """The least, in metres."""
        lift = GUESSED_LIFT if self._is_guess else LIFT[self._robot.has_soles]
        return lift * self.tallness * self._robot.leg_length

    @property
    def rise(self) -> float:
        """Of the body, in metres."""
        rise = 0.0 if self._is_guess else RISE[self._robot.has_soles]
        return rise * self.tallness * self._robot.leg_length

    def duty(self, level: float) -> float:
        """The duty factor of a gait that has this one on `level` ground."""
        wanted = DUTY[self._robot.has_soles]
        return level if level > 2 / 3 else level + self.tallness * (wanted - level)

    def homes(self, level: Array) -> Array:
        """Where the feet stand, (legs, 2), given where they would on `level` ground."""
        robot = self._robot
        if len(level) == 2:
            return np.asarray(level + robot.homes[:, :2] * (0.0, TRACK * self.tallness))
        if len(level) != 4:
            return level
        shift = UPHILL[int(self._uphill > 0)] * self._uphill * self.tallness * robot.leg_length
        half_base = np.maximum(np.abs(level[:, :1]), 2 * abs(shift) + 1e-9)
        # Along the diagonals, so that a trot's line of support stays under the body.
        return np.asarray(level * (1 + shift * np.sign(level[:, :1]) / half_base))


@kernel
def _unevenness(stood: Array, feet: Array, standing: Flags, ahead: Vector2) -> tuple[float, float]:
    """How far a foot last `stood` from the plane of the others, and the gradient `ahead`."""
    for leg, foot in enumerate(feet):
        if standing[leg] or np.isnan(stood[leg, 0]):
            stood[leg, 0], stood[leg, 1], stood[leg, 2] = foot[0], foot[1], foot[2]
    plane, worst = fit_plane(stood, (0.0, 0.0), 1e-9), 0.0
    for x, y, z in stood:
        worst = max(worst, abs(z - height_at(plane, x, y)))
    freedom = max(len(feet) - 3, 1) / len(feet)  # the fit takes up the rest of one foot's error
    return worst / freedom, plane[3] * ahead[0] + plane[4] * ahead[1]
