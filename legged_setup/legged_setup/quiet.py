"""`python -m legged_setup.quiet MODULE`: runs a node, which Ctrl-C ends at once while it starts."""

import importlib
import signal
import sys

if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    importlib.import_module(sys.argv.pop(1)).main()
