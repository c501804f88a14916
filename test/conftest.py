"""Set before any test imports NumPy or ROS, and inherited by every process that tests start."""

import os
import signal

os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# A suite that is started in the background would hand down an ignored Ctrl-C.
signal.signal(signal.SIGINT, signal.default_int_handler)
# Tests must never reach a real robot.
os.environ.update(ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST", GZ_IP="127.0.0.1")
for name in ("ROS_STATIC_PEERS", "ROS_DISCOVERY_SERVER"):
    os.environ.pop(name, None)
