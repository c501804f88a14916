import json

import pytest
from PIL import Image
from typer.testing import CliRunner

from legged_bringup.cli import make_app
from legged_model.errors import InputError


def simulate(line, *more):
    arguments = ["simulate", *line.split(), *map(str, more)]
    return CliRunner().invoke(make_app(arguments), arguments, catch_exceptions=False).stdout


def test_json_has_the_contracts_keys_and_the_plot_is_drawn(tmp_path):
    plot = tmp_path / "run.png"
    line = "quadruped --gait trot --velocity 0.5 0 0 --seconds 2 --push 0.3 0 -0.2 --json --plot"
    result = json.loads(simulate(line, plot))
    assert (result["fell"], result["reached_goal"], result["grades"]) == (False, False, ["FLAT"])
    assert result["mean_velocity"] == pytest.approx([0.5, 0, 0], abs=0.1)
    assert result["position"][0] > 0.6 and result["steps"] >= 12
    with Image.open(plot) as image:
        assert len(image.getcolors(1 << 24)) > 100


def test_with_no_velocity_and_no_goal_it_heads_for_the_exit(tmp_path):
    (tmp_path / "room.yaml").write_text("exit: [1, 0.5]")
    text = simulate("spider --sim kinematic --terrain", tmp_path / "room.yaml")
    assert "reached (1.00, 0.50)" in text


def test_a_fall_names_a_spring_that_is_too_strong_and_says_that_it_is_in_the_figures():
    text = simulate("quadruped --seconds 2 --set robot.joints.front_left_knee.spring_stiffness=200")
    assert "spring of front_left_knee is too strong" in text and "--friction" not in text
    assert "The figures include the fall" in text


def test_a_spring_that_is_too_strong_hides_no_push():
    spring = "--set robot.joints.front_left_knee.spring_stiffness=200"
    text = simulate(f"quadruped --seconds 2 --push 0.05 0 6 {spring}")
    assert "is too strong" in text and "push of 6 m/s" in text


def test_the_stabilizer_is_what_survives_a_push():
    line = "biped --seconds 2.5 --push 0.2 0.7 0 --json"
    assert not json.loads(simulate(line))["fell"]
    assert json.loads(simulate(line, "--no-stabilizer"))["fell"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--sim bullet", "valid: mujoco, kinematic"),
        ("--gait moonwalk", "valid: auto"),
        ("--terrain moon", "valid: flat, slope"),
        ("--terrain absent.yaml", "no file"),
        ("--actuation none", "valid: impedance"),
        ("--seconds nan", "seconds"),
        ("--velocity inf 0 0", "finite"),
        ("--velocity 1 0 0 --goal 1 0", "not both"),
        ("--push 99 1 0", "outside a run"),
        ("--sim kinematic --push 0 1 0", "needs physics"),
        ("--set stall=0.3 --seconds 3", "outside a run"),
        ("--sim kinematic --set stall=0.3", "needs physics"),
        ("--friction -1", "friction must be from"),
        ("--slope 10 --terrain maze", "flat ground"),
        ("--tick 0.0025", "milliseconds"),
        ("--mapper lidar", "exact, elevation, none"),
        ("--mapper elevation --blind", "not both"),
        ("--mapper elevation --sim gazebo --world any.sdf", "not a world file"),
        ("--drift -1", "drift must be from"),
        ("--set wings=2", "valid: friction"),
        ("--set payload=heavy", "payload takes"),
        ("--plot run.doc", "valid: .png"),
        ("--plot absent/run.png", "folder"),
    ],
)
def test_bad_input_names_its_cause(options, words):
    with pytest.raises(InputError, match=words):
        simulate(f"quadruped {options}")


def test_named_conditions_and_a_servo_are_simulated():
    line = "quadruped --velocity 0.5 0 0.5 --seconds 1.5 --json"
    clean, flawed = (json.loads(simulate(line, *c)) for c in ((), ("--conditions", "as_built")))
    costs = {clean["cost_of_transport"], flawed["cost_of_transport"]}
    assert len(costs) == 2 and all(0.1 < cost < 2 for cost in costs)
    assert flawed["heading"] == pytest.approx(0.7, abs=0.15)
    assert json.loads(simulate(line, "--servo", "xl330"))["fell"]  # far too weak


def test_a_robot_is_watched_as_it_gets_up(tmp_path):
    plot = tmp_path / "up.png"
    result = json.loads(simulate("quadruped --get-up belly --seconds 6 --json --plot", plot))
    assert 1 < result["got_up_at"] < 6 and (result["fell"], result["cause"]) == (False, None)
    with Image.open(plot) as image:
        assert len(image.getcolors(1 << 24)) > 100
    assert "The run ended first" in simulate("quadruped --get-up back --seconds 1")
    with pytest.raises(InputError, match="belly"):
        simulate("quadruped --get-up head")
    with pytest.raises(InputError, match="only MuJoCo"):
        simulate("quadruped --get-up back --sim kinematic")
