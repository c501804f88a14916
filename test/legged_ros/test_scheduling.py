"""Real-time priority and memory, each in a process of its own."""

import json
import subprocess
import sys

import pytest

CLAIM = """
import json, os, pathlib, resource, threading, time
from legged_ros.scheduling import claim
threading.Thread(target=time.sleep, args=(60,), daemon=True).start()
if {refuse}:
    for limit in (resource.RLIMIT_RTPRIO, resource.RLIMIT_MEMLOCK):
        resource.setrlimit(limit, (0, 0))
    if not os.getuid():
        os.setuid(65534)
refused = claim({priority})
priorities = [os.sched_getparam(int(t)).sched_priority for t in os.listdir("/proc/self/task")]
locked = pathlib.Path("/proc/self/status").read_text().split("VmLck:")[1].split()[0]
print(json.dumps([refused, priorities, int(locked)]))
"""
RELEASE = """
import pathlib, re, numpy, scipy.optimize
from legged_model.numerics.small_matrices import norm
from legged_ros.memory import release_start_up_memory
def mapped():
    return int(re.search(r"RssFile:\\s+(\\d+)", pathlib.Path("/proc/self/status").read_text())[1])
norm(numpy.ones(3))
before = mapped()
release_start_up_memory()
print([mapped() / before, norm(numpy.ones(4)), scipy.optimize.brentq(lambda x: x - 1, 0, 3)])
"""


def answer(code):
    return json.loads(subprocess.check_output([sys.executable, "-c", code]))


def test_every_thread_gets_the_priority():
    if subprocess.run(["chrt", "--fifo", "7", "true"], check=False).returncode:
        pytest.skip("this user may not have real-time priority")
    refused, priorities, locked = answer(CLAIM.format(priority=7, refuse=False))
    assert len(priorities) > 1 and set(priorities) == {7} and "priority" not in refused
    assert (locked > 0) == (not refused)


def test_what_is_refused_is_named_with_its_remedy():
    refused, priorities, locked = answer(CLAIM.format(priority=7, refuse=True))
    assert "priority 7 was not granted: raise rtprio" in refused and "memlock" in refused
    assert set(priorities) == {0} and locked == 0


def test_nothing_is_asked_for_by_default():
    refused, priorities, locked = answer(CLAIM.format(priority=0, refuse=False))
    assert (refused, set(priorities), locked) == ("", {0}, 0)


def test_the_compiler_s_pages_are_given_back_and_everything_still_works():
    share, length, root = answer(RELEASE)
    assert share < 0.8 and (length, root) == (2, pytest.approx(1))
