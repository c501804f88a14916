"""A picture of the stance, or of any pose, from the side, the front and above."""

from typing import Any

import numpy as np
import pinocchio as pin
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from scipy.spatial import ConvexHull

from legged_model.arrays import Array
from legged_model.description.outline import outline
from legged_model.kinematics.forward import foot_centres, link_pose, posed
from legged_model.robot import Robot

VIEWS = (("From the right", 0, 2), ("From the front", 1, 2), ("From above", 0, 1))
AXIS_LABELS = ("forward (m)", "left (m)", "height (m)")
SIDE_COLOURS = {1: "tab:blue", -1: "tab:orange"}
ABOVE_LEGEND = (0, 0.07, 1, 0.93)  # of the figure; matplotlib 3.6 makes no room for a legend
_ANGLES = np.linspace(0, 2 * np.pi, 24, endpoint=False)
_CIRCLE = np.c_[np.cos(_ANGLES), np.sin(_ANGLES)]


def stance_figure(robot: Robot) -> Figure:
    """Three views of the collision shapes, the legs, the contacts and the centre of mass."""
    title = f"{robot.name}: {robot.mass:.3g} kg, hips {robot.leg_length:.3f} m high"
    figure, com = pose_figure(robot, robot.stance, title), np.array([0, 0, robot.com_height])
    contacts = np.vstack([leg.contact_points for leg in robot.legs]) + com
    for axes, (_, *view) in zip(figure.axes, VIEWS):
        if view[1] != 2:
            _fill(axes, contacts[:, view], color="tab:green", alpha=0.2, label="support polygon")
        axes.plot(*contacts[:, view].T, "s", color="tab:green", markersize=4, label="contacts")
        axes.plot(*com[view], "P", color="tab:red", markersize=9, label="centre of mass")
    figure.legends.clear()
    _legend(figure)
    return figure


def pose_figure(robot: Robot, joints: Array, title: str) -> Figure:
    """Three views of the shapes and the legs, with the trunk level and the lowest foot down."""
    radii = np.outer(robot.foot_radii, (0, 0, 1))
    height = -(foot_centres(robot, posed(robot, joints)) - radii)[:, 2].min()
    data = posed(robot, joints, pin.SE3(np.eye(3), np.array([0, 0, height])))
    feet = foot_centres(robot, data) - radii
    solids = [outline([(shape, link_pose(robot, data, shape.link))]) for shape in robot.shapes]

    figure = Figure(figsize=(13, 4.6), layout=ConstrainedLayoutEngine(rect=ABOVE_LEGEND))
    figure.suptitle(title, parse_math=False)
    for axes, (name, *view) in zip(figure.subplots(1, len(VIEWS)), VIEWS):
        for solid in solids:
            points = solid.points[:, view]
            points = points + solid.radii[0] * _CIRCLE if solid.radii[0] else points
            _fill(axes, points, facecolor="0.6", edgecolor="0.4", alpha=0.3, linewidth=0.5)
        for leg, foot in zip(robot.legs, feet):
            origins = [data.oMi[int(joint) + 2].translation for joint in leg.joint_indices]
            bones = np.array([*origins, foot])[:, view]
            label = ("left legs" if leg.side > 0 else "right legs") if leg.row == 0 else None
            axes.plot(*bones.T, "o-", color=SIDE_COLOURS[leg.side], markersize=4, label=label)
        if view[1] == 2:
            axes.axhline(0, color="black", linewidth=1)
        axes.set(title=name, xlabel=AXIS_LABELS[view[0]], ylabel=AXIS_LABELS[view[1]])
        axes.set_aspect("equal", adjustable="datalim")
    _legend(figure)
    return figure


def _legend(figure: Figure) -> None:
    figure.legend(*figure.axes[-1].get_legend_handles_labels(), loc="lower center", ncols=5)


def _fill(axes: Axes, points: Array, **style: Any) -> None:
    if len(points) > 2:
        # Joggled, because the hull of points on one line would otherwise be an error.
        axes.fill(*points[ConvexHull(points, qhull_options="QJ").vertices].T, **style)
