"""The manual says what the code does."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest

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


@pytest.mark.parametrize("page", ["README.md", "docs/balance.md"])
def test_the_python_examples_run(page, capsys):
    for code in blocks(ROOT / page, "python"):
        exec(code, {})
    assert capsys.readouterr().out


@pytest.mark.ros
def test_the_reference_is_current():
    pytest.importorskip("rclpy", reason="needs ROS 2: use ./run pytest")
    command = [*python_module("legged_bringup.ros.reference")]
    page = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert page == (ROOT / "docs/reference.md").read_text(), "generate docs/reference.md again"


@pytest.mark.readme
def test_the_commands_in_the_readme(tmp_path, monkeypatch):
    """In order, in an empty folder. `legged up` runs until its robot has stood for a while."""
    from legged_msgs.msg import BalanceState
    from support.graph import LEGGED, Probe

    monkeypatch.chdir(tmp_path)
    lines = "".join(blocks(ROOT / "README.md", "sh")).splitlines()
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
    assert {path.name for path in tmp_path.iterdir()} == {"push.png", "walk", "walk.html"}
