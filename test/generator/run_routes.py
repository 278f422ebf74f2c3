#!/usr/bin/env python3
"""Checks acctwin's findings against generated programs that a model knows to be right or wrong.

A right one must print the model's sum, and draw no error. A wrong one must draw an error of
the model's kind, or a warning where a restart would look the same. Batches take -O0 and -O2
in turn. A program that fails is kept.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from memory_model import Verdict
from routes import LIBRARY, Program, assemble, generate
from run import ENVIRONMENT, TIMEOUT_SECONDS, execute, seed_range

BATCH = 20
KINDS = {
    Verdict.STALE: {"stale-on-host", "stale-on-device", "uninitialized"},
    Verdict.UNSET: {"uninitialized", "stale-on-device", "stale-on-host"},
    Verdict.EARLY: {"missing-wait"},
}


def judge(program: Program, ran: subprocess.CompletedProcess[str]) -> str:
    """The class of the result. Those that are faults are in capitals."""
    errors = re.findall(r": error: .* \[([a-z-]+)\]$", ran.stderr, re.MULTILINE)
    if ran.returncode != (1 if errors else 0):
        return "BAD STATUS"
    if isinstance(program.outcome, int):
        if errors:
            return "FALSE ALARM"
        return "right and quiet" if ran.stdout == f"{program.outcome}\n" else "BAD SUM"
    if errors:
        fits = any(errors[0] in KINDS[fault.verdict] for fault in program.outcome)
        return "wrong and found" if fits else "BAD KIND"
    is_warned = re.search(r": warning: .* \[stale-on-[a-z]+\]$", ran.stderr, re.MULTILINE)
    may_warn = all(fault.was_lost for fault in program.outcome)
    return "wrong and warned of" if is_warned and may_warn else "MISSED"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--seeds", type=seed_range, default="0:40", metavar="FIRST:END", help="END is left out")
    add("--bin", type=Path, default="build/bin", help="the folder of acctwin-cc")
    add("--clang-bin", type=Path, default="/usr/lib/llvm-22/bin", help="the folder of clang")
    add("--flags", default="-fauto-compare", help="acctwin's flags, as in --flags='-g'")
    add("--keep", type=Path, default="build/generated", help="the folder for programs that fail")
    return parser.parse_args()


def run_batches(arguments: argparse.Namespace, folder: Path) -> Counter[str]:
    library, source, binary = folder / "library.o", folder / "routes.c", folder / "routes"
    source.write_text(LIBRARY)
    execute([arguments.clang_bin / "clang", "-O2", "-fPIC", "-c", source, "-o", library])
    results: Counter[str] = Counter()
    for first in arguments.seeds[::BATCH]:
        seeds = range(first, min(first + BATCH, arguments.seeds.stop))
        programs = {seed: generate(seed) for seed in seeds}
        source.write_text(assemble(programs))
        flags = ["-O2" if first // BATCH % 2 else "-O0", *arguments.flags.split()]
        execute([arguments.bin / "acctwin-cc", *flags, source, library, "-o", binary])
        for seed, program in programs.items():
            ran = subprocess.run(
                [binary, str(seed)],
                capture_output=True,
                text=True,
                env=ENVIRONMENT,
                timeout=TIMEOUT_SECONDS,
            )
            result = judge(program, ran)
            results[result] += 1
            if result.isupper():
                arguments.keep.mkdir(parents=True, exist_ok=True)
                kept = arguments.keep / f"routes{seed}.c"
                kept.write_text(assemble({seed: program}) + f"/*\n{ran.stderr}*/\n")
                print(f"{kept}: {result} at {flags[0]}, {program.outcome}", flush=True)
    return results


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        results = run_batches(parse_arguments(), Path(folder))
    print(", ".join(f"{count} {result}" for result, count in sorted(results.items())))
    return 1 if any(result.isupper() for result in results) else 0


if __name__ == "__main__":
    sys.exit(main())
