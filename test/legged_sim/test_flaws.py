"""Each of the as-built flaws does what the manual says, and a maker's MJCF file is the robot."""

import math

import mujoco
import numpy as np
import pytest

from legged_balance import JointCommand
from legged_model import InputError
from legged_sim import Conditions, make_simulator
from legged_sim.conditions import maker_model
from legged_sim.physics.urdf import urdf_spec
from legged_sim.scenario import Scenario, run
from legged_sim.servos import SERVOS
from support.playback import robot_named

KNEE, ZEROS = 2, np.zeros(12)
ONLY_KNEE = np.eye(12)[KNEE]


def falling(tick=0.001, actuation="impedance", **conditions):
    conditions = Conditions(**{"drop_height": 10.0, "noise": 0.0, **conditions})
    return make_simulator("mujoco", robot_named("quadruped"), None, conditions, 0, actuation, tick)


def command(turn=0.0, effort=0.0, kp=0.0, kd=0.0):
    positions = robot_named("quadruped").stance + turn * ONLY_KNEE
    return JointCommand(positions, ZEROS, effort * ONLY_KNEE, kp + ZEROS, kd + ZEROS)


def advance(simulator, ticks, sent):
    for _ in range(ticks):
        simulator.advance(sent)
    return simulator.truth()


def test_an_encoder_s_zero_is_off_in_both_its_reading_and_its_command():
    simulator, stance = falling(zero_error=0.02), robot_named("quadruped").stance
    errors = stance - advance(simulator, 500, command(kp=50.0, kd=1.0)).joint_positions
    assert 0.01 < np.abs(errors).max() <= 0.0201
    assert simulator.sense().joint_positions == pytest.approx(stance, abs=1e-4)


def test_the_imu_is_turned_about_a_level_axis_and_has_its_bias_and_noise():
    tilted, true = (falling(0.004, drop_height=0.0, imu_tilt=tilt) for tilt in (0.02, 0.0))
    advance(tilted, 100, None), advance(true, 100, None)
    a, b = (each.sense().linear_acceleration for each in (tilted, true))
    assert math.acos(a @ b / (b @ b)) == pytest.approx(0.02, rel=0.01)
    raw = falling(noise=1.0, gyro_bias=0.04, accelerometer_noise=3.0)
    readings = [raw.sense() for _ in range(1000)]
    gyro = np.mean([each.angular_velocity for each in readings], axis=0)
    assert np.abs(gyro) == pytest.approx(0.04, abs=0.002)
    assert np.std([each.linear_acceleration for each in readings]) == pytest.approx(3, rel=0.05)


def test_feed_forward_torque_is_scaled_and_lags():
    simulator = falling(torque_scale=0.85, torque_lag=0.004)
    after_one_lag = advance(simulator, 1 + 4, command(effort=0.1)).joint_torques[KNEE]
    assert after_one_lag == pytest.approx(0.085 * (1 - math.exp(-1)))
    assert advance(simulator, 60, None).joint_torques[KNEE] == pytest.approx(0.085)


def test_the_reported_velocity_lags():
    late, prompt = falling(velocity_lag=0.008), falling()
    advance(late, 60, command(effort=0.2)), advance(prompt, 52, command(effort=0.2))
    a, b = (each.sense().joint_velocities[KNEE] for each in (late, prompt))
    assert a == pytest.approx(b, rel=0.02)


def test_a_motor_crosses_its_backlash_before_the_link_follows():
    simulator = falling(backlash=0.004)
    play = simulator.data.joint(f"legged/play/{robot_named('quadruped').joint_names[KNEE]}")
    for effort in (1.0, -1.0):
        advance(simulator, 40, command(effort=effort))
        assert play.qpos[0] == pytest.approx(-0.004 * effort, rel=0.05)


def test_high_damping_is_unstable_only_when_it_is_sampled():
    def fastest(**conditions):
        simulator = falling(0.004, **conditions)
        advance(simulator, 30, command(turn=0.01, kp=50.0, kd=10.0))
        return np.abs(simulator.sense().joint_velocities).max()

    assert fastest() < 0.1 and fastest(sampled=True) > 1


def test_the_controller_does_not_run_in_a_stall_or_a_missed_tick():
    class Clock:
        def __init__(self, *_):
            self.times, self.set_gait, self.set_velocity = [], print, print

        def step(self, sensors):
            self.times.append(sensors.time)

    def times(**conditions):
        return run(Scenario(seconds=3, conditions=Conditions(**conditions)), Clock).controller.times

    stalled = times(stall=0.3, stall_at=1.0)
    assert np.diff(stalled).max() == pytest.approx(0.304) and len(stalled) == 750 - 75
    assert len(times(missed_ticks=0.2)) == pytest.approx(600, abs=30)


def test_legs_hit_each_other_only_with_self_collision_and_that_is_no_footfall():
    robot = robot_named("biped")
    crossed = robot.stance.copy()
    for leg in robot.legs:
        crossed[leg.joint_indices[1]] = -0.3 * leg.side
    for collides in (False, True):
        conditions = Conditions(drop_height=10.0, self_collision=collides)
        simulator = make_simulator("mujoco", robot, None, conditions, actuation="position")
        assert simulator.data.ncon == 0
        truth = advance(simulator, 100, JointCommand(crossed, *[0 * crossed] * 4))
        assert (truth.feet[0, 1] > truth.feet[1, 1]) == collides
        assert not truth.contacts.any() and not truth.fallen


def test_a_servo_stalls_slews_and_may_report_nothing():
    servo = SERVOS["sts3215"]
    simulator = falling(actuation="position", servo="sts3215", joint_feedback=False)
    start = advance(simulator, 150, command(turn=-1.0)).joint_positions[KNEE]
    speed = (start - advance(simulator, 20, None).joint_positions[KNEE]) / 0.02
    no_load = (servo.stall_torque - servo.dry_friction) / (servo.damping + servo.viscous_friction)
    assert speed == pytest.approx(min(no_load, servo.slew), rel=0.15)
    assert simulator.sense().joint_positions is None
    with pytest.raises(InputError, match="set actuation to position"):
        falling(servo="mx64")


def test_the_work_is_the_integral_of_torque_times_speed():
    simulator, start = falling(), robot_named("quadruped").stance[KNEE]
    truth = advance(simulator, 100, command(effort=0.2))
    assert truth.work == pytest.approx(0.2 * (truth.joint_positions[KNEE] - start), rel=0.02)


def test_an_engine_refuses_what_it_would_leave_out():
    with pytest.raises(InputError, match="only MuJoCo simulates backlash"):
        make_simulator("kinematic", robot_named("quadruped"), None, Conditions.named("as_built"))


@pytest.fixture
def mjcf(tmp_path):
    """Writes the quadruped as a maker might, with a floor, a servo and a heavier trunk."""

    def write(change=lambda spec: None):
        spec, _ = urdf_spec(robot_named("quadruped"))
        spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=[1, 1, 1], pos=[0, 0, 0.2])
        spec.add_actuator(target=spec.joints[1].name, trntype=mujoco.mjtTrn.mjTRN_JOINT)
        max(spec.bodies, key=lambda body: body.mass).mass += 2.0
        spec.option.iterations = 1
        change(spec)
        spec.compile()
        (tmp_path / "robot.xml").write_text(spec.to_xml())
        return str(tmp_path / "robot.xml")

    return write


def test_a_maker_s_file_is_the_robot_while_the_controller_has_the_urdf(mjcf):
    result = run(Scenario(velocity=(0.5, 0, 0), seconds=2, conditions=Conditions(mjcf=mjcf())))
    assert result.final.mass == pytest.approx(result.robot.mass + 2, rel=1e-4)
    assert not result.fell and result.mean_velocity[0] == pytest.approx(0.5, rel=0.2)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda spec: setattr(spec.joints[-1], "name", "other"), "lacks the URDF's joint"),
        (lambda spec: setattr(spec.joints[-1], "axis", -spec.joints[-1].axis), "place or axis"),
        (lambda spec: spec.delete(spec.joints[0]), "free joint"),
    ],
)
def test_another_robot_s_file_is_refused(mjcf, change, words):
    with pytest.raises(InputError, match=words):
        falling(mjcf=mjcf(change))


def test_a_scene_of_any_name_may_include_the_robot(mjcf, tmp_path):
    mjcf()
    (tmp_path / "scene.MJCF").write_text('<mujoco><include file="robot.xml"/></mujoco>')
    simulator = falling(mjcf=str(tmp_path / "scene.MJCF"))
    assert simulator.truth().mass == pytest.approx(robot_named("quadruped").mass + 2, rel=1e-4)


def test_as_built_the_file_beside_the_urdf_is_simulated_unless_another_is_asked_for(mjcf, tmp_path):
    beside, urdf = mjcf(), tmp_path / "robot.urdf"
    found = [maker_model(asked, "as_built", urdf) for asked in ("", "none", "other.xml")]
    assert found == [beside, "", "other.xml"] and not maker_model("", "standard", urdf)


def test_a_file_that_is_absent_or_broken_is_named(tmp_path):
    with pytest.raises(InputError, match="there is no MJCF file"):
        falling(mjcf=str(tmp_path / "robot.xml"))
    (tmp_path / "robot.xml").write_text("<mujoco><worldbody>")
    with pytest.raises(InputError, match=r"cannot load .*robot\.xml"):
        falling(mjcf=str(tmp_path / "robot.xml"))
