"""The page in a real browser, on one simulated quadruped."""

import re
import shutil

import numpy as np
import pytest

from legged_bringup.graph import build_graph, parse_arguments
from legged_model import load_robot
from support.graph import Simulation

playwright = pytest.importorskip("playwright.sync_api")

from geometry_msgs.msg import PoseStamped, Twist, Vector3  # noqa: E402

from legged_msgs.srv import Push  # noqa: E402
from legged_ros.conversions import xyz_of  # noqa: E402

pytestmark = [
    pytest.mark.ros,
    pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium"),
]

DESKTOP, PHONE = {"width": 880, "height": 520}, {"width": 390, "height": 700}
# A name that would be markup, were it not kept as text.
NAME = "<b id=bold>Rex</b> & co"


class Cockpit:
    def __init__(self, sim, browser):
        self.sim, self.errors, self.addresses = sim, [], []
        found = sim.until(lambda: re.search(r"at (http\S+)\n", sim.graph.output), "an address")
        self.url = found[1]
        self.page = page = browser.new_context(viewport=DESKTOP, has_touch=True).new_page()
        page.set_default_timeout(180_000)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))
        page.on("request", lambda request: self.addresses.append(request.url))
        page.on("websocket", lambda socket: self.addresses.append(socket.url))
        sim.set_parameter("simulator", "real_time_factor", 0.0)  # leave the cores to the shaders
        page.goto(self.url + "?light")
        page.wait_for_selector("#scene.ready")
        page.wait_for_selector("[data-gait=trot]")
        page.wait_for_selector("#state[data-state=paused]")
        self.click("[data-pace='1']")

    def text(self, selector):
        return self.page.text_content(selector)

    def click(self, selector):
        self.page.click(selector, force=True)  # waiting for still frames is slow in software

    def until(self, condition, what):
        """Asking the page is slow, so the probe catches up between two questions."""

        def caught_up():
            self.sim.run(0.05)
            return condition()

        return self.sim.until(caught_up, what)

    def walk(self, distance):
        """With W. A page that stalls for seconds loses its stage, so press again if it has."""
        start = self.sim.position

        def has_gone():
            if self.page.get_attribute("[data-stage=stop]", "aria-pressed") == "true":
                self.page.keyboard.press("w")
            return self.sim.position[0] > start[0] + distance

        self.until(has_gone, "the robot to walk")


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    file = tmp_path_factory.mktemp("robot") / "rex.urdf"
    escaped = NAME.replace("&", "&amp;").replace("<", "&lt;")
    file.write_text(load_robot("quadruped").urdf.replace('"quadruped"', f'"{escaped}"', 1))
    nodes = "nodes:=simulator,gait,balance,markers,cockpit"
    with (
        Simulation(f"robot:={file}", "viewer:=web", "port:=0", nodes) as sim,
        playwright.sync_playwright() as driver,
    ):
        options = {"args": ["--enable-unsafe-swiftshader"]}
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), **options)
        yield Cockpit(sim, browser)
        browser.close()


@pytest.fixture
def cockpit(shared):
    shared.click("[data-tab=drive]")
    shared.page.keyboard.press("Space")
    shared.sim.set_parameter("gait", "gait", "auto")
    shared.sim.reset()
    with shared.sim.own_subscriptions():
        yield shared
    assert shared.errors == []
    own = (shared.url, shared.url.replace("http", "ws"), "blob:" + shared.url, "data:")
    assert [each for each in shared.addresses if not each.startswith(own)] == []


def test_it_shows_the_robot_and_keeps_its_name_as_text(cockpit):
    assert cockpit.text("#name") == NAME
    assert cockpit.page.locator("#bold").count() == 0
    cockpit.until(lambda: cockpit.text("#state") == "standing", "the state")
    drawn = "Object.keys(__viserMutable.nodeRefFromName).join(' ')"
    cockpit.until(lambda: "com_spheres" in cockpit.page.frames[1].evaluate(drawn), "the markers")
    margin = 100 * cockpit.sim.states[-1].static_margin
    assert float(cockpit.text("#margin0")) == pytest.approx(margin, abs=1.5)


def test_a_key_moves_the_robot_and_footfalls_sound(cockpit):
    cockpit.page.evaluate("""() => {
        const start = OscillatorNode.prototype.start;
        window.sounds = 0;
        OscillatorNode.prototype.start = function (when) { sounds++; start.call(this, when); };
    }""")
    cockpit.walk(0.3)
    assert cockpit.page.evaluate("sounds") == 0
    cockpit.click("#sound")
    cockpit.until(lambda: cockpit.page.evaluate("sounds") > 0, "a footfall")
    cockpit.click("#sound")
    assert int(cockpit.text("#steps")) > 0
    cockpit.page.keyboard.press("s")
    cockpit.until(lambda: abs(cockpit.sim.run(0.3)[0]) < 0.05, "the robot to stop")


def test_a_gait_button_changes_the_footfalls(cockpit):
    def together(gait, a, b):
        cockpit.click(f"[data-gait={gait}]")
        cockpit.until(lambda: cockpit.text("#gait") == gait, gait)
        cockpit.sim.run(0.8)
        cockpit.sim.states.clear()
        cockpit.sim.run(1.0)
        contacts = np.array([state.contacts for state in cockpit.sim.states])
        assert not contacts[:, a].all()
        return np.mean(contacts[:, a] == contacts[:, b])

    front_left, rear_right = 0, 3
    assert together("trot", front_left, rear_right) > 0.8
    assert together("pace", front_left, rear_right) < 0.5


def test_a_push_moves_the_capture_point(cockpit):
    def lead():
        return max(each.capture_point.y - each.com.y for each in cockpit.sim.states)

    cockpit.sim.states.clear()
    cockpit.sim.run(0.2)
    assert lead() < 0.01
    cockpit.click("[data-push='0,1']")
    cockpit.sim.until(lambda: lead() > 0.025, "the capture point to go left")


def test_a_slider_changes_the_ride_height_and_the_saved_file_starts_a_graph(cockpit, tmp_path):
    before = cockpit.sim.position[2]
    cockpit.click("[data-tab=tune]")
    cockpit.page.fill("[name=ride_height]", "0.8")
    cockpit.until(lambda: cockpit.sim.position[2] < 0.87 * before, "the body to sink")
    with cockpit.page.expect_download() as download:
        cockpit.click("#save")
    download.value.save_as(file := tmp_path / "saved.yaml")
    graph = build_graph(parse_arguments({"params_file": str(file), "namespace": "a"}), tmp_path)
    assert next(n for n in graph.nodes if n.name == "gait").parameters["ride_height"] == 0.8
    assert "real_time_factor" not in file.read_text()
    cockpit.sim.set_parameter("gait", "ride_height", 1.0)
    cockpit.until(lambda: cockpit.page.input_value("[name=ride_height]") == "1", "the slider")


def test_holding_the_pointer_on_the_ground_sets_a_goal_there(cockpit):
    goals = cockpit.sim.listen(PoseStamped, "goal_pose")
    cockpit.click("[data-view=top]")
    box = cockpit.page.locator("#scene").bounding_box()
    cockpit.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 0.2 * box["height"])
    cockpit.page.wait_for_timeout(1000)  # for the view to be drawn
    cockpit.page.mouse.down()
    cockpit.until(lambda: goals, "a goal")
    cockpit.page.mouse.up()
    x, y, z = xyz_of(goals[0].pose.position)
    assert x > 0.5 and abs(y) < 0.1 and abs(z) < 0.01  # up the page is along the map's x
    cockpit.click("[data-view=follow]")


def test_the_emergency_stop_latches_until_it_is_cleared(cockpit):
    cockpit.click("#emergency")
    cockpit.until(lambda: "emergency stop" in cockpit.text("#problem"), "the cause")
    cockpit.sim.run(0.05)  # the page may have heard of it before the probe
    assert cockpit.sim.states[-1].mode == "stopped"
    cockpit.page.dispatch_event("[data-call=reset]", "click")
    cockpit.sim.until(lambda: cockpit.sim.states[-1].mode == "passive", "the stop to clear")


@pytest.mark.slow
def test_after_a_fall_it_offers_to_get_up(cockpit):
    assert cockpit.page.is_hidden("#get-up")
    assert cockpit.sim.call("push", Push, delta_v=Vector3(y=7.0)).success
    cockpit.until(lambda: cockpit.page.is_visible("#get-up"), "the offer")
    cockpit.sim.run(2.0)
    assert cockpit.sim.states[-1].mode == "stopped"
    cockpit.click("#get-up")
    cockpit.until(lambda: cockpit.text("#state") == "getting up", "it to begin")
    assert cockpit.page.is_hidden("#get-up")
    cockpit.until(lambda: cockpit.text("#state") == "standing", "it to stand")


def test_a_button_switches_the_terrain(cockpit):
    has_terrain = "!!__viserMutable.nodeRefFromName['/map/terrain']?.parent"
    for name, expected in (("stairs", True), ("flat", False)):
        cockpit.click(f"[data-terrain={name}]")
        scene = cockpit.page.frames[1]
        cockpit.until(lambda: scene.evaluate(has_terrain) == expected, name)  # noqa: B023
        cockpit.page.wait_for_selector(f"[data-terrain={name}][aria-pressed=true]")


def test_the_studies_scrub_and_fall(cockpit):
    def picture():
        return page.evaluate("document.getElementById('study-view').toDataURL()")

    page = cockpit.page
    cockpit.click("[data-tab=study]")
    page.fill("[name=phase]", "0.1")
    assert page.get_attribute("#cycle-pause", "aria-pressed") == "true"
    first = picture()
    page.fill("[name=phase]", "0.6")
    cockpit.until(lambda: picture() != first, "another pose")
    cockpit.click("[data-model=pendulum]")
    page.wait_for_selector("#pendulum[data-strategy=ankle]")
    page.fill("[name=push]", "3")
    cockpit.click("[data-shove='1,0']")
    page.wait_for_selector("#pendulum[data-strategy=fallen]")
    assert cockpit.sim.is_up


def test_the_joystick_works_at_phone_size(cockpit):
    page, commands = cockpit.page, cockpit.sim.listen(Twist, "cmd_vel")
    page.set_viewport_size(PHONE)
    page.wait_for_selector("#joystick")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    box, finger = page.locator("#joystick").bounding_box(), page.context.new_cdp_session(page)
    point = {"x": box["x"] + 0.4 * box["width"], "y": box["y"] + 0.25 * box["height"]}
    is_down = False

    def has_gone():
        nonlocal is_down
        if page.evaluate("!document.querySelector('#joystick i').style.translate"):
            if is_down:  # the page has stalled, and let go of the stick
                finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
            finger.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [point]})
            is_down = True
        return cockpit.sim.position[0] > 0.3

    cockpit.until(has_gone, "the robot to walk")
    assert max(each.angular.z for each in commands) > 0.1
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    cockpit.until(lambda: np.hypot(*cockpit.sim.run(0.3)[:2]) < 0.05, "the robot to stop")
    page.set_viewport_size(DESKTOP)


def test_closing_the_page_stops_the_robot(cockpit):
    """The last test: the page is gone after it."""
    cockpit.sim.set_parameter("gait", "cmd_vel_timeout", 3600.0)  # only the cockpit can stop it
    cockpit.walk(0.3)
    cockpit.page.close()
    cockpit.sim.run(2.0)
    assert np.hypot(*cockpit.sim.run(0.5)[:2]) < 0.05
    assert cockpit.sim.is_up
