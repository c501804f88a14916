"""Films the cockpit for the README: python -m legged_bench.pictures.cockpit FILE.webp

The simulator runs in slow motion, so that a browser with no graphics processor can keep up, and the
film plays at the robot's true speed. A second page drives, since one that stalls for a screenshot
would stop the robot. It needs playwright and Chromium.
"""

import io
from pathlib import Path
from typing import Annotated

import typer
from PIL import Image
from playwright.sync_api import Page

from legged_bench.trials.cockpit import StandInPage, chromium, running_graph
from legged_model.files.writing import output_file

WINDOW = (1120, 690)
FRAME_TIME = 0.06  # s of the robot's: three balance states
LARGEST = 1_900_000  # bytes
QUALITIES = (70, 60, 50, 40, 25, 10)
LEAD_IN = 4.0  # s of walking before the film, to fill the plots
PUSH = 0.2  # in sqrt(g L), to the left
# The stage, whether a push begins it, and its seconds.
SCRIPT = (("walk", False, 1.2), ("trot", False, 2.0), ("trot", True, 1.8))
# These would tell of the filming, or not fit.
HIDDEN = "#figures div:has(#pace), #about, #hint"


def film(
    file: Path,
    pace: Annotated[float, typer.Option(min=0.025, max=1, help="Lower it if it jerks.")] = 0.03,
) -> None:
    """Write an animated WebP of the quadruped as it walks, trots and takes a push."""
    with running_graph(f"real_time_factor:={pace}") as (_, url), chromium() as browser:
        page = browser.new_page(viewport={"width": WINDOW[0], "height": WINDOW[1]})
        page.set_default_timeout(300_000)
        with StandInPage(url, with_scene=False) as driver:
            page.goto(url + "?fine")
            page.wait_for_selector("#scene.ready")
            page.eval_on_selector_all(HIDDEN, "parts => parts.forEach(p => p.hidden = true)")
            frames, times = _shoot(page, driver, pace)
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
    with output_file(file) as draft:
        draft.write_bytes(data.getvalue())
    print(f"{file}: {len(frames)} frames, {data.tell() / 1e6:.2f} MB")


def _shoot(page: Page, driver: StandInPage, pace: float) -> tuple[list[Image.Image], list[float]]:
    speeds = {stage["name"]: stage["speed"] for stage in driver.hello["stages"]}

    def take_stage(name: str) -> None:
        driver.stick = (speeds[name] / max(speeds.values()), 0.0)
        mark = "(all, name) => all.forEach(each => each.ariaPressed = each.dataset.stage === name)"
        page.eval_on_selector_all("[data-stage]", mark, name)

    def wait_until(time: float) -> None:
        while driver.time < time:
            page.wait_for_timeout(20)

    take_stage(SCRIPT[0][0])
    for factor, seconds in ((1.0, LEAD_IN), (pace, 3 * FRAME_TIME)):
        driver.send("tune", node="simulator", name="real_time_factor", value=factor)
        wait_until(driver.time + seconds)
    frames, times = [], [driver.time]
    for stage, is_pushed, seconds in SCRIPT:
        take_stage(stage)
        if is_pushed:
            driver.send("push", forward=0, left=PUSH)
        end = driver.time + seconds
        while driver.time < end:
            wait_until(times[-1] + 0.9 * FRAME_TIME)
            times.append(driver.time)
            frames.append(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
    return frames, times[1:]


if __name__ == "__main__":
    typer.run(film)
