"""Runs the suites and prints a table for each."""

import argparse
from importlib.metadata import version

from benchmarks.suites import amsb, at_rest, behaviour

SUITES = {
    "at-rest": (at_rest, "agent-memory-integrity"),
    "behaviour": (behaviour, "agent-memory-integrity"),
    "amsb": (amsb, "agent-memory-guard"),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.suites", description=__doc__)
    parser.add_argument("--only", choices=SUITES, help="run one suite")
    only = parser.parse_args().only
    for name in [only] if only else SUITES:
        suite, package = SUITES[name]
        print(f"\n## {name}: {package} {version(package)}, memsieve {version('memsieve')}\n")
        suite.report()


if __name__ == "__main__":
    main()
