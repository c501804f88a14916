"""The keys of a settings file that say how a real robot is connected."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field

from legged_model.errors import InputError
from legged_model.files.yaml_file import number
from legged_model.settings.overrides import EVERY_JOINT
from legged_model.settings.schema import Schema
from legged_model.wiring import PwmServo

Port = Annotated[str, Field(min_length=1, max_length=500, pattern=r"^[^\x00]*$")]
Address = Annotated[int, Field(ge=0x08, le=0x77), number()]
Pulse = Annotated[float, Field(ge=100, le=3500), number("microseconds")]
Turn = Annotated[float, Field(ge=-6.3, le=6.3), number("rad")]
Spin = Annotated[float, Field(ge=-0.5, le=0.5), number("rad/s")]
Force = Annotated[float, Field(ge=-5, le=5), number("m/s²")]


class BusSection(Schema):
    port: Port | None = None
    baud: Annotated[int, Field(ge=9600, le=10_500_000), number("bit/s")] | None = None
    address: Address | None = None
    oscillator: Annotated[float, Field(ge=20e6, le=30e6), number("Hz")] | None = None


class ImuSection(Schema):
    chip: Literal["mpu6050", "icm20948", "bno055"] | None = None
    port: Port | None = None
    address: Address | None = None
    rpy: tuple[Turn, Turn, Turn] | None = None
    gyro_bias: tuple[Spin, Spin, Spin] | None = None
    accelerometer_bias: tuple[Force, Force, Force] | None = None


class ServoKeys(Schema):
    """Those of a joint."""

    id: Annotated[int, Field(ge=0, le=252), number()] | None = None
    channel: Annotated[int, Field(ge=0, le=63), number()] | None = None
    min_pulse_us: Pulse | None = None
    max_pulse_us: Pulse | None = None
    travel: Annotated[float, Field(ge=0.5, le=6.3), number("rad")] | None = None


def numbered(joints: Mapping[str, Mapping[str, Any]], key: str) -> dict[str, int]:
    """Each joint's `id` or `channel`. Raises `InputError` for one that is given twice."""
    owners: dict[int, str] = {}
    for name in (name for name, keys in joints.items() if key in keys):
        if name == EVERY_JOINT:
            raise InputError(f"joints: '*' can't have the key {key}; give each joint its own")
        if (other := owners.setdefault(value := joints[name][key], name)) != name:
            raise InputError(f"joints: {other} and {name} both have {key} {value}; change one")
    return {name: value for value, name in owners.items()}


def pwm_servo(joints: Mapping[str, Mapping[str, Any]], name: str, channel: int) -> PwmServo:
    """The joint's own pulses, or those of every joint, or the usual ones."""
    stated = {**joints.get(EVERY_JOINT, {}), **joints.get(name, {}), "channel": channel}
    servo = PwmServo(**{key: stated[key] for key in PwmServo._fields if key in stated})
    if servo.min_pulse_us >= servo.max_pulse_us:
        raise InputError(
            f"joints: {name}: min_pulse_us must be under max_pulse_us; to reverse a servo, "
            "give it direction: -1"
        )
    return servo
