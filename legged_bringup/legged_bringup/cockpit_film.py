"""Films the cockpit for the README: python -m legged_bringup.cockpit_film FILE.webp

The simulator runs in slow motion, so that a browser with no graphics processor can keep up, and the
film plays at the robot's true speed. It needs playwright and Chromium.
"""

import io
import shutil
from pathlib import Path
from typing import Annotated

import typer
from PIL import Image
from playwright.sync_api import Page, sync_playwright

from legged_bringup.cockpit_figures import StandInPage, running_graph

WINDOW = (1120, 700)
FRAME_TIME = 0.06  # s of the robot's: three balance states
LARGEST = 1_900_000  # bytes
QUALITIES = (70, 55, 40, 25, 10)
# What to click, and for how many seconds to film after it.
SCRIPT = (
    ("[data-stage=stop]", 0.3),
    ("[data-stage=walk]", 1.8),
    ("[data-push='0,1']", 1.3),
    ("[data-stage=trot]", 2.6),
)
# These would tell of the filming, not of the robot.
HIDDEN = "#figures div:has(#pace), #about"


def film(
    file: Path,
    pace: Annotated[float, typer.Option(min=0.025, max=1, help="Lower it if it jerks.")] = 0.05,
) -> None:
    """Write an animated WebP of the quadruped as it walks, takes a push and trots."""
    with running_graph(f"real_time_factor:={pace}") as (_, url), sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--enable-unsafe-swiftshader"]
        )
        page = browser.new_page(viewport={"width": WINDOW[0], "height": WINDOW[1]})
        page.set_default_timeout(300_000)
        with StandInPage(url, with_scene=False) as clock:
            page.goto(url)
            page.wait_for_selector("#scene.ready")
            page.eval_on_selector_all(HIDDEN, "parts => parts.forEach(p => p.hidden = true)")
            frames, times = _shoot(page, clock)
    durations = [round(1000 * (b - a)) for a, b in zip(times, [*times[1:], times[-1] + FRAME_TIME])]
    for quality in QUALITIES:
        data = io.BytesIO()
        frames[0].save(
            data,
            "WEBP",
            save_all=True,
            append_images=frames[1:],
            duration=durations,
            quality=quality,
        )
        if data.tell() <= LARGEST:
            break
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(data.getvalue())
    print(f"{file}: {len(frames)} frames, {data.tell() / 1e6:.2f} MB")


def _shoot(page: Page, clock: StandInPage) -> tuple[list[Image.Image], list[float]]:
    frames, times = [], [clock.time]
    for button, seconds in SCRIPT:
        page.dispatch_event(button, "click")
        end = clock.time + seconds
        while clock.time < end:
            while clock.time < times[-1] + 0.9 * FRAME_TIME:
                page.wait_for_timeout(20)
            times.append(clock.time)
            frames.append(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
            if "stage" in button:  # a page that stalls loses its stage
                page.dispatch_event(button, "click")
    return frames, times[1:]


if __name__ == "__main__":
    typer.run(film)
