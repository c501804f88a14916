import numpy as np
import pytest

from legged_model.numerics.rotations import surface_frame, yaw_of


@pytest.mark.parametrize("heading", [0.0, 2.0])
@pytest.mark.parametrize(
    "normal", [(0, 0, 1), (0, 0, -1), (1e-9, 0, -1), (0, 1e-4, -1), (1, 0, 0), (1, -2, -3)]
)
def test_a_surface_s_frame_is_a_rotation_whose_z_is_the_normal(normal, heading):
    normal = np.divide(normal, np.linalg.norm(normal))
    frame = surface_frame(normal, heading)
    assert frame[:, 2] == pytest.approx(normal, abs=1e-6)
    assert frame.T @ frame == pytest.approx(np.eye(3), abs=1e-6)
    assert np.linalg.det(frame) == pytest.approx(1)


def test_on_level_ground_it_faces_the_heading():
    assert yaw_of(surface_frame(np.array([0.0, 0.0, 1.0]), 2.0)) == pytest.approx(2.0)
