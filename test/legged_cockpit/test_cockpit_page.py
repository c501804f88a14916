"""The page in a real browser, on one simulated quadruped."""

import numpy as np
import pytest
import yaml
from cockpit_browser import DESKTOP, NEEDS, ON_ITS_SIDE, PHONE, Cockpit, Network, chromium

from legged_bringup.graph import build_graph, parse_arguments
from legged_model import load_robot
from support.graph import Simulation

from geometry_msgs.msg import PoseStamped, Twist, Vector3  # isort: skip (`support.graph` skips)

from legged_msgs.srv import Push  # isort: skip
from legged_ros.conversions import xyz_of  # isort: skip

pytestmark = NEEDS

# A name that would be markup, were it not kept as text.
NAME = "<b id=bold>Rex</b> & co"
STALL = "(ms) => { const end = performance.now() + ms; while (performance.now() < end); }"
TRUNK_HEIGHT = """["/map/odom/1", "/map/floor"]
    .map((name) => __viserMutable.nodeRefFromName[name].matrixWorld.elements[13])
    .reduce((trunk, floor) => trunk - floor)"""
# The page draws in another way if the renderer's name is that of a graphics processor.
WATCH_CAMERA = """window.nearest = Infinity;
setInterval(() => {
    const camera = window.__viserMutable?.camera;
    if (camera) nearest = Math.min(nearest, camera.position.length() || Infinity);
}, 1);
if (top.location.search.includes("as_with_a_gpu")) {
    const gl = WebGL2RenderingContext.prototype, ask = gl.getParameter, NAME = 0x9246;
    gl.getParameter = function (name) { return name === NAME ? "A card" : ask.call(this, name); };
}"""
HIDE = """(hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""  # a browser with no screen has no way to hide a page


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    file = tmp_path_factory.mktemp("robot") / "rex.urdf"
    escaped = NAME.replace("&", "&amp;").replace("<", "&lt;")
    file.write_text(load_robot("quadruped").urdf.replace('"quadruped"', f'"{escaped}"', 1))
    nodes = "nodes:=simulator,gait,balance,markers,cockpit"
    with (
        Simulation(f"robot:={file}", "viewer:=web", "port:=0", nodes) as sim,
        chromium() as browser,
    ):
        cockpit = Cockpit(sim, sim.graph, browser)
        sim.set_parameter("simulator", "real_time_factor", 0.0)  # leave the cores to the shaders
        sim.set_parameter("gait", "cmd_vel_timeout", 3600.0)  # only the cockpit can stop it
        cockpit.open()
        cockpit.page.wait_for_selector("[data-gait=trot]")
        cockpit.page.wait_for_selector("#state[data-state=paused]")
        cockpit.click("[data-pace='1']")
        yield cockpit


@pytest.fixture
def cockpit(shared):
    shared.page.set_viewport_size(DESKTOP)
    shared.click("[data-tab=drive]")
    shared.page.keyboard.press("Escape")
    shared.sim.set_parameter("gait", "gait", "auto")
    shared.sim.reset()
    with shared.sim.own_subscriptions():
        yield shared
    assert shared.errors == []
    own = (shared.url, shared.url.replace("http", "ws"), "blob:" + shared.url, "data:")
    assert [each for each in shared.addresses if not each.startswith(own)] == []


def test_it_draws_the_robot_and_its_polygon_and_keeps_its_name_as_text(cockpit):
    assert cockpit.text("#name") == NAME
    assert cockpit.page.locator("#bold").count() == 0
    cockpit.until(lambda: cockpit.text("#state") == "standing", "the state")
    seen = cockpit.sees(robot=500, polygon=800, zmp=1)
    assert seen["robot"][:, 0].mean() < seen["polygon"][:, 0].mean()  # it stands above it
    assert seen["robot"][:, 1].mean() == pytest.approx(seen["polygon"][:, 1].mean(), abs=30)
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
    cockpit.until_still()


@pytest.mark.slow
def test_a_walk_has_a_cost_and_every_joint_a_torque(cockpit):
    cockpit.click("[data-tab=effort]")
    cockpit.walk(2.5)
    assert 0.1 < float(cockpit.text("#effort-cost")) < 1
    assert cockpit.page.locator("#joints tr").count() == 12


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
    cockpit.click("[data-gait=stand]")
    cockpit.click("[data-tab=tune]")
    cockpit.page.fill("[name=ride_height]", "0.8")
    cockpit.until(lambda: cockpit.sim.position[2] < 0.87 * before, "the body to sink")
    with cockpit.page.expect_download() as download:
        cockpit.click("#save")
    download.value.save_as(file := tmp_path / "saved.yaml")
    graph = build_graph(parse_arguments({"params_file": str(file), "namespace": "a"}), tmp_path)
    assert next(n for n in graph.nodes if n.name == "gait").parameters["ride_height"] == 0.8
    tuned = {"ride_height": 0.8, "cmd_vel_timeout": 3600.0}
    assert yaml.safe_load(file.read_text()) == {"/**/gait": {"ros__parameters": tuned}}
    cockpit.sim.set_parameter("gait", "ride_height", 1.0)
    cockpit.until(lambda: cockpit.page.input_value("[name=ride_height]") == "1", "the slider")


def test_a_value_is_typed_and_reset_and_a_bad_one_is_told_why(cockpit):
    page, row = cockpit.page, "[data-control='gait/ride_height']"
    commands = cockpit.sim.listen(Twist, "cmd_vel")

    def enter(text):
        page.fill(f"{row} [type=text]", "")
        page.keyboard.type(text + "\n")

    before = cockpit.sim.position[2]
    cockpit.click("[data-tab=tune]")
    assert "0.7 to 1.15, default 1" in cockpit.text(row)
    for text, rule in (("2", "must be from 0.7 to 1.15"), ("wide", "must be a number")):
        enter(text)
        assert rule in cockpit.text(f"{row} .error")
        assert page.input_value(f"{row} [type=text]") == "1"
    enter("0,8")
    cockpit.until(lambda: cockpit.sim.position[2] < 0.87 * before, "the body to sink")
    assert page.is_hidden(f"{row} .error")
    cockpit.click(f"{row} .restore")
    cockpit.until(lambda: cockpit.sim.position[2] > 0.97 * before, "the body to rise")
    assert not any(each.linear.x or each.linear.y for each in commands)  # "wide" drove nothing


def test_space_on_a_checkbox_is_the_checkboxes_until_a_key_drives(cockpit):
    page, box = cockpit.page, "[name=stabilizer]"
    commands = cockpit.sim.listen(Twist, "cmd_vel")
    cockpit.click("[data-tab=tune]")
    cockpit.sim.run(0.5)
    commands.clear()
    page.focus(box)
    for expected in (False, True):
        page.keyboard.press("Space")
        assert page.is_checked(box) == expected
    cockpit.sim.run(0.5)
    assert not commands  # a halt would have published zeros
    cockpit.walk(0.1)
    page.keyboard.press("Space")
    cockpit.until_still()
    assert page.is_checked(box)


def test_it_says_why_the_robot_does_not_move_and_pushes_do_not_pile_up(cockpit):
    cockpit.click("[data-gait=stand]")
    cockpit.page.keyboard.press("w")
    assert cockpit.told("The gait is stand") == ["Use auto"]
    cockpit.take_advice("Use auto")
    cockpit.walk(0.1)
    cockpit.page.keyboard.press("Space")
    cockpit.until_still()
    cockpit.click("[data-pace='0']")
    cockpit.page.wait_for_selector("#state[data-state=paused]")
    for _ in range(5):
        cockpit.click("[data-push='0,1']")
    assert cockpit.told("paused, so the robot was not pushed", "#note") == ["Run"]
    cockpit.page.keyboard.press("w")
    assert cockpit.told("paused, so the robot does not move") == ["Run"]
    assert cockpit.page.inner_text("#notices").count("paused") == 1
    cockpit.page.keyboard.press("Escape")
    cockpit.sim.states.clear()
    cockpit.click("[data-pace='1']")
    cockpit.sim.run(0.5)
    assert max(each.com_velocity.y for each in cockpit.sim.states) < 0.2


def test_a_button_stays_under_the_finger_while_the_words_beside_it_change(cockpit):
    seen = cockpit.page.evaluate("""async () => {
        const { showNote } = await import("./notices.js");
        const note = document.getElementById("note");
        const show = (text, label) => {
            showNote(text, true, [[label, { kind: "halt" }]]);
            return note.querySelector("button");
        };
        const first = show("One. ", "Halt");
        const seen = [["Two. ", "Halt"], ["Two. ", "Stop"]]
            .map((each) => [show(...each) === first, note.textContent]);
        showNote("");
        return seen;
    }""")
    assert seen == [[True, "Two. Halt"], [False, "Two. Stop"]]


def set_goal_ahead(cockpit, goals):
    is_above = "__viserMutable.camera.position.clone().normalize().y > 0.99"
    cockpit.click("[data-view=top]")
    cockpit.until(lambda: cockpit.page.frames[1].evaluate(is_above), "the view from above")
    box = cockpit.page.locator("#scene").bounding_box()
    cockpit.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 0.2 * box["height"])
    cockpit.page.mouse.down()
    cockpit.until(lambda: goals, "a goal")
    cockpit.page.mouse.up()
    cockpit.click("[data-view=follow]")


def test_holding_the_pointer_on_the_ground_sets_a_goal_there(cockpit):
    goals = cockpit.sim.listen(PoseStamped, "goal_pose")
    set_goal_ahead(cockpit, goals)
    x, y, z = xyz_of(goals[0].pose.position)
    assert x > 0.5 and abs(y) < 0.1 and abs(z) < 0.01  # up the page is along the map's x


@pytest.mark.slow
def test_a_stall_interrupts_a_goal_and_the_page_says_why_and_offers_to_go_on(cockpit):
    goals, sim = cockpit.sim.listen(PoseStamped, "goal_pose"), cockpit.sim
    sim.set_parameter("gait", "speed", 0.1)  # so that it is still on its way
    sim.set_parameter("gait", "max_froude", 0.001)
    set_goal_ahead(cockpit, goals)
    cockpit.page.evaluate(STALL, 2000)
    assert cockpit.told("stopped, because the page that drove it") == ["Go on", "Dismiss"]
    cockpit.until(lambda: cockpit.page.is_hidden("#goal"), "the goal to be given up")
    sim.set_parameter("gait", "speed", 1.0)
    sim.set_parameter("gait", "max_froude", 4.0)
    go_on = cockpit.page.locator("#problem button:text-is('Go on')")

    def has_arrived():
        # A slow computer may stall again. The button may go at any time, so look and click at once.
        go_on.evaluate_all("buttons => buttons[0]?.click()")
        return "reached" in cockpit.text("#goal")

    cockpit.until(has_arrived, "it to arrive")
    assert sim.position[:2] == pytest.approx(xyz_of(goals[-1].pose.position)[:2], abs=0.15)


def test_after_the_emergency_stop_one_message_leads_back_onto_the_feet(cockpit):
    cockpit.click("#emergency")
    assert cockpit.told("stopped: emergency stop") == ["Clear stop", "Reset"]
    assert cockpit.page.inner_text("#notices").count("stopped") == 1
    cockpit.sim.run(1.0)
    assert cockpit.sim.states[-1].mode == "stopped"
    cockpit.take_advice("Clear stop")
    assert cockpit.told("passive") == ["Stand up", "Reset"]
    assert "stand_up" not in cockpit.text("#notices")
    cockpit.take_advice("Stand up")
    cockpit.until(lambda: cockpit.text("#state") == "standing", "it to stand")
    cockpit.page.wait_for_selector("#problem", state="hidden")


@pytest.mark.slow
def test_after_a_fall_it_is_drawn_down_shows_no_false_reading_and_gets_up(cockpit):
    cockpit.sees(robot=500, polygon=800)
    assert cockpit.sim.call("push", Push, delta_v=Vector3(y=7.0)).success
    assert cockpit.told("The robot has fallen.") == ["Get up", "Reset"]
    cockpit.sim.run(3.0)
    assert [cockpit.text(each) for each in ("#height", "#speed")] == ["not valid"] * 2
    assert cockpit.text("#margin0") == "–"
    assert 0 < cockpit.page.frames[1].evaluate(TRUNK_HEIGHT) < 0.15  # it stood at 0.32
    cockpit.until(lambda: len(cockpit.sees(robot=30)["polygon"]) < 400, "no standing polygon")
    cockpit.page.set_viewport_size(PHONE)
    assert cockpit.hidden_controls() == []
    cockpit.page.set_viewport_size(DESKTOP)
    cockpit.take_advice("Get up")
    cockpit.until(lambda: cockpit.text("#state") == "getting up", "it to begin")
    cockpit.until(lambda: cockpit.text("#state") == "standing", "it to stand")
    cockpit.page.wait_for_selector("#problem", state="hidden")
    assert cockpit.text("#height").endswith(" m")
    cockpit.sees(robot=500, polygon=800)


@pytest.mark.slow
def test_on_the_stairs_the_polygon_and_the_points_are_in_sight(cockpit):
    sim = cockpit.sim
    cockpit.click("[data-terrain=stairs]")
    cockpit.page.wait_for_selector("[data-terrain=stairs][aria-pressed=true]")
    sim.run(0.5)
    level = sim.position[2]
    while sim.position[2] < level + 0.08:
        sim.run(0.1, (0.3, 0.0, 0.0))
    sim.run(2.0, (0.0, 0.0, 0.0))
    assert np.ptp([foot.z for foot in sim.states[-1].feet]) > 0.02
    cockpit.sees(polygon=1900, zmp=1)  # left inside the steps, 1800 pixels of the polygon show
    cockpit.click("[data-terrain=flat]")
    cockpit.page.wait_for_selector("[data-terrain=flat][aria-pressed=true]")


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
    cockpit.click("[data-action=walk]")
    page.wait_for_selector("#pendulum[data-strategy=ankle]")
    assert cockpit.sim.is_up


def test_on_a_phone_the_first_finger_drives_and_no_other_sets_a_goal(cockpit):
    page, sim = cockpit.page, cockpit.sim
    commands, goals = sim.listen(Twist, "cmd_vel"), sim.listen(PoseStamped, "goal_pose")
    page.set_viewport_size(PHONE)
    page.evaluate("scrollTo(0, 0)")
    box = page.locator("#joystick").bounding_box()

    def finger(number, across, down):
        return number, box["x"] + across * box["width"], box["y"] + down * box["height"]

    cockpit.touch("Start", finger(0, 0.5, -12 / box["height"]))
    sim.run(1.0)
    cockpit.touch("End")
    first, second, on_the_ground = finger(0, 0.4, 0.25), finger(1, 0.5, 0.9), finger(1, -1.5, -0.4)

    def knob():
        return page.evaluate("document.querySelector('#joystick i').style.translate")

    cockpit.touch("Start", first)
    held = cockpit.until(knob, "the stick to move")
    for other in (second, on_the_ground):
        cockpit.touch("Start", first, other)
        sim.run(0.7)
        cockpit.touch("End", other)
        sim.run(0.2)
        assert knob() == held
    cockpit.until(lambda: sim.position[0] > 0.3, "the robot to walk")
    assert max(each.angular.z for each in commands) > 0.1
    cockpit.touch("End")
    cockpit.until_still()
    assert not goals and min(each.linear.x for each in commands) >= 0


@pytest.mark.parametrize("size", [PHONE, ON_ITS_SIDE], ids=["upright", "on its side"])
def test_on_a_phone_every_control_is_in_reach_with_the_scene_in_sight(cockpit, size):
    page = cockpit.page
    page.set_viewport_size(size)
    for tab in ("drive", "tune", "effort"):
        page.dispatch_event(f"[data-tab={tab}]", "click")
        assert page.evaluate("document.documentElement.scrollWidth") == size["width"]
        assert cockpit.hidden_controls() == []
    page.dispatch_event("[data-tab=drive]", "click")
    page.evaluate("scrollTo(0, 0)")
    x, y = size["width"] - 6, size["height"] - 10
    cockpit.touch("Start", (0, x, y))
    for step in range(1, 8):
        cockpit.touch("Move", (0, x, y - 20 * step))
    cockpit.touch("End")
    cockpit.until(lambda: page.evaluate("scrollY") > 80, "a swipe to scroll")
    scene = page.locator("#scene").bounding_box()
    assert 0 < scene["y"] < scene["y"] + scene["height"] <= size["height"] + 1


def test_a_page_that_is_hidden_or_hangs_stops_the_robot(cockpit):
    page, sim = cockpit.page, cockpit.sim
    cockpit.walk(0.2)
    page.evaluate(HIDE, True)
    cockpit.until_still()
    page.evaluate(HIDE, False)
    cockpit.told("the page that drove it was hidden")
    assert np.hypot(*sim.run(0.5)[:2]) < 0.05
    cockpit.walk(0.2)
    page.evaluate(f"setTimeout({STALL}, 0, 4500)")
    cockpit.told("the page that drove it stalled")
    cockpit.until_still()


@pytest.mark.slow
def test_the_camera_starts_outside_the_robot_whichever_way_it_faces(cockpit):
    page, sim = cockpit.page, cockpit.sim
    page.add_init_script(WATCH_CAMERA)
    sim.run(3.0, (0.0, 0.0, 1.0))
    sim.run(0.5, (0.0, 0.0, 0.0))
    for come_again in (
        lambda: page.goto(cockpit.url + "?light&as_with_a_gpu"),
        lambda: (page.goto(cockpit.url + "icon.svg"), page.go_back()),
        cockpit.open,
    ):
        come_again()
        page.wait_for_selector("#scene.ready")
        cockpit.sees(robot=500, polygon=800)
        assert page.frames[1].evaluate("nearest") > 1.0
    cockpit.errors[:] = [each for each in cockpit.errors if "404" not in each]  # the icon's icon


@pytest.mark.slow
def test_losing_the_connection_stops_the_robot_and_the_page_says_so(cockpit):
    with Network(cockpit.url) as network:
        cockpit.open(network.url)
        cockpit.walk(0.2)
        network.is_up.clear()
        cockpit.until_still()
        cockpit.told("The connection is lost")
        assert cockpit.text("#speed") == "–" and cockpit.page.is_disabled("#emergency")
        cockpit.sim.run(3.0)
        network.is_up.set()
        cockpit.told("The robot stopped, because")
        assert np.hypot(*cockpit.sim.run(1.0)[:2]) < 0.05  # nothing that was on its way drives it
        cockpit.open()
    cockpit.addresses.clear()
    cockpit.errors[:] = [each for each in cockpit.errors if "WebSocket" not in each]


def test_closing_the_page_stops_the_robot(cockpit):
    """The last test: the page is gone after it."""
    cockpit.walk(0.3)
    cockpit.page.close()
    cockpit.sim.run(2.0)
    assert np.hypot(*cockpit.sim.run(0.5)[:2]) < 0.05
    assert cockpit.sim.is_up
