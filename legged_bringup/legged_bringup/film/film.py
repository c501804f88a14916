"""Encodes the pictures of a run as a film."""

from pathlib import Path

import av
import numpy as np
from PIL import Image
from scipy.ndimage import uniform_filter1d

from legged_bringup.film.camera import HEIGHT, WIDTH, Camera
from legged_bringup.progress import progress
from legged_sim.results import Run

RATE = 25  # frames a second, which a GIF keeps exactly
STEADYING = 4.0  # sqrt(L / g) over which the camera's path is averaged, so that it does not bob
CODECS = {  # with the format of their pixels, and their options
    ".mp4": ("libx264", "yuv420p", {"preset": "veryfast", "crf": "20"}),
    ".webm": ("libvpx-vp9", "yuv420p", {"deadline": "realtime", "cpu-used": "6", "crf": "24"}),
    ".gif": ("gif", "pal8", {}),
}


def film_run(run: Run, path: Path) -> None:
    """In real time. The file's suffix chooses the format."""
    time, camera = run.truth.time, Camera(run)
    samples = np.searchsorted(time, np.arange(0, run.final.time, 1 / RATE) - 1e-9)
    samples = samples.clip(max=len(time) - 1)
    frames = 1 + round(STEADYING * run.robot.time_scale * RATE)
    centres = uniform_filter1d(run.truth.com[samples], frames, axis=0, mode="nearest")
    centres[:, 2] -= run.robot.com_height / 4
    codec, pixels, options = CODECS[path.suffix.lower()]
    with path.open("wb") as file, av.open(file, "w", path.suffix.lower()[1:]) as container:
        stream = container.add_stream(codec, RATE, options=options)
        encoder = stream.codec_context
        encoder.width, encoder.height, encoder.pix_fmt = WIDTH, HEIGHT, pixels
        with progress("filming") as show:
            for sample, centre in zip(samples, centres):
                container.mux(stream.encode(_frame(camera.picture(sample, centre), pixels)))
                show(sample / len(time))
        container.mux(stream.encode())


def _frame(image: Image.Image, pixels: str) -> av.VideoFrame:
    if pixels != "pal8":
        return av.VideoFrame.from_image(image)
    palette = image.resize((WIDTH // 6, HEIGHT // 6), Image.Resampling.NEAREST).quantize()  # quick
    image = image.quantize(palette=palette, dither=Image.Dither.NONE)
    argb = np.full((256, 4), 255, np.uint8)
    colours = np.reshape(image.getpalette() or (), (-1, 3))
    argb[: len(colours), 1:] = colours
    return av.VideoFrame.from_ndarray((np.asarray(image), argb), format=pixels)
