"""All that a page may ask for."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from legged_model.errors import InputError

STRONGEST_PUSH = 1.5  # in sqrt(g L): more than any robot survives

Share = Annotated[float, Field(ge=-1, le=1)]
Name = Annotated[str, Field(max_length=200)]
Coordinate = Annotated[float, Field(ge=-1e4, le=1e4)]
Strength = Annotated[float, Field(ge=-STRONGEST_PUSH, le=STRONGEST_PUSH)]
Value = bool | int | float | Name


class Request(BaseModel):
    """A message of JSON from a page. `kind` tells which of the subclasses it is."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, strict=True, frozen=True)


class Drive(Request):
    """Shares of the top speeds. A page repeats it for as long as it lives."""

    kind: Literal["drive"]
    forward: Share
    left: Share
    turn: Share


class Away(Request):
    """The page can't be trusted to drive: it is out of sight, or has stopped answering its user."""

    kind: Literal["away"]
    cause: Literal["busy", "hidden"]


class Resume(Request):
    """Go on to the goal that was interrupted, or forget the interruption."""

    kind: Literal["resume"]
    wanted: bool


class Halt(Request):
    """Stop, and give up any goal."""

    kind: Literal["halt"]


class Goal(Request):
    """The ray under the pointer, from the point that the camera follows, in the map's axes."""

    kind: Literal["goal"]
    start: tuple[Coordinate, Coordinate, Coordinate]
    direction: tuple[Share, Share, Share]


class Call(Request):
    """Call a service that takes no argument."""

    kind: Literal["call"]
    service: Literal["stand_up", "get_up", "lie_down", "emergency_stop", "reset", "sim/reset"]


class Choose(Request):
    """Change the gait or the terrain."""

    kind: Literal["gait", "terrain"]
    name: Name


class Push(Request):
    """In sqrt(g L), along the robot's heading and to its left."""

    kind: Literal["push"]
    forward: Strength
    left: Strength


class Tune(Request):
    """Set a parameter of a node."""

    kind: Literal["tune"]
    node: Name
    name: Name
    value: Value


class Restore(Request):
    """Set a parameter of a node to its default."""

    kind: Literal["restore"]
    node: Name
    name: Name


class Save(Request):
    """Send back the parameters that have been tuned, as a file."""

    kind: Literal["save"]


class Cycle(Request):
    """Send back a stride of `solve_quadruped`, with these arguments."""

    kind: Literal["cycle"]
    gait: Name
    height: float
    stride: float
    lift: float


class Pendulum(Request):
    """Act on the page's own pendulum walker."""

    kind: Literal["pendulum"]
    action: Literal["watch", "leave", "walk", "stand", "reset", "push", "tune"]
    push: tuple[Coordinate, Coordinate] = (0.0, 0.0)  # m/s
    settings: dict[Name, Value] = {}


_DRIVING = Drive | Away | Resume | Halt | Goal
_ANY = _DRIVING | Call | Choose | Push | Tune | Restore | Save | Cycle | Pendulum
_READER: TypeAdapter[Request] = TypeAdapter(Annotated[_ANY, Field(discriminator="kind")])


def read_request(text: str | bytes) -> Request:
    """Raises `InputError`, naming the field, for anything that is not a valid request."""
    try:
        return _READER.validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "request"
        raise InputError(f"{where}: {first['msg']}"[:200]) from None
