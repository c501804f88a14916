"""The first release's name for the program `legged_bench.pictures.terrain`."""

import runpy

if __name__ == "__main__":
    runpy.run_module("legged_bench.pictures.terrain", run_name="__main__")
