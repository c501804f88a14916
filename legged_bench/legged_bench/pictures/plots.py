"""The benchmark's plots."""

import math
from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from legged_bench.figures import Result


def speed_against_command(results: Sequence[Result], path: Path) -> None:
    """A line for each robot, from the first seed of its speed ladder."""
    figure = Figure(figsize=(6.4, 4.4), layout="constrained")
    axes = figure.subplots()
    axes.fill_between([0, 2], [0, 1.6], [0, 2.4], color="0.92", label="within 20%")
    for result in (result for result in results if result.figures):
        shares = {float(k[3:]): v for k, v in result.figures[0].items() if k.startswith("at ")}
        commands = [math.sqrt(froude) for froude in shares]
        speeds = [speed * share for speed, share in zip(commands, shares.values(), strict=True)]
        axes.plot(commands, speeds, ".-", label=result.case.label)
    axes.set(xlabel="speed asked for, in √(g L)", ylabel="speed reached, in √(g L); zero is a fall")
    axes.legend(frameon=False, ncols=2, fontsize="small")
    figure.savefig(path, dpi=100)


def pushes_survived(results: Sequence[Result], path: Path) -> None:
    """A polar plot for each robot of the largest push survived from each direction."""
    outlines: dict[str, list[tuple[float, float]]] = {}
    for result in results:
        for name, value in (result.figures[0] if result.figures else {}).items():
            if name.startswith("largest at "):
                angle = math.radians(float(name.removeprefix("largest at ")))
                outlines.setdefault(result.case.label, []).append((angle, value))
    figure = Figure(figsize=(7.6, 3.9), layout="constrained")
    for index, (robot, outline) in enumerate(outlines.items()):
        axes = figure.add_subplot(1, len(outlines), index + 1, polar=True, theta_offset=math.pi / 2)
        angles, sizes = zip(*outline, outline[0], strict=True)
        axes.fill(angles, sizes, alpha=0.25)
        axes.plot(angles, sizes, ".-")
        axes.set_xticks([i * math.pi / 2 for i in range(4)], ["forward", "left", "back", "right"])
        axes.set(title=f"{robot}, in √(g L)", ylim=(0, 1.1 * max(sizes)))
    figure.savefig(path, dpi=100)


def _curve(result: Result, prefix: str) -> tuple[list[float], list[float]]:
    """The first seed's figures whose names are `prefix` and a number: the numbers, and they."""
    named = {k: v for k, v in result.figures[0].items() if k.startswith(prefix)}
    return [float(name.removeprefix(prefix)) for name in named], list(named.values())


def cost_against_speed(results: Sequence[Result], path: Path) -> None:
    """A row for each robot: its work alone, and with the heat. A line for each gait."""
    results = [result for result in results if result.figures]
    figure = Figure(figsize=(8, 2.9 * len(results)), layout="constrained")
    for result, row in zip(results, figure.subplots(len(results), 2, squeeze=False), strict=True):
        for axes, kind in zip(row, ("work", "work and heat"), strict=True):
            for changes in ((0.45, 0.55), (1.0, 1.5)):
                axes.axvspan(*changes, color="0.92")
            for gait in ("walk", "trot", "gallop"):
                axes.plot(*_curve(result, f"{kind}/{gait}/"), ".-", label=gait)
            axes.set(title=f"{result.case.label}: {kind}", xlabel="Froude number", ylim=(0, None))
        row[0].set_ylabel("cost of transport")
    figure.axes[0].legend(frameon=False)
    figure.savefig(path, dpi=100)


def cost_against_slope(results: Sequence[Result], path: Path) -> None:
    """A line for each robot, over the work of lifting or lowering the weight."""
    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    for result in results:
        axes.plot(*_curve(result, "slope/"), ".-", label=result.case.label)
    slopes = _curve(results[0], "slope/")[0]
    lifting = [abs(math.sin(math.radians(slope))) for slope in slopes]
    axes.plot(slopes, lifting, "--", color="0.5", label="lifting or lowering alone")
    axes.set(xlabel="slope, in degrees uphill", ylabel="cost of transport", ylim=(0, None))
    axes.legend(frameon=False, ncols=2, fontsize="small", loc="upper left")
    figure.savefig(path, dpi=100)
