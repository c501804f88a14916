"""Programs written against release 0.1.0 keep working. It wrote `data/`, which is never edited."""

import importlib.util
import inspect
import pkgutil
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def lines(name):
    return (Path(__file__).parent / "data" / name).read_text().splitlines()


@pytest.mark.parametrize(
    "module", sorted({line.split(":")[0] for line in lines("python_names.txt")})
)
def test_python_names_take_the_same_calls(module):
    """A line is `module:name(required, optional=, *keyword=)`."""
    if ".ros." in module:
        pytest.importorskip("rclpy", reason="needs ROS 2: use ./run pytest")
    for line in (line for line in lines("python_names.txt") if line.startswith(f"{module}:")):
        name, called, arguments = line.rstrip(")").partition("(")
        found = pkgutil.resolve_name(name)
        if not called:
            continue
        old = arguments.split(", ") if arguments else []
        variadic = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
        now = {
            each.name: each
            for each in inspect.signature(found).parameters.values()
            if each.name != "self" and each.kind not in variadic
        }
        positional = [each.rstrip("=") for each in old if not each.startswith("*")]
        by_position = [key for key, each in now.items() if each.kind != each.KEYWORD_ONLY]
        assert by_position[: len(positional)] == positional, line
        assert {each.strip("*=") for each in old} <= set(now), line
        required = {key for key, each in now.items() if each.default is each.empty}
        assert required <= {each.lstrip("*") for each in old}, line


def test_commands_arguments_topics_and_parameters_are_still_there():
    """Another test holds the reference equal to the code."""
    now, heading = set(), ""
    for line in (ROOT / "docs/reference.md").read_text().splitlines():
        if line.startswith("#"):
            heading = line.lstrip("# ")
        elif line.startswith("| `"):
            name, kind = (cell.strip() for cell in line.split("|")[1:3])
            now |= {f"{heading}: {name}", f"{heading}: {name} {kind}"}
    assert set(lines("reference_names.txt")) - now == set()


@pytest.mark.parametrize("line", lines("message_fields.txt"), ids=lambda line: line.split(":")[0])
def test_a_message_has_the_same_fields_and_so_the_same_type_hash(line):
    name, fields = line.split(": ")
    text = re.sub("#.*", "", (ROOT / "legged_msgs" / name).read_text())
    assert "; ".join(" ".join(row.split()) for row in text.splitlines() if row.strip()) == fields


@pytest.mark.parametrize(
    "module",
    ["legged_sim.bench.pictures", "legged_bringup.cockpit_film", "legged_bringup.ros.reference"],
)
def test_modules_that_the_manual_ran_are_still_there(module):
    assert importlib.util.find_spec(module)
