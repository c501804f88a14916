from legged_sim.ros.lockstep import PLAN_PATIENCE, Lockstep


def started(strict):
    lockstep = Lockstep(strict, needs_commands=True, needs_plans=True)
    lockstep.sent(1.0, 0.0, whole=True)
    assert lockstep.awaited(100.0) == "balance"
    lockstep.heard_command(1.0)
    assert lockstep.awaited(100.0) == "gait"
    lockstep.heard_plan(1.0)
    assert lockstep.take_turn(100.0, 1.0)
    return lockstep


def test_it_waits_for_a_late_plan_but_not_for_ever():
    lockstep = started(strict=True)
    lockstep.sent(1.1, 101.0, whole=True)
    lockstep.heard_command(1.1)
    assert not lockstep.take_turn(102.0, 1.0)
    assert lockstep.should_repeat(102.0) and not lockstep.should_repeat(102.01)
    assert lockstep.take_turn(102.0 + PLAN_PATIENCE, 1.0)


def test_it_expects_no_answer_to_a_reading_that_was_lost():
    lockstep = started(strict=True)
    lockstep.sent(1.004, 101.0, whole=False)
    assert lockstep.take_turn(101.0, 1.0)


def test_on_the_wall_clock_it_keeps_pace_and_waits_for_nobody():
    lockstep = started(strict=False)
    lockstep.sent(1.004, 100.0, whole=True)
    turns = sum(lockstep.take_turn(100 + k / 1000, 1.0) for k in range(2000))
    assert 500 <= turns <= 515
    assert not lockstep.take_turn(200.0, 0.0)
