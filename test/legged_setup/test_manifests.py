"""Each package.xml names all that its code imports, in the versions that pyproject.toml has."""

import ast
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
import tomli
from packaging.requirements import Requirement

from legged_drivers.kinds import SDKS
from legged_setup.install import EXTRAS
from legged_setup.requirements import requirements

ROOT = Path(__file__).parents[2]
PACKAGES = sorted(file.parent for file in ROOT.glob("legged_*/setup.py"))
NAMES = {"PIL": "pillow", "yaml": "pyyaml", "packaging": "python3-packaging"}  # of a module
NAMES |= {module.partition(".")[0]: name for sdk in SDKS.values() for module, name in sdk.items()}
NAMES |= {"ruamel": "ruamel.yaml", "Adafruit_PureIO": "adafruit-pureio"}
FROM_ROSDEP = {"pin", "xacro", "packaging"}
# Each is in Ubuntu 22.04 and later, under a key that rosdep resolves with apt.
APT_KEYS = {"matplotlib", "numpy", "packaging", "pil", "pip", "scipy", "venv", "yaml"}


def imported(package):
    modules = set()
    for file in set(package.rglob("*.py")) - {package / "setup.py"}:
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import):
                modules |= {each.name for each in node.names}
            elif isinstance(node, ast.ImportFrom):
                modules.add(node.module)
    roots = {each.partition(".")[0] for each in modules} - sys.stdlib_module_names
    return {NAMES.get(root, root) for root in roots - {package.name}}


def named(package, *tags):
    manifest = ElementTree.parse(package / "package.xml")
    return {each.text for tag in tags for each in manifest.iter(tag)}


@pytest.mark.parametrize("package", PACKAGES, ids=lambda package: package.name)
def test_a_manifest_names_every_import_and_no_key_that_stops_rosdep(package):
    assert imported(package) - named(package, "exec_depend", "pip_depend", "source_depend") == set()
    python_keys = {key for key in named(package, "exec_depend") if key.startswith("python3-")}
    assert python_keys <= {f"python3-{name}" for name in APT_KEYS}


def test_the_manifests_ask_pip_for_what_a_wheel_does():
    project = tomli.loads((ROOT / "pyproject.toml").read_text())["project"]
    wheel = [Requirement(text) for text in project["dependencies"]]
    found = requirements(package / "package.xml" for package in PACKAGES)
    assert set(found) == {each for each in wheel if each.name not in FROM_ROSDEP}


@pytest.mark.parametrize("extra", EXTRAS)
def test_an_extra_brings_the_same_sdks_to_a_workspace_as_to_a_wheel(extra):
    project = tomli.loads((ROOT / "pyproject.toml").read_text())["project"]
    manifest = [ROOT / "legged_drivers" / "package.xml"]
    added = set(requirements(manifest, [extra])) - set(requirements(manifest))
    assert added == set(map(Requirement, project["optional-dependencies"][extra]))
