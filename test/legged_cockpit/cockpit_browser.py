"""A real browser on a cockpit, and what a user can see and do there."""

import contextlib
import io
import re
import shutil
import socket
import threading

import numpy as np
import pytest
from PIL import Image

playwright = pytest.importorskip("playwright.sync_api")

NEEDS = [pytest.mark.ros, pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")]
DESKTOP = {"width": 880, "height": 520}
PHONE, ON_ITS_SIDE = {"width": 320, "height": 568}, {"width": 568, "height": 320}


@contextlib.contextmanager
def chromium():
    with playwright.sync_playwright() as driver:
        options = {"args": ["--enable-unsafe-swiftshader"]}
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), **options)
        yield browser
        browser.close()


class Cockpit:
    """`sim` is the probe, and `graph` the process that prints the address."""

    def __init__(self, sim, graph, browser):
        self.sim, self.errors, self.addresses = sim, [], []
        found = sim.until(lambda: re.search(r"at (http\S+)\n", graph.output), "an address")
        self.url = found[1]
        self.page = page = browser.new_context(viewport=DESKTOP, has_touch=True).new_page()
        page.set_default_timeout(180_000)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))
        page.on("request", lambda request: self.addresses.append(request.url))
        page.on("websocket", lambda socket: self.addresses.append(socket.url))
        self._touchscreen = page.context.new_cdp_session(page)

    def open(self, url=None):
        self.page.goto((url or self.url) + "?light")
        self.page.wait_for_selector("#scene.ready")

    def text(self, selector):
        return self.page.text_content(selector)

    def click(self, selector):
        self.page.click(selector, force=True)  # waiting for still frames is slow in software

    def until(self, condition, what):
        """Asking the page is slow, so the probe catches up between two questions."""

        def caught_up():
            for _ in range(20):
                self.sim._executor.spin_once(timeout_sec=0.002)
            return condition()

        return self.sim.until(caught_up, what)

    def told(self, words, notice="#problem"):
        """Waits for the words. Gives the labels of the buttons beside them."""
        self.until(lambda: words in self.text(notice), f"the words {words!r}")
        return self.page.locator(f"{notice} button").all_text_contents()

    def take_advice(self, label, notice="#problem"):
        self.click(f"{notice} button:text-is('{label}')")

    def walk(self, distance):
        """With W. A page that stalls for seconds loses its stage, so press again if it has."""
        start = self.sim.position

        def has_gone():
            if self.page.get_attribute("[data-stage=stop]", "aria-pressed") == "true":
                self.page.keyboard.press("w")
            return self.sim.position[0] > start[0] + distance

        self.until(has_gone, "the robot to walk")

    def until_still(self):
        self.until(lambda: np.hypot(*self.sim.run(0.3)[:2]) < 0.05, "the robot to stop")

    def touch(self, kind, *points):
        """Each point is a finger's number, x and y. An end lifts those that it names, or all."""
        fingers = [{"id": number, "x": x, "y": y} for number, x, y in points]
        event = {"type": f"touch{kind}", "touchPoints": fingers}
        self._touchscreen.send("Input.dispatchTouchEvent", event)

    def picture(self):
        """The scene as it is on the screen, with nothing over it: rows of red, green and blue."""
        cover = "(parts, seen) => parts.forEach(part => part.style.opacity = seen)"
        self.page.eval_on_selector_all(".overlay", cover, "0")
        shot = self.page.screenshot(clip=self.page.locator("#scene").bounding_box())
        self.page.eval_on_selector_all(".overlay", cover, "")
        return np.asarray(Image.open(io.BytesIO(shot)).convert("RGB"), dtype=int)

    def sees(self, **least):
        """Waits until so many pixels have the colour of each thing. Gives where they are."""

        def found():
            places = things_in(self.picture())
            return all(len(places[name]) >= count for name, count in least.items()) and places

        return self.until(found, f"a picture with {least}")

    def hidden_controls(self):
        """Those that no scrolling brings under a finger."""
        return self.page.evaluate("""() => [...document.querySelectorAll(
            "button, input, select, #joystick")].filter((part) => {
            if (!part.offsetParent) return false;
            part.scrollIntoView({ block: "nearest" });
            const { left, top, right, bottom } = part.getBoundingClientRect();
            const [x, y] = [(left + right) / 2, (top + bottom) / 2];
            const isOn = (...point) => part.contains(document.elementFromPoint(...point));
            return !(isOn(x, y) && isOn(left + 3, y) && isOn(right - 3, y));
        }).map((part) => part.outerHTML)""")


def things_in(picture):
    """The pixels, as (row, column), of the built-in quadruped's shell and of two markers."""
    red, green, blue = picture.transpose(2, 0, 1)
    colours = {
        "robot": (picture.min(axis=2) > 165) & (np.ptp(picture, axis=2) < 14),
        "polygon": (green > red + 25) & (green > blue + 8),
        "zmp": (red > green + 70) & (blue > green + 25),
    }
    return {name: np.argwhere(mask) for name, mask in colours.items()}


class Network(contextlib.ExitStack):
    """Another way to a cockpit on loopback, which can fall silent as a radio link does."""

    def __init__(self, url):
        super().__init__()
        self._port = int(url.rstrip("/").rpartition(":")[2])
        self._door = self.enter_context(socket.create_server(("127.0.0.1", 0)))
        self.url = f"http://127.0.0.1:{self._door.getsockname()[1]}/"
        self.is_up = threading.Event()
        self.is_up.set()
        self.callback(self.is_up.set)
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                near = self.enter_context(self._door.accept()[0])
                far = self.enter_context(socket.create_connection(("127.0.0.1", self._port)))
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, source, sink):
        with contextlib.suppress(OSError):
            while data := source.recv(1 << 16):
                self.is_up.wait()
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)
