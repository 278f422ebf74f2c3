#!/usr/bin/env python3
"""Measures how often an error of one part in a million in one `double` result is caught.

Each command runs a program that was built with -fauto-compare, and gets an equal share of the
trials. A trial draws one comparison of a `double` variable, and one of its values that is not zero.
Exits 1 if fewer than 99% are caught.
"""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

CAUGHT = 0.99


def run(runtime: Path, command: str, rate: float) -> list[str]:
    """`rate` is the mean number of trials in each comparison."""
    with tempfile.NamedTemporaryFile("r") as log:
        settings = {
            "LD_PRELOAD": str(runtime.resolve()),
            "INJECT_LOG": log.name,
            "INJECT_RATE": str(rate),
            # Otherwise equal arrays would not come to the check that plants the error.
            "ACCTWIN_COMPARE": "silent,wholearrays,serialtwin",
            "OMP_NUM_THREADS": "1",
        }
        subprocess.run(shlex.split(command), env=os.environ | settings, capture_output=True)
        return log.read().splitlines()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runtime", type=Path, help="the target acctwin-injecting-runtime")
    parser.add_argument("commands", nargs="+")
    parser.add_argument("--trials", type=int, default=1000, help="about how many, in all")
    arguments = parser.parse_args()
    totals: Counter[str] = Counter()
    for command in arguments.commands:
        comparisons = run(arguments.runtime, command, 1e-12).count("compared")
        if not comparisons:
            sys.exit(f"'{command}' compares no doubles")
        rate = arguments.trials / len(arguments.commands) / comparisons
        lines = run(arguments.runtime, command, rate)
        own = Counter(line.split()[0] for line in lines)
        print(f"{command}: {own['caught']} of {own['caught'] + own['missed']} caught")
        print("".join(f"  {line}\n" for line in lines if line.startswith("missed")), end="")
        totals += own
    trials = totals["caught"] + totals["missed"]
    print(f"{totals['caught']} of {trials} caught")
    return int(not trials or totals["caught"] < CAUGHT * trials)


if __name__ == "__main__":
    sys.exit(main())
