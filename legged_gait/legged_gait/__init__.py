"""When and where feet go."""

from legged_gait.planar import solve_quadruped

__all__ = ["solve_quadruped"]
