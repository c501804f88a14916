"""What was understood of a robot, as data and as text."""

from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from legged_bringup.inspection.advice import advice, standing_torques
from legged_gait.gaits.tables import available_gaits
from legged_gait.limits.playback import top_speeds
from legged_model.arrays import Vector3
from legged_model.robot import Leg, Robot

AXES = ("forward", "sideways", "turn")


def summary(robot: Robot) -> dict[str, Any]:
    """What `legged inspect --json` prints, in SI units."""
    names = robot.joint_names
    with_torques, on_servos = (
        dict(zip(AXES, top_speeds(robot, servos).tolist())) for servos in (False, True)
    )
    return {
        "name": robot.name,
        "base_link": robot.base_link,
        "imu_link": robot.imu_link,
        "mass": robot.mass,
        "leg_length": robot.leg_length,
        "com_height": robot.com_height,
        "forward": robot.forward.tolist(),
        "legs": [
            {
                "name": leg.name,
                "joints": list(leg.joints),
                "foot": leg.foot,
                "radius": leg.radius,
                "sole": None if leg.sole is None else (2 * leg.sole).tolist(),
            }
            for leg in robot.legs
        ],
        "stance": dict(zip(names, robot.stance.tolist())),
        "standing_torque": dict(zip(names, standing_torques(robot).tolist())),
        "effort_limit": dict(zip(names, robot.limits.effort.tolist())),
        "springs": _springs(robot),
        "top_speed": on_servos if robot.has_hobby_servos else with_torques,
        "top_speed_with_torques": with_torques,
        "top_speed_on_servos": on_servos,
        "gaits": list(available_gaits(robot)),
        "warnings": [*robot.warnings, *advice(robot)],
    }


def _springs(robot: Robot) -> dict[str, dict[str, float]]:
    if not robot.springs:
        return {}
    rows = zip(
        robot.joint_names, robot.springs.stiffness.tolist(), robot.springs.reference.tolist()
    )
    return {name: {"stiffness": k, "reference": slack} for name, k, slack in rows if k}


def show(robot: Robot, console: Console, changes: list[str], verdicts: list[str]) -> None:
    """Print the facts, the tables of legs and joints, and the paragraphs of each kind."""
    on_servos, with_torques = top_speeds(robot, servos=True), top_speeds(robot, servos=False)
    facts = Table.grid(padding=(0, 2))
    for label, value in (
        ("Robot", f"{robot.name}: {len(robot.legs)} legs, {robot.mass:.4g} kg"),
        ("Height", f"hips {robot.leg_length:.3f} m, centre of mass {robot.com_height:.3f} m"),
        ("Base", f"{robot.base_link}; forward is {(robot.forward.round(3) + 0.0).tolist()}"),
        ("IMU", robot.imu_link),
        *([("Springs", ", ".join(_springs(robot)))] if robot.springs else []),
        ("Gaits", ", ".join(available_gaits(robot))),
        ("Top speed", f"{_speeds(robot, with_torques)}, with torque control"),
        ("", f"{_speeds(robot, on_servos)}, on position servos; both are estimates"),
    ):
        facts.add_row(Text(label, style="bold"), _plain(value))
    console.print(facts, "", _legs(robot), "", _joints(robot))
    if changes:
        console.print(
            "", Text("Changed in the URDF:", style="bold"), *map(_plain, changes), sep="\n"
        )
    for label, messages in (
        ("Warning: ", robot.warnings),
        ("Advice: ", advice(robot)),
        ("Tried: ", verdicts),
    ):
        for message in messages:
            console.print("", Text(label, style="bold yellow") + _plain(message), sep="\n")


def _speeds(robot: Robot, top: Vector3) -> str:
    forward, sideways, turn = top
    return (
        f"{forward:.2f} m/s (Froude {(forward / robot.speed_scale) ** 2:.2f}), "
        f"{sideways:.2f} m/s sideways, {turn:.2f} rad/s"
    )


def _plain(text: str) -> Text:
    """Names come from the user's file: they are neither markup nor terminal commands."""
    return Text("".join(letter if letter.isprintable() else "?" for letter in text))


def _table(*headings: str, numeric_from: int) -> Table:
    table = Table(box=None, pad_edge=False)
    for i, heading in enumerate(headings):
        table.add_column(heading, overflow="fold", justify="left" if i < numeric_from else "right")
    return table


def _contact(leg: Leg) -> str:
    if leg.sole is None:
        return f"round, radius {leg.radius:.3f}"
    return f"sole {2 * leg.sole[0]:.3f} x {2 * leg.sole[1]:.3f}"


def _legs(robot: Robot) -> Table:
    table = _table("Leg", "Foot", "Contact (m)", "Joints", "Ahead (m)", "Left (m)", numeric_from=3)
    for leg in robot.legs:
        place = (_decimals(value, 3) for value in leg.home[:2])
        table.add_row(leg.name, _plain(leg.foot), _contact(leg), str(len(leg.joints)), *place)
    return table


def _joints(robot: Robot) -> Table:
    table = _table("Joint", "Leg", "Stance", "Range", "Standing N m", "Used", numeric_from=2)
    owners = {int(joint): leg.name for leg in robot.legs for joint in leg.joint_indices}
    torques, limits = standing_torques(robot), robot.limits
    for i in [*owners, *(i for i in range(len(torques)) if i not in owners)]:
        table.add_row(
            _plain(robot.joint_names[i]),
            owners.get(i, "(held)"),
            _decimals(robot.stance[i], 2),
            f"{_decimals(limits.lower[i], 2)} {_decimals(limits.upper[i], 2):>5}",
            f"{torques[i]:.2f} / {limits.effort[i]:.3g}",
            f"{torques[i] / limits.effort[i]:.0%}",
        )
    return table


def _decimals(value: float, places: int) -> str:
    return f"{round(value, places) + 0.0:.{places}f}"  # the sum turns -0 into 0
