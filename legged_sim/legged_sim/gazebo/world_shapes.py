"""The collision shapes of a user's world, as triangles in the world's frame."""

import functools
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pinocchio as pin
import trimesh
from PIL import Image

from legged_model.arrays import Array
from legged_model.description.meshes import MAX_MESH_BYTES
from legged_model.errors import InputError
from legged_model.terrain import Terrain
from legged_model.terrain.description import MAX_SAMPLES
from legged_model.terrain.mesh import height_mesh
from legged_sim.gazebo.sdf import Element

PLANE_SIZE = 2100.0  # m: Gazebo's physics makes every plane this wide
FRAMES = ("link", "frame", "joint", "model")
LONGEST_CHAIN = 100  # of frames, each placed in the next; a longer one is a circle


class Part(NamedTuple):
    """One collision shape, in metres."""

    triangles: Array | None  # (n, 3, 3), anticlockwise from outside; None if we can't tell
    is_static: bool


def parts_of(scope: Element, T_world_scope: pin.SE3, is_static: bool = False) -> Iterator[Part]:
    """`scope` is a world or a model, with its includes filled in."""
    for model in scope.findall("model"):
        is_bolted = model.find("joint[@type='fixed'][parent='world']") is not None
        static = is_static or is_bolted or _is_true(model.findtext("static"))
        placement = _placement(model, scope)
        if placement is None:
            yield Part(None, static)
        else:
            yield from parts_of(model, T_world_scope * placement, static)
    for link in scope.findall("link"):
        for collision in link.findall("collision"):
            placement = _placement(collision, scope, link.get("name", ""))
            shape = collision.find("geometry/*")
            triangles = None if shape is None else _triangles(shape)
            if placement is None or triangles is None:
                yield Part(None, is_static)
            else:
                pose = T_world_scope * placement
                yield Part(triangles @ pose.rotation.T + pose.translation, is_static)


def numbers(parent: Element, tag: str, *default: float) -> Array:
    """As many as `default` has, which stands for an element that is absent or empty."""
    text = parent.findtext(tag, "").strip()
    try:
        values = np.array(text.split() or default, dtype=float)
    except ValueError:
        values = np.zeros(0)
    if len(values) != len(default) or not np.isfinite(values).all():
        wanted = f"{len(default)} numbers with spaces between" if default[1:] else "a number"
        raise InputError(f"<{tag}> of a <{parent.tag}> is {text[:80]!r}; it takes {wanted}")
    return values


def _is_true(text: str | None) -> bool:
    return (text or "").strip().lower() in ("true", "1")


def _placement(element: Element, scope: Element, usual: str = "", depth: int = 0) -> pin.SE3 | None:
    """In the frame of `scope`. Its pose is relative to the frame `usual` unless it says."""
    pose = element.find("pose")
    options = {} if pose is None else pose.attrib
    if options.get("rotation_format") == "quat_xyzw":
        values = numbers(element, "pose", 0, 0, 0, 0, 0, 0, 1)
        rotation = pin.Quaternion(values[3:]).normalized().matrix()
    else:
        values = numbers(element, "pose", 0, 0, 0, 0, 0, 0)
        angles = np.radians(values[3:]) if _is_true(options.get("degrees")) else values[3:]
        rotation = pin.rpy.rpyToMatrix(angles)
    usual = usual or element.get("attached_to") or element.findtext("child", "").strip()
    parent = _frame(options.get("relative_to") or options.get("frame") or usual, scope, depth)
    handle = _frame(element.get("placement_frame", ""), element, depth)
    if parent is None or handle is None:
        return None
    return parent * pin.SE3(rotation, values[:3]) * handle.inverse()


def _frame(name: str, scope: Element, depth: int) -> pin.SE3 | None:
    if name in ("", "world", "__model__"):
        return pin.SE3.Identity()
    first, _, rest = name.partition("::")
    found = next((e for e in scope if e.tag in FRAMES and e.get("name") == first), None)
    if found is None or depth > LONGEST_CHAIN:
        return None
    outer = _placement(found, scope, depth=depth + 1)
    inner = None if outer is None else _frame(rest, found, depth + 1)
    return None if inner is None else outer * inner


def _triangles(shape: Element) -> Array | None:
    """The defaults are SDF's."""
    if shape.tag == "box":
        return _unit("box") * numbers(shape, "size", 1, 1, 1)
    if shape.tag == "ellipsoid":
        return _unit("sphere") * numbers(shape, "radii", 1, 1, 1)
    if shape.tag == "sphere":
        return _unit("sphere") * numbers(shape, "radius", 1)
    if shape.tag in ("cylinder", "cone", "capsule"):
        (radius,), (length,) = numbers(shape, "radius", 1), numbers(shape, "length", 1)
        if shape.tag == "capsule":
            return np.asarray(trimesh.creation.capsule(length, radius).triangles)
        return np.asarray(_unit(shape.tag) * (radius, radius, length))
    if shape.tag == "plane":
        turn = pin.Quaternion.FromTwoVectors(np.eye(3)[2], numbers(shape, "normal", 0, 0, 1))
        top = _unit("box")[np.all(_unit("box")[..., 2] > 0, axis=1)]
        return np.asarray(top * (PLANE_SIZE, PLANE_SIZE, 0) @ turn.matrix().T)
    path = Path(shape.findtext("uri", ""))
    if not path.is_file() or path.stat().st_size > MAX_MESH_BYTES:
        return None
    if shape.tag == "heightmap":
        return _heightmap(path, numbers(shape, "size", 1, 1, 1))
    if shape.find("submesh") is not None or (mesh := _mesh(path, path.stat().st_mtime_ns)) is None:
        return None
    scale = numbers(shape, "scale", 1, 1, 1)
    return (mesh if scale.prod() > 0 else mesh[:, ::-1]) * scale


@functools.cache
def _unit(kind: str) -> Array:
    make = trimesh.creation
    shapes = {
        "box": make.box(),
        "sphere": make.icosphere(),
        "cylinder": make.cylinder(1, 1),
        "cone": make.cone(1, 1).apply_translation((0, 0, -0.5)),
    }
    return np.array(shapes[kind].triangles)


@functools.lru_cache(maxsize=64)
def _mesh(path: Path, _modified: int) -> Array | None:
    try:
        scene = trimesh.load(path, force="scene", process=False, skip_materials=True)
        parts = [each for each in scene.dump() if isinstance(each, trimesh.Trimesh)]
        # Of the formats, only COLLADA states its unit.
        unit = trimesh.units.unit_conversion(parts[0].units or "meters", "meters")
        triangles: Array = unit * np.concatenate([each.triangles for each in parts])
    except Exception:  # each format's reader has errors of its own, and Gazebo's may do better
        return None
    return triangles if np.isfinite(triangles).all() else None


def _heightmap(path: Path, size: Array) -> Array | None:
    """Gazebo centres the image, with its top toward +y and its brightest pixel at the height."""
    try:
        with Image.open(path, formats=("PNG", "JPEG")) as image:  # any other is a survey's DEM
            if not 2 <= image.width == image.height <= MAX_SAMPLES:
                return None
            is_deep = image.mode.startswith("I")
            pixels = np.asarray(image if is_deep else image.convert("RGB").getchannel("R"), float)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    count = len(pixels)
    grid = Terrain(heights=pixels[::-1] / max(pixels.max(), 1), origin=np.full(2, (1 - count) / 2))
    points, faces = height_mesh(grid, np.arange(count), np.arange(count))
    return np.asarray(points[faces] * size / (count, count, 1))
