"""Files as people save them, and files that must be refused."""

from xml.etree.ElementTree import fromstring

import numpy as np
import pytest
import trimesh
from model_samples import homes, loaded, tree_of, written

from legged_model import InputError, load_robot
from legged_model.description.files import MAX_FILE_BYTES
from legged_model.description.urdf import MAX_LINKS

XACRO = 'xmlns:xacro="http://www.ros.org/wiki/xacro"'


@pytest.mark.parametrize(
    ("declared", "encoding", "name"),
    [
        ("UTF-8", "utf-8-sig", "脚"),
        ("UTF-16", "utf-16", "脚"),
        ("ISO-8859-1", "latin-1", "pïed"),
        ("Shift_JIS", "shift_jis", "脚"),
    ],
)
@pytest.mark.parametrize("file", ["robot.urdf", "robot.xacro"])
def test_encodings_and_crlf_read_like_a_clean_file(declared, encoding, name, file, tmp_path):
    text = loaded("quadruped").urdf.replace("_foot", f"_{name}").replace("\n", "\r\n")
    text = text.replace('version="1.0"?>', f'version="1.0" encoding="{declared}"?>')
    (tmp_path / file).write_bytes(text.encode(encoding))
    robot = load_robot(tmp_path / file)
    assert robot.legs[0].foot == f"front_left_{name}"
    np.testing.assert_array_equal(robot.stance, loaded("quadruped").stance)
    assert fromstring(robot.urdf.encode()).find(f"link[@name='front_left_{name}']") is not None


def test_xacro_arguments_and_find_need_no_ros(tmp_path):
    body = loaded("quadruped").urdf.replace('value="7.2"', 'value="$(arg trunk_mass)"')
    written(tmp_path, body, "src/parts/body.xacro")
    top = written(
        tmp_path,
        f'<robot name="top" {XACRO}><xacro:arg name="trunk_mass" default="7.2"/>'
        '<xacro:include filename="$(find parts)/body.xacro"/></robot>',
        "src/top/urdf/top.urdf.xacro",
    )
    assert load_robot(top).mass == pytest.approx(12)
    assert load_robot(top, xacro_args={"trunk_mass": "9.2"}).mass == pytest.approx(14)
    with pytest.raises(InputError, match=r"trunk_mas'.*valid: trunk_mass"):
        load_robot(top, xacro_args={"trunk_mas": "9.2"})


@pytest.mark.parametrize("suffix", ["stl", "obj"])
@pytest.mark.parametrize("folder", ["src/feet", "install/share/feet"])
def test_mesh_foot_is_found_through_its_package(suffix, folder, tmp_path, monkeypatch):
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path / "install"))
    (tmp_path / folder).mkdir(parents=True)
    trimesh.creation.icosphere(3, radius=22).export(tmp_path / folder / f"ball.{suffix}")
    mesh = f'<mesh filename="package://feet/ball.{suffix}" scale="0.001 0.001 0.001"/>'
    text = loaded("quadruped").urdf.replace('<sphere radius="0.022"/>', mesh)
    robot = load_robot(written(tmp_path, text, "src/dog/urdf/dog.urdf"))
    assert robot.warnings == ()
    assert robot.legs[0].radius == pytest.approx(0.022, abs=0.002)
    np.testing.assert_allclose(homes(robot), homes(loaded("quadruped")), atol=0.002)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not well-formed XML"),
        ('<robot name="r">\n<link name="a"></robot>', "line 2"),
        ("<sdf/>", "not a URDF"),
        ("<robot/>", "no <link>"),
        ('<robot><link name="a"/></robot>', "no legs"),
        ('<robot><link name="a"/><link name="b"/></robot>', "not joined"),
        ('<robot><link name="a"/><link name="a"/></robot>', "2 links are named 'a'"),
        ('<!DOCTYPE r [<!ENTITY a "b">]><robot/>', "entity"),
        ("<a>" * 200, "limit of 100"),
        (f'<robot {XACRO}><xacro:include filename="$(find absent)/a"/></robot>', "'absent'"),
        (f'<robot {XACRO}><xacro:include filename="gone.xacro"/></robot>', "gone.xacro"),
        (
            f'<robot {XACRO}><xacro:macro name="m"><xacro:m/></xacro:macro><xacro:m/></robot>',
            "xacro",
        ),
        pytest.param(" " * (MAX_FILE_BYTES + 1), "size limit", id="size"),
        pytest.param(
            f"<robot>{'<link/>' * (MAX_LINKS + 1)}</robot>", f"limit of {MAX_LINKS}", id="links"
        ),
    ],
)
def test_broken_file_is_refused_with_its_cause(text, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        load_robot(written(tmp_path, text))


@pytest.mark.parametrize(
    ("place", "key", "value", "cause"),
    [
        ("child", "link", "rear_left_shin", "closed loop"),
        ("parent", "link", "front_left_foot", "closed loop"),
        ("parent", "link", "thigh", "'thigh', which is undefined"),
        ("origin", "xyz", "0 0 -0,22", "3 finite numbers"),
        ("origin", "xyz", "0 0 nan", "3 finite numbers"),
        ("axis", "xyz", "0 0 0", "zero length"),
        (".", "type", "hinge", "valid: revolute"),
        (".", "type", "prismatic", "prismatic"),
    ],
)
def test_broken_joint_is_refused_with_its_cause(place, key, value, cause, tmp_path):
    tree = tree_of("quadruped")
    tree.find("joint[@name='front_left_knee']").find(place).set(key, value)
    with pytest.raises(InputError, match=cause):
        load_robot(written(tmp_path, tree))


def test_wheeled_robot_is_refused(tmp_path):
    wheels = "".join(
        f'<link name="w{y}"><collision><geometry><cylinder radius="0.1" length="0.02"/></geometry>'
        f'</collision></link><joint name="j{y}" type="continuous"><parent link="base"/>'
        f'<child link="w{y}"/><origin xyz="0 {y} 0" rpy="1.57 0 0"/><axis xyz="0 0 1"/></joint>'
        for y in (-1, 1)
    )
    with pytest.raises(InputError, match="wheeled"):
        load_robot(written(tmp_path, f'<robot name="cart"><link name="base"/>{wheels}</robot>'))
