"""Prints docs/api.md. It reads the source as text, so every version of Python gives one page."""

import ast
import importlib.util
import re
from collections.abc import Iterator
from pathlib import Path

INTRODUCTION = """# Python API

These are the public names. [The tutorial](tutorial.md) shows them in use, and
[Replacing a part](parts.md) explains `legged_balance.parts`. Units are SI. `Array`, `Vector2`,
`Vector3`, `Rotation`, `Flags` and `Indices` are NumPy arrays, and `pin` is Pinocchio.
A `Controller` has its `GaitGenerator` as `generator`, and its newest `GaitPlan` as `plan`.
`python -m legged_bench.api_page > docs/api.md` makes this page from the docstrings."""
# A module gives the names that follow it here, or else its `__all__`.
PUBLIC = """legged_model; legged_model.terrain; legged_model.random_robots random_robot;
legged_balance; legged_balance.parts; legged_balance.settings BalanceSettings;
legged_balance.pendulum PendulumWalker PendulumSettings PendulumState;
legged_gait; legged_gait.generator GaitGenerator; legged_gait.plan GaitPlan;
legged_gait.settings GaitSettings; legged_sim;
legged_sim.scenario Scenario Command Push run true_state;
legged_sim.results Run; legged_model.effort Effort;
legged_model.parameters Settings parameter; legged_ros.node RobotNode;
legged_bringup.graph NodeSpec"""


def _definition(module: str, name: str) -> tuple[ast.stmt, list[str]]:
    """The statement that defines `name`, found through imports, and the lines of its file."""
    spec = importlib.util.find_spec(module.partition(".")[0])
    assert spec and spec.origin, module
    path = Path(spec.origin).parents[1].joinpath(*module.split("."))
    text = (path / "__init__.py" if path.is_dir() else path.with_suffix(".py")).read_text("utf-8")
    lines = text.splitlines()
    body = ast.parse(text).body
    for node in (
        *body,
        *(each for block in body if isinstance(block, ast.If) for each in block.body),
    ):
        if isinstance(node, ast.ImportFrom) and name in [each.name for each in node.names]:
            return _definition(str(node.module), name)
        if re.match(rf"(class |def )?{name}\b", lines[node.lineno - 1]):
            return node, lines
    raise LookupError(f"{module} has no {name}")


def _comment(node: ast.stmt, lines: list[str]) -> str:
    return lines[(node.end_lineno or node.lineno) - 1].partition("  # ")[2]


def _row(field: ast.AnnAssign, lines: list[str]) -> str:
    default, meaning = ast.unparse(field.value) if field.value else "", _comment(field, lines)
    if isinstance(call := field.value, ast.Call) and default.startswith("parameter("):
        default, meaning = ast.unparse(call.args[0]), ast.literal_eval(call.args[1])
    default = re.sub(r"field\(default_factory=(\w+)\)", r"\1()", default)
    default = re.sub(r"field\(default_factory=lambda ?: (.*)\)", r"\1", default)
    code = (ast.unparse(field.target), ast.unparse(field.annotation), default)
    cells = [*(text and f"`{text}`" for text in code), meaning]
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def _paragraphs(node: ast.stmt, lines: list[str], owner: str = "") -> Iterator[str]:
    if isinstance(node, ast.FunctionDef):
        arguments = re.sub(r"^(self|cls)(, )?", "", ast.unparse(node.args))
        is_property = any("property" in ast.unparse(each) for each in node.decorator_list)
        name = re.sub(r"\.__init__$", "", owner + node.name)
        result = ast.unparse(node.returns or ast.Constant(None))
        call = f": {result}" if is_property else f"({arguments}) -> {result}"
        yield f"**`{name}{call.removesuffix(' -> None')}`**"
        yield ast.get_docstring(node) or ""
    elif isinstance(node, ast.ClassDef):
        yield ast.get_docstring(node) or ""
        if rows := [_row(each, lines) for each in node.body if isinstance(each, ast.AnnAssign)]:
            yield "\n".join(["| Field | Type | Default | Meaning |", "|---|---|---|---|", *rows])
        for each in node.body:
            if isinstance(each, ast.FunctionDef) and re.match("[a-z]|__(init|call)", each.name):
                yield from _paragraphs(each, lines, f"{node.name}.")
    else:
        yield f"`{ast.unparse(node)}`" + (f": {note}." if (note := _comment(node, lines)) else "")


def page() -> str:
    """The whole page, as Markdown."""
    public = [entry.split() for entry in PUBLIC.split(";")]
    parts = [INTRODUCTION, "\n".join(f"- [`{m}`](#{m.replace('.', '')})" for m, *_ in public)]
    for module, *names in public:
        parts.append(f"## `{module}`")
        for name in names or re.findall(r"'(\w+)'", ast.unparse(_definition(module, "__all__")[0])):
            parts += [f"### `{name}`", *_paragraphs(*_definition(module, name))]
    return "\n\n".join(filter(None, parts)) + "\n"


if __name__ == "__main__":
    print(page(), end="")
