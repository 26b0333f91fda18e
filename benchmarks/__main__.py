"""Run the benchmarks, and print their results as Markdown tables."""

import argparse
import os
import platform
import time
import warnings
from importlib import import_module
from importlib.metadata import distributions

from benchmarks import grids, race

GROUPS = ("crossval", "grids", "scaling", "methods", "against_r", "widgets", "lessons", "grading")
NAMES = (*GROUPS, *(f"grids.{part}" for part in grids.PARTS))
LIBRARIES = ("numpy", "pandas", "scikit-learn", "statsmodels", "cvmatrix", "jupyterlab", "nbgrader")

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(NAMES)}; by default, all")
    parser.add_argument(
        "--cpu", action="store_true", help="use this process's CPU time, for a busy machine"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.names).difference(NAMES):
        parser.error(f"no such benchmark: {', '.join(unknown)}")
    if arguments.cpu:
        race.clock = time.process_time
    warnings.filterwarnings("ignore", message="Objective did not converge")  # a peer's lasso
    versions = {found.name.lower(): found.version for found in distributions()}
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()},")
    print(", ".join(f"{name} {versions[name]}" for name in LIBRARIES if name in versions))
    for name in arguments.names or GROUPS:
        group, *parts = name.split(".")
        print(f"\n## {name}")
        import_module(f"benchmarks.{group}").main(*parts)
