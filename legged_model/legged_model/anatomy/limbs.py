"""Limbs: the chains that end in a free tip, and where each tip is."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from legged_model.anatomy.skeleton import ROOT, Chain, Skeleton
from legged_model.arrays import Array, Vector3
from legged_model.description.outline import Outline
from legged_model.numerics.vectors import across, unit

MAX_LEG_JOINTS = 6
TWIG = 0.2  # a side branch under this share of the way to its tip is a finger, a toe or a linkage
SHAPES_REACH = 0.8  # shapes that end this far toward the last frame are the foot
ROUNDNESS = 0.15  # how far a wheel's radius may vary


@dataclass(frozen=True, eq=False)
class Limb:
    """Geometry is in the root link's frame, with the chain's joints at zero."""

    chain: Chain
    links: tuple[str, ...]  # of the last body
    mass: float
    has_more_joints: bool  # beyond the chain: toes, or a wrist and fingers
    tip: Vector3
    tip_link: str
    tip_source: Literal["collision", "visual", "frame", "mass"]
    outline: Outline  # of the last body; empty when the tip came from a frame or the mass
    foot_radius: float | None = None  # stated by the user

    @property
    def hip(self) -> Vector3:
        """The origin of the first joint."""
        return np.array(self.chain.origins[0])

    @property
    def bones(self) -> Array:
        """From each joint to the next one, and from the last to the tip."""
        points = np.vstack([self.chain.origins, self.tip])
        return np.array(np.linalg.norm(np.diff(points, axis=0), axis=1))

    @property
    def length(self) -> float:
        """The sum of the bones, in metres."""
        return float(self.bones.sum())

    def tips(self) -> Array:
        """The tip over the joints' range; the first is at mid-range."""
        return self.chain.pose(self.chain.samples).point(self.tip)


def find_limbs(skeleton: Skeleton) -> list[Limb]:
    """Every chain that ends in a free tip, leaving out fingers, toes and linkages."""
    bodies = set(range(len(skeleton.joints)))
    steps = [float(np.linalg.norm(p.translation)) for p in skeleton.model.jointPlacements[2:]]
    while True:
        branches = _branches(skeleton, bodies)
        limbs = [limb_of(skeleton, branch) for branch in branches]
        twigs = [
            branch
            for branch, limb in zip(branches, limbs, strict=True)
            if skeleton.parents[branch[0]] != ROOT
            and limb.length < TWIG * _longest_through(skeleton, branch[0], steps)
        ]
        if not twigs:
            return limbs
        bodies -= {body for twig in twigs for body in twig}


def _branches(skeleton: Skeleton, bodies: set[int]) -> list[list[int]]:
    """For each leaf, the joints that move it and no other leaf."""
    parents = [skeleton.parents[body] for body in bodies]
    branches = []
    for leaf in sorted(bodies - set(parents)):
        branch = [leaf]
        while (above := skeleton.parents[branch[0]]) != ROOT and parents.count(above) == 1:
            branch.insert(0, above)
        branches.append(branch)
    return branches


def _longest_through(skeleton: Skeleton, body: int, steps: list[float]) -> float:
    """The length of the longest limb that passes through this body's parent."""
    beyond = skeleton.model.subtrees[skeleton.parents[body] + 2]
    return max(sum(steps[j] for j in skeleton.path_to(end - 2)[1:]) for end in beyond)


def limb_of(skeleton: Skeleton, joints: list[int], foot: str | None = None) -> Limb:
    """The limb with these joints. `foot`, if given, is the link to prefer as its tip."""
    joints = joints[:MAX_LEG_JOINTS]  # any further joint is a toe, and is held
    chain, poses = skeleton.chain(joints), skeleton.zeroed(joints)
    links = skeleton.links_from(joints[-1])
    more = any(skeleton.body_of[name] != joints[-1] for name in links)
    described = skeleton.description.links
    mass = sum(described[name].mass for name in skeleton.links_from(joints[0]))

    def distances(points: Array) -> Array:
        return np.array(np.linalg.norm(points - chain.origins[-1], axis=-1))

    frame = foot or max(links, key=lambda name: round(float(distances(poses[name].translation)), 6))
    frame_distance = float(distances(poses[frame].translation))
    limb = partial(Limb, chain, tuple(links), mass, more)
    for source in ("collision", "visual"):
        shapes = skeleton.outline(links, poses, source)
        reaches = distances(shapes.points) + shapes.radii
        if len(shapes) and reaches.max() >= SHAPES_REACH * frame_distance:
            furthest = int(np.argmax(reaches))
            tip = shapes.points[reaches > 0.98 * reaches[furthest]].mean(axis=0)
            return limb(tip, foot or shapes.links[furthest], source, shapes)
    nothing = skeleton.outline([], poses)
    heaviest = described[max(links, key=lambda name: described[name].mass)]
    com = poses[heaviest.name].act(heaviest.com)
    if frame_distance > 0.5 * distances(com):
        return limb(poses[frame].translation.copy(), frame, "frame", nothing)
    tip = 2 * com - chain.origins[-1]  # the mass of a rod is half-way along it
    return limb(tip, foot or heaviest.name, "mass", nothing)


def is_wheel(skeleton: Skeleton, limb: Limb) -> bool:
    """Does the last joint turn without end, and is its body round about that axis?"""
    joint = skeleton.joints[limb.chain.joints[-1]]
    if joint.bounds is not None and joint.bounds[1] - joint.bounds[0] < 4 * np.pi:
        return False
    axis, origin = limb.chain.axes[-1], limb.chain.origins[-1]
    if not len(limb.outline):
        off_axis = float(np.linalg.norm(across(limb.tip - origin, axis)))
        return joint.kind == "continuous" and off_axis <= 0.01 * limb.length
    first = unit(across(np.eye(3)[np.argmin(np.abs(axis))], axis))
    angles = np.linspace(0, 2 * np.pi, 16, endpoint=False)
    spokes = np.outer(np.cos(angles), first) + np.outer(np.sin(angles), np.cross(axis, first))
    radii = np.array([limb.outline.extents(spoke).max() - spoke @ origin for spoke in spokes])
    return bool(np.ptp(radii) < ROUNDNESS * radii.max())
