"""The first release's name for the program `legged_bench.pictures.cockpit`."""

import runpy

if __name__ == "__main__":
    runpy.run_module("legged_bench.pictures.cockpit", run_name="__main__")
