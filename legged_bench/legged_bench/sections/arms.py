"""The section on a humanoid that walks while its user waves its arms."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from legged_bench.figures import ALWAYS, Case, Figures, Section, Target
from legged_bench.sections.makers import G1_WHOLE, SEEDS
from legged_bench.trials.robots import maker_file, named_robot
from legged_bench.trials.walking import SPEED_TOLERANCE, WALK_SECONDS, is_up, speed_reached
from legged_sim import Conditions
from legged_sim.results import Run
from legged_sim.scenario import Command, Scenario, run

SPEED = 0.5  # m/s
RATE = 50  # Hz, of the targets
FREQUENCY = 0.6  # Hz
BEGINS = 1.0  # s
SETTLED = 3.0  # s, from which the arms are judged
LONGEST_LAG = 0.4  # s

# By joint, the middle of a wave and its amplitude in radians. G1's forearm is level at zero.
FORE_AND_AFT = {"shoulder_pitch": (-0.6, 1.0), "elbow": (0.6, 0.7)}
SIDEWAYS = {"shoulder_roll": (1.2, 0.9), "elbow": (0.6, 0.7)}
OVERHEAD = {"shoulder_pitch": (-2.2, 0.6), "shoulder_roll": (0.6, 0.3), "elbow": (0.7, 0.7)}
CLEAR_OF_THE_HIPS = {"shoulder_roll": (0.35, 0.0)}

Wave = Callable[[float], dict[str, float]]


def wave(joints: dict[str, tuple[float, float]], apart: float, time: float) -> dict[str, float]:
    """The targets of both arms. The right is `apart` turns behind the left, in its mirror image."""
    targets = {}
    for side, lag in (("left", 0.0), ("right", apart)):
        for joint, (middle, amplitude) in (CLEAR_OF_THE_HIPS | joints).items():
            angle = middle + amplitude * math.sin(math.tau * (FREQUENCY * time - lag))
            mirrored = side == "right" and joint.endswith("roll")
            targets[f"{side}_{joint}_joint"] = -angle if mirrored else angle
    return targets


WAVES: dict[str, Wave] = {
    "fore and aft, in phase": partial(wave, FORE_AND_AFT, 0.0),
    "fore and aft, out of phase": partial(wave, FORE_AND_AFT, 0.5),
    "sideways, in phase": partial(wave, SIDEWAYS, 0.0),
    "sideways, out of phase": partial(wave, SIDEWAYS, 0.5),
    "overhead, out of phase": partial(wave, OVERHEAD, 0.5),
}


def waving(targets: Wave, seed: int) -> Scenario:
    """Each seed's wave begins at another moment of the stride."""
    begins = BEGINS + seed / SEEDS
    times = np.arange(begins, WALK_SECONDS, 1 / RATE).tolist()
    scenario = Scenario(named_robot(G1_WHOLE), velocity=(SPEED, 0, 0), seed=seed, trace_every=5)
    return replace(
        scenario,
        commands=tuple(Command(at, joint_targets=targets(at - begins)) for at in times),
        conditions=Conditions.named("as_built", mjcf=str(maker_file(G1_WHOLE))),
        seconds=WALK_SECONDS,
    )


def following(scenario: Scenario, result: Run) -> Figures:
    """How the true angles of the joints that wave compare with their targets."""
    asked = [dict(command.joint_targets or {}) for command in scenario.commands]
    names = [name for name in asked[0] if np.ptp([each[name] for each in asked])]
    times, judged = [command.at for command in scenario.commands], result.truth.time >= SETTLED
    columns = [result.robot.joint_names.index(name) for name in names]
    true, rows = result.truth.joint_positions[judged][:, columns].T, []
    for lag in np.arange(0.0, LONGEST_LAG, 0.01):
        then = result.truth.time[judged] - lag
        wanted = np.array([np.interp(then, times, [each[n] for each in asked]) for n in names])
        error = np.sqrt(((true - wanted) ** 2).mean(axis=1)).max()
        rows.append((error, lag, (np.ptp(true, axis=1) / np.ptp(wanted, axis=1)).min()))
    error, lag, share = map(float, min(rows))
    return {"share of the sweep": share, "lag (s)": lag, "error (rad)": error}


def waved(name: str, seed: int) -> Figures:
    scenario = waving(WAVES[name], seed)
    result = run(scenario)
    if not is_up(result):
        return {"walks": False}
    rotations = result.truth.body_rotation[result.truth.time >= SETTLED]
    speed, headings = speed_reached(result), np.arctan2(rotations[:, 1, 0], rotations[:, 0, 0])
    figures = {
        "speed (m/s)": speed,
        "greatest tilt (rad)": math.acos(rotations[:, 2, 2].min()),
        "swing of the heading (rad)": float(np.ptp(headings)),
    }
    walks = abs(speed / SPEED - 1) <= SPEED_TOLERANCE
    return {"walks": walks, **figures, **following(scenario, result)}


def waved_standing(name: str, seed: int) -> Figures:
    result = run(replace(waving(WAVES[name], seed), velocity=(0, 0, 0)))
    return {"keeps its feet down": is_up(result) and not result.steps}


TARGETS = {
    "walks": ALWAYS,
    "share of the sweep": Target(low=0.85),
    "error (rad)": Target(high=0.12),
}


def sections() -> list[Section]:
    """The one section, `arms`."""
    method = (
        f"G1 with 29 joints is asked for {SPEED} m/s for 8 s, [as built](simulation.md#as-built) "
        f"and in its maker's MJCF file. From between 1 and 2 s on, by the seed, it gets [joint "
        f"targets](your-robot.md#moving-arms-and-heads) at {RATE} Hz: sines of {FREQUENCY} Hz for "
        "both shoulders and both elbows. From end to end, a shoulder sweeps 2 rad fore and aft, "
        "1.8 rad sideways or 1.2 rad overhead, and an elbow 1.4 rad. The robot walks if it stays "
        "up, and its mean speed over the last 4 s is within 20% of the command. The other figures "
        f"are from {SETTLED:g} s on. The tilt and the heading are the pelvis's. The arms' true "
        "angles are judged by the worst joint: the share of the sweep that it makes, and its RMS "
        "error from the targets when those are delayed by the lag that fits best. A robot that "
        "stands gets the same waves and no velocity, and must take no step."
    )
    cases = [Case(name.capitalize(), partial(waved, name), TARGETS, SEEDS) for name in WAVES]
    still = {"keeps its feet down": ALWAYS}
    cases += [Case(f"Standing: {n}", partial(waved_standing, n), still, SEEDS) for n in WAVES]
    return [Section("arms", "Walking while the arms wave", method, cases)]
