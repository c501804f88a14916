"""A strip of pictures of a robot that gets up."""

from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.spatial import ConvexHull

from legged_balance.righting.solids import Solids, pose_at, solids_of
from legged_model.numerics.rotations import yaw_rotation
from legged_sim.results import Run

ROWS, COLUMNS = 3, 6
AZIMUTH, ELEVATION = 1.0, 0.25  # rad: of the eye, from straight beside the robot's start


def plot_get_up(run: Run, path: Path) -> None:
    """From the start until it stands, or the run ends. The file's suffix chooses the format."""
    robot, truth, solids = run.robot, run.truth, solids_of(run.robot)
    figure = Figure(figsize=(12, 6.3), layout="constrained")
    outcome = "did not get up" if run.got_up_at is None else f"stood at {run.got_up_at:.1f} s"
    figure.suptitle(f"{robot.name} {outcome}", parse_math=False)
    last = np.searchsorted(truth.time, run.got_up_at or truth.time[-1])
    samples = np.linspace(0, min(last, len(truth.time) - 1), ROWS * COLUMNS).astype(int)
    size = 1.2 * np.linalg.norm(pose_at(solids, robot.stance).corners, axis=1).max()
    for axes, sample in zip(figure.subplots(ROWS, COLUMNS).flat, samples, strict=True):
        _draw(axes, run, solids, sample)
        axes.set(xlim=(-size, size), ylim=(-0.3 * size, 1.5 * size), aspect="equal")
        axes.set_title(f"{truth.time[sample]:.1f} s", fontsize="medium")
        axes.set_axis_off()
    figure.savefig(path, dpi=100)


def _draw(axes: Axes, run: Run, solids: Solids, sample: int) -> None:
    """Each solid's outline and its shadow, from the farthest to the nearest."""
    truth, eye = run.truth, np.array([0, -np.cos(ELEVATION), np.sin(ELEVATION)])
    corners = pose_at(solids, truth.joint_positions[sample]).corners
    corners = corners @ (yaw_rotation(-AZIMUTH) @ truth.body_rotation[sample]).T
    corners[:, 2] -= corners[:, 2].min()
    screen = np.array([(1, 0, 0), np.cross(eye, (1, 0, 0))]).T
    leg_of = {1 + joint: n for n, leg in enumerate(run.robot.legs) for joint in leg.joint_indices}
    for hull, start in zip(np.split(corners, solids.starts[1:-1]), solids.starts):
        leg = leg_of.get(solids.owners[start])
        colour = "lightgray" if leg is None else colormaps["tab10"](leg)
        nearness = 10 + (hull @ eye).mean() / run.robot.leg_length
        for points, style in (
            (hull * (1, 1, 0) @ screen, {"color": "#ececec", "zorder": 0}),
            (hull @ screen, {"fc": colour, "ec": "black", "lw": 0.4, "zorder": nearness}),
        ):
            if len(points) > 2:
                axes.fill(*points[ConvexHull(points, qhull_options="QJ").vertices].T, **style)
