"""A system's Python: libraries that are missing or old, and a place that is read-only."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
KERNEL = """
import numpy as np
from legged_model.numerics.small_matrices import cross
cross(np.ones(3), np.ones(3))
print(sum(cross.stats.cache_hits.values()), cross.stats.cache_path)
"""


def python(code, *paths, **environment):
    folders = os.pathsep.join(map(str, [*paths, *ROOT.glob("legged_*")]))
    environment = {**os.environ, "PYTHONPATH": folders, **environment}
    return subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, text=True
    )


@pytest.mark.parametrize("program", ["gait", "balance", "simulator", "cockpit", "legged"])
def test_a_program_without_numba_says_what_to_install_and_how(program, tmp_path):
    (share := tmp_path / "share" / "legged_model").mkdir(parents=True)
    manifest = (ROOT / "legged_model" / "package.xml").read_text()
    (share / "package.xml").write_text(manifest.replace('"0.59">numba', '"999">numba'))
    code = "import sys; sys.modules['numba'] = None; sys.argv[1:] = ['inspect', 'spider']\n"
    code += f"from legged_setup.programs import {program}; {program}()"
    result = python(code, AMENT_PREFIX_PATH=str(tmp_path))
    assert result.returncode == 2 and result.stderr.count("\n") == 1, result.stderr
    assert "numba>=999" in result.stderr and "ros2 run legged_setup install" in result.stderr


def test_a_coverage_with_no_tracer_type_does_not_stop_numba(tmp_path):
    """As 7.4 is, which Ubuntu 24.04 installs with colcon."""
    (tmp_path / "coverage").mkdir()
    (tmp_path / "coverage" / "__init__.py").write_text("from coverage import types")
    (tmp_path / "coverage" / "types.py").touch()
    result = python(KERNEL + "import coverage", tmp_path)
    assert result.returncode == 0, result.stderr


def test_a_read_only_install_with_no_home_compiles_once(tmp_path):
    install = tmp_path / "install"
    skipped = shutil.ignore_patterns("__pycache__")
    shutil.copytree(
        ROOT / "legged_model" / "legged_model", install / "legged_model", ignore=skipped
    )
    # A file in a folder's place stops root too, which permissions do not.
    (install / "legged_model" / "__pycache__").touch()
    (tmp_path / "home").touch()
    places = {"HOME": str(tmp_path / "home"), "XDG_CACHE_HOME": "", "TMPDIR": str(tmp_path)}
    runs = [python(KERNEL, install, NUMBA_CACHE_DIR="", **places).stdout.split() for _ in range(2)]
    assert [hits for hits, _ in runs] == ["0", "1"]
    assert Path(runs[1][1]).is_relative_to(tmp_path)
