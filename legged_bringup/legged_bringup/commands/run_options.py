"""The options that decide a run, which `legged simulate` and `legged sweep` share."""

import functools
import inspect
import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, Any, cast

from typer import Option

from legged_balance.settings import BalanceSettings
from legged_balance.signals import Actuation
from legged_bringup.commands.arguments import RobotName, XacroArguments, pairs
from legged_gait.improvise.settings import ImproviseSettings
from legged_gait.settings import GaitSettings
from legged_model import Robot
from legged_model.errors import InputError, check_known
from legged_model.loading import build_robot, gather_overrides
from legged_model.parameters import Settings, declared
from legged_sim import SCENES, SIMULATORS, Conditions, load_terrain
from legged_sim.conditions import DROPS, NAMED_CONDITIONS, implied_by, maker_model
from legged_sim.scenario import Command, Push, Scenario
from legged_sim.servos import SERVOS, servo_key

ACTUATIONS = ("impedance", "position")
ROBOT = "robot."  # before a key of the settings file, which a live setting may share
USUAL_SECONDS = 10.0
GOAL_SECONDS = 600.0  # a run to a goal ends when the robot is there
GET_UP_AT = 0.5  # s
GET_UP_SECONDS = {False: 20.0, True: 120.0}  # at most, with more legs than two and with two
MOST_SAMPLES = 20_000  # in the traces, however long the run
SETTINGS: dict[str, type[Settings]] = {
    "conditions": Conditions,
    "gait_settings": GaitSettings,
    "improvise_settings": ImproviseSettings,
    "balance_settings": BalanceSettings,
}
SETTABLE = declared(*SETTINGS.values())

Triple = tuple[float, float, float]
HELP = {name: each.description for name, each in declared(Conditions).items()}


@dataclass(frozen=True)
class RunOptions:
    """Each field is an argument or an option of the command line."""

    robot: RobotName
    xacro_args: XacroArguments = None
    sim: Annotated[str, Option(help=f"One of {', '.join(SIMULATORS)}.")] = "mujoco"
    gait: Annotated[str, Option(help="`legged inspect` lists the robot's gaits.")] = "auto"
    gaits_file: Annotated[str, Option(metavar="FILE", help="A YAML file of more gaits.")] = ""
    velocity: Annotated[
        Triple | None, Option(metavar="VX VY WZ", help="Forward, left (m/s) and turn (rad/s).")
    ] = None
    seconds: Annotated[
        float | None, Option(help=f"How long to run: {USUAL_SECONDS:g}, or until the goal.")
    ] = None
    terrain: Annotated[
        str, Option(help=f"One of {', '.join(SCENES)}, a YAML file or a heightmap image.")
    ] = "flat"
    world: Annotated[
        str, Option(metavar="FILE", help="With --sim gazebo: an SDF world, in place of a terrain.")
    ] = ""
    blind: Annotated[bool, Option("--blind", help="Keep the terrain from the robot.")] = False
    mapper: Annotated[str, Option(help=HELP["mapper"])] = Conditions.mapper
    drift: Annotated[float, Option(help=HELP["drift"])] = Conditions.drift
    goal: Annotated[
        tuple[float, float] | None, Option(metavar="X Y", help="Walk to this point of the map.")
    ] = None
    push: Annotated[
        Triple | None, Option(metavar="AT DVX DVY", help="At AT s, change the velocity (m/s).")
    ] = None
    get_up: Annotated[
        str, Option(metavar="FROM", help=f"Drop it, and have it get up: {', '.join(DROPS[1:])}.")
    ] = "none"
    actuation: Annotated[str | None, Option(help="impedance, or position, which servos imply.")] = (
        None
    )
    conditions: Annotated[
        str, Option(help=f"One of {', '.join(NAMED_CONDITIONS)}. Other options change them.")
    ] = "standard"
    mjcf: Annotated[
        str,
        Option(metavar="FILE", help=f"{HELP['mjcf']} As built, it is the one beside the URDF."),
    ] = ""
    as_written: Annotated[bool, Option("--as-written", help=HELP["as_written"])] = False
    servo: Annotated[
        str, Option(help=f"A real servo's model for the joints: {', '.join(SERVOS)}.")
    ] = "none"
    stabilizer: Annotated[bool, Option(help="Without it, the plan is played as it is.")] = True
    friction: Annotated[float, Option(help=HELP["friction"])] = Conditions.friction
    payload: Annotated[float, Option(help=HELP["payload"])] = 0.0
    payload_height: Annotated[float, Option(help=HELP["payload_height"])] = 0.0
    com_offset: Annotated[
        tuple[float, float], Option(metavar="X Y", help="Moves the centre of mass (m).")
    ] = (0.0, 0.0)
    slope: Annotated[float, Option(help=HELP["slope"])] = 0.0
    delay: Annotated[float | None, Option(help=HELP["delay"])] = None
    assignments: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=VALUE", help="A condition, a live setting, or robot.KEY."),
    ] = None
    tick: Annotated[
        float | None, Option(help="The period of control (s): 0.004, or 0.02 with no physics.")
    ] = None
    seed: Annotated[int, Option(min=0, help="For the noise and the terrain.")] = 0

    @property
    def robot_keys(self) -> dict[str, str]:
        """What `--set` says of the robot's settings file."""
        texts = (each.partition("=") for each in self.assignments or () if each.startswith(ROBOT))
        return {key.removeprefix(ROBOT): value for key, _, value in texts}

    def load(self) -> Robot:
        """The robot, with its xacro arguments and its `robot_keys`."""
        arguments = pairs(self.xacro_args)
        return build_robot(gather_overrides(self.robot, arguments, None, None, self.robot_keys))

    def scenario(self, robot: Robot) -> Scenario:
        """The run of `robot`, which is what `load` gave. Raises `InputError`."""
        values = self._values(robot)
        actuation = self.actuation or str(values.get("actuation", "impedance"))
        check_known("actuation", actuation, ACTUATIONS)
        velocity, goal, push = self.velocity, self.goal, self.push
        if velocity is not None and goal is not None:
            raise InputError("give --velocity or --goal, not both")
        if self.blind and values["mapper"] == "elevation":
            raise InputError("give --blind or --mapper elevation, not both")
        ground = load_terrain(self.terrain, robot, self.seed)
        if velocity is None and goal is None and ground.exit.size:
            goal = (ground.exit[0], ground.exit[1])
        gets_up = values["dropped"] != "none"
        usual = GET_UP_SECONDS[len(robot.legs) == 2] if gets_up else USUAL_SECONDS
        scenario = Scenario(
            robot=robot,
            sim=self.sim,
            actuation=cast(Actuation, actuation),
            gait=self.gait,
            gaits_file=self.gaits_file,
            velocity=velocity or (0.0, 0.0, 0.0),
            goal=goal,
            commands=(Command(GET_UP_AT, get_up=True),) if gets_up else (),
            pushes=(Push(push[0], (push[1], push[2], 0.0)),) if push else (),
            seconds=(GOAL_SECONDS if goal else usual) if self.seconds is None else self.seconds,
            terrain=ground,
            world=self.world,
            mapped=not self.blind,
            seed=self.seed,
            tick=self.tick,
            **_settings(values),
        )
        every = 1 + int(scenario.seconds / scenario.period / MOST_SAMPLES)
        return replace(scenario, trace_every=every)

    def _values(self, robot: Robot) -> dict[str, object]:
        """Of conditions and settings. `--set` wins over an option, and that over `--conditions`."""
        check_known("conditions", self.conditions, NAMED_CONDITIONS)
        assigned = dict(_assignment(t) for t in self.assignments or () if not t.startswith(ROBOT))
        return {
            **implied_by(self.conditions, str(assigned.get("servo", self.servo))),
            **({} if self.delay is None else {"delay": self.delay}),
            "mjcf": maker_model(self.mjcf, self.conditions, robot.source),
            "servo": servo_key(self.servo),
            "as_written": self.as_written,
            "friction": self.friction,
            "payload": self.payload,
            "payload_height": self.payload_height,
            "com_offset_x": self.com_offset[0],
            "com_offset_y": self.com_offset[1],
            "slope": self.slope,
            "stabilizer": self.stabilizer,
            "dropped": self.get_up,
            "mapper": self.mapper,
            "drift": self.drift,
        } | assigned


def with_run_options(command: Callable[..., None]) -> Callable[..., None]:
    """Typer is shown the fields of `RunOptions` in place of the command's first parameter."""
    shared = inspect.signature(RunOptions).parameters
    _, *own = inspect.signature(command).parameters.values()

    @functools.wraps(command)
    def gathered(*arguments: Any, **given: Any) -> None:
        options = {name: given.pop(name) for name in shared if name in given}
        command(RunOptions(*arguments, **options), **given)

    parameters = [*shared.values(), *own]
    vars(gathered)["__signature__"] = inspect.Signature(parameters)
    gathered.__annotations__ = {each.name: each.annotation for each in parameters}
    return gathered


def parsed(name: str, text: str, like: object) -> Any:
    """A value of the command line: text if `like` is text, and else a number, true or false."""
    try:
        return text if isinstance(like, str) else json.loads(text.lower())
    except (ValueError, RecursionError):
        raise InputError(f"{name} takes a value like {like}: {text!r}") from None


def _assignment(text: str) -> tuple[str, object]:
    name, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"--set takes NAME=VALUE, not {text!r}")
    check_known("setting", name, SETTABLE)
    return name, parsed(name, value, SETTABLE[name].default)


def _settings(values: dict[str, Any]) -> dict[str, Any]:
    def fill(kind: type[Settings]) -> Settings:
        return kind(**{name: values[name] for name in declared(kind) if name in values})

    return {field: fill(kind) for field, kind in SETTINGS.items()}
