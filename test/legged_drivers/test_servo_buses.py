"""The makers' SDKs against emulated servos and chips, under the driver's own rules."""

import errno
import math

import numpy as np
import pytest

from legged_balance.modes.descent import resting_pose
from legged_drivers.bus import BusError
from legged_drivers.kinds import open_chain, open_servos
from support.servo_stand import servo_stand

SERIAL = ("dynamixel", "feetech")
EVERY = (*SERIAL, "pca9685")


@pytest.fixture
def stand(kind, tmp_path_factory):
    (folder := tmp_path_factory.getbasetemp() / kind).mkdir(exist_ok=True)
    with servo_stand(kind, folder) as stand:
        stand.body.angles = stand.robot.to_servo_angles(resting_pose(stand.robot))
        yield stand


def victim(stand):
    """The joint that the emulated faults strike, and its servo."""
    return list(stand.devices.line.servos.items())[4]


@pytest.mark.parametrize("kind", EVERY)
def test_it_reads_in_the_urdf_s_terms_and_moves_only_between_stand_up_and_lying_down(stand):
    robot, rest = stand.robot, stand.angles
    stand.body.imu = np.array([0.3, -0.2, 0.1, 1.0, -2.0, 9.0])
    reading = stand.start_driver()
    assert reading.imu == pytest.approx(stand.body.imu, abs=0.02)
    if stand.kind in SERIAL:
        assert reading.positions == pytest.approx(rest, abs=0.002)
        stand.body.speeds = robot.servo_direction * -1.5
        assert stand.run(0.02).velocities == pytest.approx(-1.5, abs=0.05)
    stand.run(0.1, robot.stance)
    assert stand.powered == 0 and stand.driver.fault == ""

    stand.stand_up()  # by a command that jumps
    assert stand.angles == pytest.approx(robot.stance, abs=0.011)
    assert stand.body.largest_jump < 2.5 / stand.bus.rate + 0.01
    stand.run(0.8, robot.limits.upper + 1)
    assert (stand.angles < robot.limits.upper + 0.01).all()
    assert (stand.angles > robot.stance + 0.3).all()

    for mode in ("lying_down", "passive"):
        stand.driver.follow_mode(mode)
    stand.run(0.05, robot.stance)
    assert stand.powered == 0


@pytest.mark.parametrize("kind", ["feetech", "pca9685"])
def test_stopped_servos_hold_until_they_are_released(stand):
    stand.start_driver()
    stand.stand_up()
    assert not stand.driver.release()[0]
    for mode in ("stopped", "passive"):
        stand.driver.follow_mode(mode)
    stand.run(0.05)
    assert stand.powered == 12 and stand.driver.holds
    assert stand.driver.release()[0]
    stand.run(0.05)
    assert stand.powered == 0 and not stand.driver.holds


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "fault", "cause"),
    [
        *((kind, "cable", "lost the port") for kind in SERIAL),
        *((kind, "servo silent", "no answer from servo {id} ({joint});") for kind in SERIAL),
        *((kind, "servo corrupt", "corrupt packets from servo {id} ({joint});") for kind in SERIAL),
        *((kind, "hot", "servo {id} ({joint}) is too hot, at 68 °C") for kind in SERIAL),
        *((kind, "overload", "({joint}) reports an error: overload") for kind in SERIAL),
        ("dynamixel", "no power", "no servo answers"),
        ("feetech", "corrupt", "corrupt packets on the bus"),
        ("pca9685", "cable", "the PCA9685 at 0x40"),
        ("pca9685", "power dip", "its power failed"),
        ("pca9685", "IMU silent", "the mpu6050 at 0x68"),
    ],
)
def test_a_fault_is_named_in_time_and_holds_the_servos_until_the_next_stand_up(stand, fault, cause):
    stand.body.angles = stand.robot.to_servo_angles(stand.robot.stance)
    stand.start_driver()
    stand.stand_up()
    driver, began, elsewhere = stand.driver, stand.now, stand.robot.stance + 0.2
    if stand.kind in SERIAL:
        joint, _ = victim(stand)
        cause = cause.format(joint=joint, id=stand.robot.wiring.ids[joint])
    stand.fault(fault)
    stand.run(0.2, stand.robot.stance, until=lambda: driver.fault)
    assert cause in driver.fault and stand.now - began < 0.1
    stand.run(0.01)
    if fault == "hot":
        assert stand.powered == len(elsewhere) - 1 and math.isnan(
            stand.body.targets[victim(stand)[1].joint]
        )

    stand.fault("")
    stand.run(0.1, elsewhere)
    assert stand.angles == pytest.approx(stand.robot.stance, abs=0.02)
    driver.follow_mode("stopped")
    assert driver.fault == "" and cause in driver.diagnostics(stand.now)[0].message
    for mode in ("passive", "standing_up"):
        driver.follow_mode(mode)
    stand.run(0.8, elsewhere, until=lambda: np.allclose(stand.angles, elsewhere, atol=0.01))
    assert stand.angles == pytest.approx(elsewhere, abs=0.011) and driver.problem == ""


@pytest.mark.parametrize("kind", SERIAL)
def test_a_passing_flaw_is_only_reported(stand):
    stand.start_driver()
    stand.stand_up()
    joint, servo = victim(stand)
    stand.fault("servo corrupt")
    stand.run(0.004, stand.robot.stance)
    stand.fault("hot")  # for one reading of the heat
    stand.run(0.1, stand.robot.stance, until=lambda: 68 in stand.bus._last_heat.values())
    stand.fault("")
    servo.heat, servo.flags = 60, 0x01
    stand.run(0.1, stand.robot.stance)
    found = {each.name: each for each in stand.driver.diagnostics(stand.now)}
    assert stand.driver.fault == "" and found["bus"].values["corrupt packets"] == 1
    assert found[joint].level == "warning" and "voltage" in found[joint].message
    assert found[joint].values == {
        "temperature (°C)": 60,
        "voltage (V)": 12.0 if stand.kind == "dynamixel" else 7.4,
    }


@pytest.mark.parametrize("kind", SERIAL)
def test_a_wrong_or_doubled_id_is_refused_and_nothing_is_powered(stand):
    (joint, servo), line = victim(stand), stand.devices.line
    own = servo.registers[line.id_at]
    servo.registers[line.id_at] = 23
    with pytest.raises(BusError, match=f"{joint}: servo {own} does not answer .* lack the id 23"):
        open_servos(stand.kind, stand.robot)
    servo.registers[line.id_at] = own
    first = stand.robot.wiring.ids[stand.robot.joint_names[0]]
    servo.registers[line.id_at] = first
    with pytest.raises(BusError, match=f"servo {first} .* two servos may share that id"):
        open_servos(stand.kind, stand.robot)
    assert stand.powered == 0


@pytest.mark.parametrize(
    ("kind", "register", "value", "cause"),
    [
        ("dynamixel", 11, 1, "Operating Mode 1"),
        ("dynamixel", 1, 0x10, "only the X and MX series"),
        ("feetech", 33, 1, "as a wheel is"),
        ("feetech", 3, 5, "SCS series"),
    ],
)
def test_a_servo_that_would_not_obey_a_position_is_refused(stand, register, value, cause):
    victim(stand)[1].registers[register] = value
    with pytest.raises(BusError, match=cause):
        open_servos(stand.kind, stand.robot)


@pytest.mark.parametrize("kind", ["dynamixel"])
def test_no_torque_comes_on_while_a_servo_is_outside_its_own_limits(stand):
    victim(stand)[1].registers[52:54] = (4000).to_bytes(2, "little")
    stand.start_driver()
    stand.driver.follow_mode("standing_up")
    assert "outside its own limits of 4000 to 4095" in stand.driver.fault and stand.powered == 0
    assert all(servo.registers[9] == 0 for servo in stand.devices.line.servos.values())


@pytest.mark.parametrize("kind", EVERY)
def test_a_port_that_is_busy_absent_or_not_permitted_is_named(stand, monkeypatch):
    stand.start_driver()
    with pytest.raises(BusError, match="it is busy"):
        open_servos(stand.kind, stand.robot)
    if stand.kind in SERIAL:
        with pytest.raises(BusError, match="no such port"):
            open_chain(stand.kind, str(stand.settings.with_name("absent")), 1_000_000)

    def denied(*_, **__):  # root may open anything
        raise PermissionError(errno.EACCES, "Permission denied")

    group = "dialout" if stand.kind in SERIAL else "i2c"
    with monkeypatch.context() as patch, pytest.raises(BusError, match=f"usermod -aG {group}"):
        patch.setattr("os.open" if stand.kind in SERIAL else "builtins.open", denied)
        open_servos(stand.kind, stand.robot)


@pytest.mark.parametrize("kind", EVERY)
def test_a_new_driver_leaves_a_standing_robot_as_it_is_and_goes_on_from_there(stand):
    stand.start_driver()
    stand.stand_up()
    stand.driver.close()
    stand.start_driver()
    assert stand.powered == len(stand.angles)
    stand.driver.follow_mode("standing_up")
    stand.run(0.1, resting_pose(stand.robot))
    assert stand.body.largest_jump < 2.5 / stand.bus.rate + 0.01


@pytest.mark.parametrize("kind", ["dynamixel"])
def test_a_voltage_at_which_a_servo_shuts_down_stops_the_robot(stand):
    stand.start_driver()
    stand.stand_up()
    servo = victim(stand)[1]
    servo.registers[63], servo.flags = 0x35, 0x01
    stand.run(0.008, stand.robot.stance)
    assert "voltage, shut down" in stand.driver.fault


@pytest.mark.parametrize("kind", ["feetech"])
def test_a_port_that_another_program_has_open_with_no_lock_is_busy(stand, monkeypatch):
    monkeypatch.setattr("legged_drivers.servos.port.PSEUDO", "none")  # the emulator has it open
    with pytest.raises(BusError, match="it is busy"):
        open_servos(stand.kind, stand.robot)
