"""A replay in a real browser: a walk, a push and a fall."""

import numpy as np
import pytest
from cockpit_browser import NEEDS, ON_ITS_SIDE, PHONE, Cockpit, chromium

from support.graph import LEGGED, Probe, Simulation

from geometry_msgs.msg import Vector3  # isort: skip (`support.graph` skips where there is no ROS)

from legged_msgs.srv import Push  # isort: skip

pytestmark = [*NEEDS, pytest.mark.slow]

FORWARD = (0.5, 0.0, 0.0)
PLOTS = "['footfalls', 'margins', 'speeds'].map((id) => document.getElementById(id).toDataURL())"


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """The bag, and the seconds from its first push to its second."""
    bag = tmp_path_factory.mktemp("bag") / "run"
    with Simulation(f"record:={bag}", "recorder:=builtin") as sim:
        metadata = bag / "metadata.yaml"
        sim.until(lambda: metadata.exists() and "/markers" in metadata.read_text(), "the recorder")
        sim.run(2.0)
        times = []
        for seconds, push in ((7.0, 0.45), (2.5, 7.0)):
            sim.run(seconds, FORWARD)
            assert sim.call("push", Push, delta_v=Vector3(y=push)).success
            times.append(sim.time)
        sim.run(2.5)
        assert not sim.is_up
        sim.graph.interrupt()
    return bag, times[1] - times[0]


@pytest.fixture(scope="module")
def replay(recorded):
    with Probe() as probe, chromium() as browser:
        graph = probe.start(*LEGGED, "replay", str(recorded[0]), "--port", "0", "--paused")
        cockpit = Cockpit(probe, graph, browser)
        cockpit.open()
        cockpit.page.wait_for_selector("#marks .fall")
        yield cockpit
        assert cockpit.errors == [] and "Traceback" not in graph.output


def marks(replay, kind):
    titles = replay.page.eval_on_selector_all(f"#marks .{kind}", "all => all.map(m => m.title)")
    return [float(title.split()[2]) for title in titles]


def seek(replay, seconds):
    replay.page.fill("#replay-time", f"{seconds:.1f}")
    replay.page.keyboard.press("Enter")


def shown(replay):
    return [*map(replay.text, ("#steps", "#speed", "#state")), *replay.page.evaluate(PLOTS)]


def test_a_click_goes_to_its_own_mark_however_near_the_next_one_is(replay):
    first, second = replay.page.locator("#marks .push").all()
    place = second.evaluate("mark => mark.style.left")
    crowd = "(mark, left) => mark.style.left = left"
    second.evaluate(crowd, f"calc({first.evaluate('mark => mark.style.left')} + 8px)")
    box = first.bounding_box()
    replay.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    second.evaluate(crowd, place)
    moment = f"{marks(replay, 'push')[0]:.1f}"
    replay.until(lambda: replay.page.input_value("#replay-time") == moment, "the first push")


def test_pushes_and_the_fall_are_marked_in_seconds(replay, recorded):
    (first, second), (fall,) = marks(replay, "push"), marks(replay, "fall")
    assert second - first == pytest.approx(recorded[1], abs=0.4) and 0 < fall - second < 1.5
    replay.click("#marks .fall")
    replay.page.keyboard.press("Period")
    assert replay.told("fallen") == []
    replay.until(lambda: replay.text("#height") == "not valid", "the height to be doubted")
    assert float(replay.page.input_value("#replay-time")) == pytest.approx(fall + 0.1, abs=0.11)
    replay.sees(robot=30)


def test_a_moment_looks_the_same_however_it_is_reached(replay):
    moment = marks(replay, "push")[0] - 0.5
    seek(replay, 0.5)
    replay.until(lambda: shown(replay)[:3:2] == ["0", "standing"], "the beginning")
    seek(replay, moment)  # forward, over most of the walk
    replay.until(lambda: replay.text("#state") == "walking", "the walk")

    def has_settled():
        before = shown(replay)
        replay.page.wait_for_timeout(1500)
        return before == shown(replay) and before

    expected = replay.until(has_settled, "the plots")
    assert int(expected[0]) > 20 and float(expected[1]) == pytest.approx(FORWARD[0], rel=0.15)
    seek(replay, marks(replay, "fall")[0] + 1)
    replay.until(lambda: shown(replay)[1:3] == ["not valid", "fallen"], "the fall")
    seek(replay, moment)  # back
    replay.until(lambda: shown(replay) == expected, "the same after a seek back")
    replay.open()
    replay.until(lambda: shown(replay) == expected, "the same after a reload")


def test_it_draws_the_robot_and_its_polygon(replay):
    seek(replay, 1.5)
    seen = replay.sees(robot=500, polygon=800)
    assert np.mean(seen["robot"][:, 0]) < np.mean(seen["polygon"][:, 0])


def test_space_plays_and_pauses(replay):
    def place():
        return float(replay.page.input_value("#replay-time"))

    def is_still():
        before = place()
        replay.page.wait_for_timeout(1200)
        return place() == before

    seek(replay, 1.0)
    replay.page.keyboard.press("Space")
    replay.until(lambda: place() > 1.5, "it to play")
    replay.page.keyboard.press("Space")
    replay.until(is_still, "it to pause")
    assert replay.text("#replay-pause") == "Play" and place() < marks(replay, "fall")[0]


def test_save_has_a_reason_and_a_phone_reaches_every_control(replay):
    replay.click("[data-tab=tune]")
    assert replay.page.is_disabled("#save") and "A replay has no" in replay.text("#save-reason")
    for size in (PHONE, ON_ITS_SIDE):
        replay.page.set_viewport_size(size)
        assert replay.hidden_controls() == []
