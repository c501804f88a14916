"""The first release's name for `legged_ros.node`, which programs still import."""

import importlib
import sys

sys.modules[__name__] = importlib.import_module("legged_ros.node")
