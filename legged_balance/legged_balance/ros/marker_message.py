"""Shapes as a `MarkerArray`."""

from collections.abc import Iterable

from builtin_interfaces.msg import Time
from visualization_msgs.msg import Marker, MarkerArray

from legged_balance.markers import Shape
from legged_ros.conversions import point_messages, put_xyz

TYPES = {
    "spheres": Marker.SPHERE_LIST,
    "segments": Marker.LINE_LIST,
    "strip": Marker.LINE_STRIP,
    "triangles": Marker.TRIANGLE_LIST,
    "text": Marker.TEXT_VIEW_FACING,
}


def marker_array(shapes: Iterable[Shape], frame: str, stamp: Time) -> MarkerArray:
    """A marker's namespace is its shape's name. A shape with nothing to show is deleted."""
    return MarkerArray(markers=[_marker(shape, frame, stamp) for shape in shapes])


def _marker(shape: Shape, frame: str, stamp: Time) -> Marker:
    marker = Marker(ns=shape.name, type=TYPES[shape.kind], frame_locked=True)
    marker.header.frame_id, marker.header.stamp = frame, stamp
    if not shape.is_visible:
        marker.action = Marker.DELETE
        return marker
    marker.color.r, marker.color.g, marker.color.b, marker.color.a = shape.color
    # RViz warns of a scale that the type does not use.
    used = {"segments": (1, 0, 0), "strip": (1, 0, 0), "text": (0, 0, 1)}.get(shape.kind, (1, 1, 1))
    put_xyz(marker.scale, [shape.size * axis for axis in used])
    if shape.kind == "text":
        # RViz draws a space most of a metre wide.
        marker.text = shape.text.replace(" | ", "\n").replace(" ", "")
        put_xyz(marker.pose.position, shape.points[0])
    else:
        marker.points = point_messages(shape.points)
    return marker
