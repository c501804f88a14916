"""`python -m legged_setup.quiet MODULE`: runs a node, which Ctrl-C ends at once while it starts."""

import sys

from legged_setup.programs import run_program

if __name__ == "__main__":
    run_program(sys.argv.pop(1))
