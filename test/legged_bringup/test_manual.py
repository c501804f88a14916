"""The manual says what the code does."""

import json
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from legged_bench import api_page
from legged_bringup.commands.simulate import simulate
from legged_model import load_robot
from legged_setup.interpreter import python_module

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


@pytest.mark.parametrize(
    ("page", "printed"),
    [
        ("README.md", "["),
        ("docs/balance.md", "1 ["),
        ("docs/hardware.md", "True standing up standing_up"),
        ("docs/tutorial.md", "call reset first')\nactive stand\n0.2 m/s: 0 steps, fell: False"),
        ("docs/parts.md", "0.5 m/s"),
    ],
    ids=["readme", "balance", "hardware", "tutorial", "parts"],
)
def test_the_python_examples_run(page, printed, capsys):
    exec("".join(blocks(ROOT / page, "python")), {})
    assert printed in capsys.readouterr().out


def test_the_cost_of_transport_is_found_from_a_table(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    simulate("quadruped", velocity=(0.5, 0, 0), seconds=2, csv=Path("run.csv"), as_json=True)
    exec(blocks(ROOT / "docs/simulation.md", "python")[0], {})
    facts, cost = map(json.loads, capsys.readouterr().out.splitlines())
    assert cost == pytest.approx(facts["cost_of_transport"], rel=0.03)


def test_the_settings_files_load(tmp_path):
    for text in blocks(ROOT / "docs/your-robot.md", "yaml"):
        (tmp_path / "robot.yaml").write_text(text)
        assert -1 in load_robot(tmp_path / "robot.yaml").servo_direction


def test_the_api_page_is_current():
    assert api_page.page() == (ROOT / "docs/api.md").read_text(), "generate docs/api.md again"


@pytest.mark.ros
def test_the_reference_is_current():
    pytest.importorskip("rclpy", reason="needs ROS 2: use ./run pytest")
    command = [*python_module("legged_bringup.ros.reference")]
    page = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert page == (ROOT / "docs/reference.md").read_text(), "generate docs/reference.md again"


def run_the_commands(page, skip=0):
    """In order. `legged up` runs until its robot has stood for a while."""
    from legged_msgs.msg import BalanceState
    from support.graph import LEGGED, Probe

    lines = "".join(blocks(page, "sh")[skip:]).splitlines()
    commands = [shlex.split(line, comments=True) for line in lines]
    for words in (words[2:] for words in commands if words[:2] == ["./run", "legged"]):
        if words[0] != "up":
            subprocess.run([*LEGGED, *words], check=True)
            continue
        with Probe() as probe:
            states = probe.listen(BalanceState, "balance/state")
            graph = probe.start(*LEGGED, *words)
            probe.until(lambda: len(states) > 150)  # noqa: B023
            assert states[-1].mode == "active" and states[-1].capture_margin > 0
            assert graph.interrupt() == 0


@pytest.mark.readme
def test_the_commands_in_the_readme(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_the_commands(ROOT / "README.md")
    assert {path.name for path in tmp_path.iterdir()} == {"push.png", "walk", "walk.html"}


@pytest.mark.readme
def test_the_commands_in_the_tutorial(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    page = ROOT / "docs/tutorial.md"
    Path("pup.urdf.xacro").write_text(*blocks(page, "xml"))
    Path("pup.yaml").write_text(*blocks(page, "yaml"))
    run_the_commands(page, skip=1)  # the first is the README's too
    runs = re.findall(r"(stayed up|fell) \w+ \S+ s and took (\d+) steps", capfd.readouterr().out)
    crawl, trot, nudge, shove, unstabilized, *pups = runs
    assert nudge == ("stayed up", "0") and unstabilized[0] == "fell"
    for outcome, steps in (crawl, trot, shove, *pups):
        assert outcome == "stayed up" and int(steps) > 0
