"""Set before any test imports NumPy or ROS, and inherited by every process that tests start."""

import os
import signal

import pytest

os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# A suite that is started in the background would hand down an ignored Ctrl-C.
signal.signal(signal.SIGINT, signal.default_int_handler)
# Tests must never reach a real robot.
os.environ.update(ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST", GZ_IP="127.0.0.1")
for name in ("ROS_STATIC_PEERS", "ROS_DISCOVERY_SERVER"):
    os.environ.pop(name, None)


@pytest.hookimpl(hookwrapper=True)
def pytest_cmdline_main(config):
    """The whole default suite takes two processes, unless `-n` says otherwise."""
    option = config.option
    if not (option.file_or_dir or option.keyword or option.usepdb) and "not " in option.markexpr:
        if hasattr(config, "workerinput"):
            option.loadgroup = True
        elif getattr(option, "numprocesses", 0) is None:
            option.numprocesses, option.dist = 2, "loadgroup"
    yield


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """Graphs run one at a time, and a file's tests share their fixtures."""
    for item in items if config.pluginmanager.hasplugin("xdist") else ():
        group = "graphs" if item.get_closest_marker("ros") else item.path.stem
        item.add_marker(pytest.mark.xdist_group(group))
