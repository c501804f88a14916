"""A run's figures, as `simulate --json` prints them and a sweep tabulates them."""

from typing import Any

from legged_bringup.inspection.diagnosis import failure
from legged_logs.output.effort import effort_facts
from legged_sim.results import Run
from legged_sim.scenario import Scenario


def run_summary(result: Run, scenario: Scenario) -> dict[str, Any]:
    """In SI units. A figure that is not known is None."""
    return {
        "fell": result.fell,
        "seconds": round(result.final.time, 6),
        "position": result.position.round(6).tolist(),
        "mean_velocity": result.mean_velocity.round(6).tolist(),
        "steps": result.steps,
        "grades": list(result.grades),
        "reached_goal": result.reached_goal,
        "status": result.status,
        "touched_wall": result.final.touched_wall,
        "heading": round(result.heading, 6),
        "got_up_at": result.got_up_at and round(result.got_up_at, 6),
        "cause": failure(result, scenario),
        **effort_facts(result.effort),
    }
