"""The kinds of bus: what each needs installed and stated, and how to open it."""

import importlib.util
import shlex
import sys

from legged_drivers.bus import Bus, check_legs_wired
from legged_drivers.servos.chain import ServoChain
from legged_drivers.servos.servo_bus import ServoBus
from legged_drivers.settings import DRIVERS
from legged_drivers.unitree.models import model_of
from legged_model.errors import InputError
from legged_model.robot import Robot

# For each bus and IMU: the modules that it imports, and their names on PyPI.
_I2C = {"adafruit_extended_bus": "adafruit-extended-bus"}
SDKS = {
    "dynamixel": {"dynamixel_sdk": "dynamixel-sdk", "serial": "pyserial"},
    "feetech": {"scservo_sdk.sms_sts": "ftservo-python-sdk", "serial": "pyserial"},
    "pca9685": {"adafruit_pca9685": "adafruit-circuitpython-pca9685", **_I2C},
    "mpu6050": {"adafruit_mpu6050": "adafruit-circuitpython-mpu6050", **_I2C},
    "icm20948": {"adafruit_icm20x": "adafruit-circuitpython-icm20x", **_I2C},
    "bno055": {"adafruit_bno055": "adafruit-circuitpython-bno055", **_I2C},
}


def require_sdk(*kinds: str) -> None:
    """Raises `InputError`, with the command that installs what these buses and IMUs lack."""
    wanted = {module: name for kind in kinds for module, name in SDKS.get(kind, {}).items()}
    if missing := [name for module, name in wanted.items() if not _is_installed(module)]:
        command = shlex.join([sys.executable, "-m", "pip", "install", *missing])
        extras = [kind if kind in DRIVERS else "imu" for kind in kinds if kind in SDKS]
        in_workspace = f"ros2 run legged_setup install --with {' '.join(extras)}"
        raise InputError(
            f"the SDK {', '.join(missing)} is not installed; install it with: "
            + (command if sys.prefix != sys.base_prefix else in_workspace)
        )


def check_driver(kind: str, robot: Robot) -> None:
    """Raises `InputError` for all that can be seen to be wrong without touching the hardware."""
    wiring = robot.wiring
    if kind == "unitree":
        model_of(robot)
    elif kind == "pca9685":
        check_legs_wired(robot, wiring.pwm, "channel")
    else:
        check_legs_wired(robot, wiring.ids, "id")
        if wiring.bus.port is None:
            raise InputError("no port is given: add `bus: {port: /dev/ttyUSB0}` to the settings")
    require_sdk(kind, *filter(None, [wiring.imu.chip]))


def open_chain(kind: str, port: str, baud: int) -> ServoChain:
    """`kind` is one of `SERIAL`."""
    if kind == "dynamixel":
        from legged_drivers.servos.dynamixel import Dynamixel

        return Dynamixel(port, baud)
    from legged_drivers.servos.feetech import Feetech

    return Feetech(port, baud)


def open_servos(kind: str, robot: Robot) -> Bus:
    """`kind` is one of `POSITION_SERVOS`, and `check_driver` has passed."""
    if kind == "pca9685":
        from legged_drivers.i2c.pca9685 import PwmBus

        return PwmBus(robot)
    bus = robot.wiring.bus
    return ServoBus(open_chain(kind, bus.port or "", bus.baud), robot)


def _is_installed(module: str) -> bool:
    try:
        return importlib.util.find_spec(module) is not None
    except ModuleNotFoundError:  # its package is missing
        return False
