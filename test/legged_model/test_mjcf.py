"""MJCF as a description, judged by MuJoCo's own reading of the same file."""

import shutil
import subprocess

import mujoco
import numpy as np
import pinocchio as pin
import pytest
import trimesh
from model_samples import posed, written

from legged_model import InputError, load_robot
from legged_sim import Conditions, make_simulator
from support.edited import walks

LEGS = {"fl": (0.2, 0.1), "fr": (0.2, -0.1), "rl": (-0.2, 0.1), "rr": (-0.2, -0.1)}
LEG = """
<body name="{n}_thigh" pos="{x} {y} 0">
  <joint name="{n}_roll" axis="1 0 0" range="-40 40"/>
  <joint name="{n}_pitch" range="-60 150"/>
  <geom type="capsule" fromto="0 0 0 0 0 -0.2" size="0.02" mass="0.6"/>
  <body name="{n}_shin" pos="0 0 -0.25" euler="0 -20 0">
    <joint name="{n}_knee" pos="-0.0171 0 0.047" ref="-20" range="-150 -10" armature="0.02"/>
    <geom type="capsule" fromto="0 0 0.04 0 0 -0.15" size="0.015" mass="0.2"/>
  </body>
</body>"""
MOTORS = """
<motor joint="{n}_roll" gear="10" ctrlrange="-2 2"/>
<position joint="{n}_pitch" kp="50" ctrlrange="-1 1" forcerange="-25 25"/>
<motor joint="{n}_knee" gear="-6" ctrlrange="-9 9" forcerange="-5 5"/>"""
HOME = [0, 0.8, -1.4] * 4


def dog(trunk="", more="", home=HOME, motors=""):
    legs = "".join(LEG.format(n=n, x=x, y=y) for n, (x, y) in LEGS.items())
    key = home and f'<key name="home" qpos="0 0 0.3 1 0 0 0 {" ".join(map(str, home))}"/>'
    return f"""<mujoco model="dog">
      <default><joint axis="0 1 0" armature="0.01" damping="0.05" frictionloss="0.02"/></default>
      <worldbody>
        <geom name="floor" type="plane" size="1 1 1"/>
        <body name="trunk" pos="0 0 0.4"><freejoint/>
          <geom type="box" size="0.22 0.08 0.04" mass="6"/>
          <site name="unit" pos="0.05 0 0.02" euler="0 0 90"/>{legs}{trunk}
        </body>
      </worldbody>
      <actuator>{"".join(MOTORS.format(n=n) for n in LEGS)}{motors}</actuator>
      <sensor><gyro site="unit"/></sensor><keyframe>{key or ""}</keyframe>{more}
    </mujoco>"""


def load(folder, text):
    return load_robot(written(folder, text, "dog.xml"))


@pytest.fixture(scope="module")
def robot(tmp_path_factory):
    return load(tmp_path_factory.mktemp("mjcf"), dog())


@pytest.mark.parametrize("as_written", [False, True])
def test_a_joints_spring_is_read_and_simulated(tmp_path, as_written):
    text = dog().replace('armature="0.02"', 'armature="0.02" stiffness="12" springref="-70"')
    robot, theirs = load(tmp_path, text), mujoco.MjModel.from_xml_string(text)
    knees = [name.endswith("knee") for name in robot.joint_names]
    assert robot.springs.stiffness == pytest.approx(12 * np.array(knees))
    assert robot.springs.reference[knees] == pytest.approx(np.radians(-70))
    ours = make_simulator("mujoco", robot, None, Conditions(as_written=as_written)).model
    for field in ("stiffness", "qpos_spring"):
        wanted = getattr(theirs.joint("fl_knee"), field)
        assert getattr(ours.joint("fl_knee"), field) == pytest.approx(wanted)
    assert walks(robot, as_written=as_written)


def test_settings_take_a_spring_out_of_the_makers_model_too(tmp_path):
    maker, settings = tmp_path / "dog.xml", tmp_path / "dog.yaml"
    maker.write_text(dog().replace('armature="0.02"', 'armature="0.02" stiffness="12"'))
    settings.write_text(
        "version: 1\ndescription: dog.xml\njoints: {fl_knee: {spring_stiffness: 0}}"
    )
    conditions = Conditions(mjcf=str(maker))
    ours = make_simulator("mujoco", load_robot(settings), None, conditions).model
    assert [ours.joint(name).stiffness[0] for name in ("fl_knee", "fr_knee")] == [0, 12]


def test_a_tendons_spring_is_named_as_left_out(tmp_path):
    tendon = '<fixed name="strap" stiffness="5"><joint joint="fl_knee" coef="1"/></fixed>'
    robot = load(tmp_path, dog(more=f"<tendon>{tendon}</tendon>"))
    assert robot.springs is None and any("strap" in each for each in robot.warnings)


def test_limits_gears_rotors_imu_and_key_frame_are_the_files(robot):
    assert robot.joint_names[:3] == ("fl_roll", "fl_pitch", "fl_knee") and len(robot.legs) == 4
    assert robot.limits.effort[:3] == pytest.approx((20, 25, 30))
    assert robot.limits.lower[:3] == pytest.approx(np.radians((-40, -60, -150)))
    assert robot.model.armature[6:9] == pytest.approx((0.01, 0.01, 0.02))
    assert (robot.model.damping[6], robot.model.friction[6]) == (0.05, 0.02)
    assert robot.stance == pytest.approx(HOME) and robot.legs[0].radius == 0.015
    imu = robot.T_body_base.actInv(robot.T_body_imu)
    assert robot.imu_link == "unit" and imu.translation == pytest.approx((0.05, 0, 0.02))
    assert imu.rotation[:, 0] == pytest.approx((0, 1, 0), abs=1e-9)


def test_bodies_and_inertias_agree_with_mujocos_in_any_pose(robot):
    model = mujoco.MjModel.from_xml_string(dog())
    data, q = mujoco.MjData(model), np.random.default_rng(0).uniform(-1, 1, 12)
    data.qpos = np.r_[0, 0, 0, 1, 0, 0, 0, q]
    mujoco.mj_forward(model, data)
    ours = posed(robot, q)
    for body in map(data.body, range(1, model.nbody)):
        pose = robot.T_body_base.actInv(ours.oMf[robot.model.getFrameId(body.name, pin.BODY)])
        np.testing.assert_allclose(pose.translation, body.xpos, atol=1e-9)
        np.testing.assert_allclose(pose.rotation.ravel(), body.xmat, atol=1e-9)
    theirs = np.zeros(model.nv)
    mujoco.mj_mulM(model, data, theirs, np.r_[np.zeros(6), q])
    inertia = pin.crba(robot.model, ours, np.r_[0, 0, 0, 0, 0, 0, 1, q])[6:, 6:]
    np.testing.assert_allclose(inertia @ q, theirs[6:], atol=1e-9)


@pytest.mark.parametrize("as_written", [False, True])
def test_it_walks_as_a_urdf_and_as_the_file_itself(robot, as_written):
    assert walks(robot, seconds=3, as_written=as_written)


@pytest.mark.skipif(not shutil.which("check_urdf"), reason="needs liburdfdom-tools")
def test_ros_accepts_the_urdf_that_is_made(robot, tmp_path):
    checked = subprocess.run(["check_urdf", written(tmp_path, robot.published_urdf)], stdout=-1)
    assert checked.returncode == 0 and len(robot.visuals) == 1 + 8 * 3


def test_a_key_frame_with_no_room_to_step_gives_way(tmp_path):
    robot = load(tmp_path, dog(home=[0, 0.1, -0.2] * 4))
    assert "key frame" in " ".join(robot.warnings) and abs(robot.stance[2]) > 1


def test_meshes_keep_their_place_and_an_absent_picture_does_no_harm(tmp_path):
    trimesh.creation.box((100, 200, 40)).apply_translation((300, 0, 0)).export(tmp_path / "a.stl")
    assets = '<asset><mesh file="a.stl" scale=".001 .001 .001"/><mesh file="gone.obj"/></asset>'
    head = '<body name="head"><geom type="mesh" mesh="a" euler="0 0 90" mass="{}"/></body>'
    gone = '<geom type="mesh" mesh="gone" contype="0" conaffinity="0" density="0"/>'
    for mass in (0, 0.1):  # MuJoCo reads a mesh only for its mass
        robot = load(tmp_path, dog(head.format(mass) + gone, assets))
        (shape,) = [each for each in robot.shapes if each.link == "head"]
        corners = np.array([shape.T_link_shape.act(vertex) for vertex in shape.vertices])
        assert corners.max(axis=0) == pytest.approx((0.1, 0.35, 0.02), abs=1e-6)
        assert robot.mass == pytest.approx(9.2 + mass)


def test_a_gear_wheel_drives_its_output_and_a_passive_joint_is_rigid(tmp_path):
    part = '<body pos="{} 0 0.1"><joint name="{}"/><geom size="0.02" mass="{}"/></body>'
    parts = (
        part.format(0, "neck", 0.5)
        + part.format(0.1, "wheel", 0.01)
        + part.format(-0.1, "tail", 0.1)
    )
    gears = '<equality><joint joint1="neck" joint2="wheel" polycoef="0 -0.5 0 0 0"/></equality>'
    robot = load(tmp_path, dog(parts, gears, None, '<motor joint="wheel" ctrlrange="-3 3"/>'))
    assert robot.joint_names[12:] == ("neck",) and "wheel, tail" in robot.warnings[0]
    assert (robot.limits.effort[12], robot.model.armature[-1]) == pytest.approx((6, 0.05))


def test_a_model_that_collides_only_in_pairs_has_feet(tmp_path):
    text = dog().replace("<default>", '<default><geom contype="0" conaffinity="0" group="3"/>')
    assert load(tmp_path, text).legs[0].radius == 0.015


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            dog(
                more='<equality><connect body1="fl_shin" body2="trunk" anchor="0 0 0"/></equality>'
            ),
            "closed loop",
        ),
        (dog(more='<option gravity="0 0 -981"/>'), "metres"),
        (dog('<geom type="mesh" mesh="a"/>', '<asset><mesh file="a.stl"/></asset>'), "no mesh"),
        (dog('<geom type="egg"/>'), "MuJoCo cannot load.*egg"),
        ("<mujoco/>", "no joints"),
    ],
    ids=["loop", "units", "mesh", "broken", "empty"],
)
def test_what_cannot_walk_is_refused_with_its_cause(text, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        load(tmp_path, text)


def test_a_bolted_root_is_set_free_and_made_up_names_do_not_clash(tmp_path):
    parts = '<body name="body_1"/><body/>'
    robot = load(tmp_path, dog(parts, home=None).replace("<freejoint/>", ""))
    assert walks(robot, seconds=3, as_written=True)


def test_backlash_needs_no_rotor_inertia_in_the_file(tmp_path):
    robot = load(tmp_path, dog().replace('armature="0.01"', "").replace('armature="0.02"', ""))
    assert walks(robot, seconds=3, as_written=True, backlash=0.004)


def test_a_strong_motor_on_a_heavy_rotor_is_no_placeholder(tmp_path):
    text = dog().replace('gear="10"', 'gear="500"').replace('armature="0.01"', 'armature="2"')
    assert load(tmp_path, text).limits.effort[0] == 1000
