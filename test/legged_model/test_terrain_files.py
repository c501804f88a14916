import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from legged_model.errors import InputError
from legged_model.terrain import Ground
from legged_model.terrain.files import read_terrain

DOCS = Path(__file__).parents[2] / "docs" / "terrain.md"
YARD = "# Größe\nspheres:\n  - {center: [1, 0, 0], radius: 5e-1}\nexit: [4, 0]\n"


def read(tmp_path, content):
    path = tmp_path / "yard.yaml"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_terrain(path, 1.0)


def test_the_example_in_the_docs_reads(tmp_path):
    Image.new("L", (8, 8)).save(tmp_path / "hills.png")
    terrain = read(tmp_path, re.search(r"```yaml\n(.*?)```", DOCS.read_text(), re.S)[1])
    assert [len(terrain.spheres), len(terrain.boxes), len(terrain.walls)] == [1, 1, 1]
    assert terrain.heights.size and terrain.exit.size


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_however_it_was_saved(tmp_path, encoding):
    terrain = read(tmp_path, YARD.replace("\n", "\r\n").encode(encoding))
    assert terrain.spheres.tolist() == [[1, 0, 0, 0.5]]
    assert terrain.exit.tolist() == [4, 0]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (YARD.replace("5e-1", "-1"), "line 3: spheres.0.radius"),
        (YARD.replace("5e-1", ".nan"), "line 3: spheres.0.radius"),
        (YARD.replace("5e-1", "yes"), "line 3: spheres.0.radius"),
        (YARD.replace("center", "centre"), "line 3: spheres.0.centre: .* center, radius"),
        (YARD.replace("[4, 0]", "[4]"), "line 4: exit"),
        (YARD + "exit: [0, 0]\n", "line 5: exit is given twice"),
        (YARD + "version: 2\n", "line 5: version"),
        (YARD + "\tboxes: []\n", "line 5: not valid YAML"),
        ("version: yes\n", "line 1: version: expected a number"),
        ("[" * 100_000, "line 1.*nest"),
        ("#" * 600_000, "over the size limit"),
        ("", "empty"),
        ("- 1\n", "expected the keys version"),
        ("heightmap: {image: absent.png, width: 1, height: 1}", "heightmap.image.*absent.png"),
        ("heightmap: {image: yard.yaml, width: 1, height: 1}", "heightmap.image"),
    ],
    ids=range(15),
)
def test_a_bad_file_names_its_line_or_key(tmp_path, content, words):
    with pytest.raises(InputError, match=f"yard.yaml.*{words}"):
        read(tmp_path, content)


@pytest.mark.parametrize(("dtype", "white"), [(np.uint8, 255), (np.uint16, 65535)])
def test_the_top_of_a_heightmap_is_toward_y(tmp_path, dtype, white):
    pixels = np.zeros((4, 8), dtype)
    pixels[:2, 4:] = white
    Image.fromarray(pixels).save(tmp_path / "map.png")
    terrain = read(tmp_path, "heightmap: {image: map.png, width: 8, height: 2, center: [10, 0]}")
    probes = [(12, 1, 9), (12, -1, 9), (8, 1, 9), (20, 1, 9)]
    assert Ground(terrain, 1.0).height_below(probes) == pytest.approx([2, 0, 0, 0])


def test_a_bare_image_is_sized_for_the_robot_and_a_huge_one_is_refused(tmp_path):
    Image.new("RGB", (16, 16), "white").save(tmp_path / "small.png")
    assert read_terrain(tmp_path / "small.png", 0.3).heights.max() == pytest.approx(0.3)
    Image.new("1", (5000, 10)).save(tmp_path / "wide.png")
    with pytest.raises(InputError, match="scale it down"):
        read_terrain(tmp_path / "wide.png", 0.3)
