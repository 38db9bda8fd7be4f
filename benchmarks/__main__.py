"""Runs the benchmarks that are named, or all of them, and prints each ratio beside its target."""

import argparse
import importlib
import os
import platform

SUITES = ("peers", "simulations", "learners", "calibration", "starting", "scaling")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=", ".join(SUITES))
    suites = parser.parse_args().suites or SUITES
    if unknown := set(suites) - set(SUITES):
        parser.error(f"no suite is called {min(unknown)}")
    # Before NumPy is imported: quod's workers use one thread, so its peers get the same.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"{machine}, Python {platform.python_version()}")
    for suite in suites:
        print(f"\n{suite}", flush=True)
        importlib.import_module(f"benchmarks.{suite}").main()


if __name__ == "__main__":
    main()
