#!/usr/bin/env python3
"""Measures how many planted bugs `acctwin fix` mends, in up to three rounds.

A mutant is mended if it then raises no finding and prints what its original does.
Prints a Markdown table, and exits 1 if an edit left a program quiet and wrong.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from run import DRIVERS, LONG_RUNS, ORIGINALS, Run, mutants_of, run

ROUNDS = 3
OUTCOMES = ["Mended", "No finding", "No edit", "Still has a finding", "Quiet and wrong"]


def build_and_run(bin_dir: Path, original: Path, source: Path) -> Run:
    program = source.with_name("program")
    flags = ["-w", "-fauto-compare", "-fno-implicit-reduction", f"-I{original.parent}", "-lm"]
    driver = bin_dir / DRIVERS[original.suffix.lower()]
    subprocess.run([driver, source, *flags, "-o", program], cwd=source.parent, check=True)
    return run([], program)


def mend(bin_dir: Path, original: Path, text: str, expected: bytes) -> tuple[str, str]:
    """Gives the outcome, and what `acctwin fix` said."""
    said = ""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, original.name)
        source.write_text(text)
        for done in range(ROUNDS + 1):
            try:
                ran = build_and_run(bin_dir, original, source)
            except subprocess.CalledProcessError:
                return "Still has a finding", said + "it does not compile"
            if not ran.findings and not done:
                return "No finding", said
            if not ran.findings:
                return "Mended" if ran.output == expected else "Quiet and wrong", said
            [report] = Path(folder).glob("*/run.json")
            fixed = subprocess.run([bin_dir / "acctwin", "fix", "--write", report],
                                   cwd=folder, capture_output=True, text=True)
            report.unlink()
            said += fixed.stderr
            if fixed.returncode:
                return "Still has a finding" if done else "No edit", said
    return "Still has a finding", said


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bin_dir", type=Path, help="the folder that holds acctwin-cc")
    parser.add_argument("programs", type=Path, nargs="*", help="default: all but the long runs")
    parser.add_argument("--sample", type=int, default=sys.maxsize, help="mutants of each program")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    bin_dir = arguments.bin_dir.resolve()
    totals: dict[str, Counter[str]] = {}
    for given in arguments.programs or [each for each in ORIGINALS if each.parent != LONG_RUNS]:
        original = given.resolve()
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, original.name)
            copy.write_text(original.read_text())
            expected = build_and_run(bin_dir, original, copy).output
        mutants = mutants_of(original)
        if arguments.sample < len(mutants):
            mutants = random.Random(1).sample(mutants, arguments.sample)
        with ThreadPoolExecutor(arguments.jobs) as pool:
            results = pool.map(lambda each: mend(bin_dir, original, each[1], expected), mutants)
            for (mutant, _), (outcome, said) in zip(mutants, results):
                totals.setdefault(mutant.operator, Counter())[outcome] += 1
                print(f"{original.name}:{mutant.line} {mutant.operator} {mutant.target}: {outcome}",
                      said if outcome != "Mended" else "", file=sys.stderr, flush=True)
    rows = {**dict(sorted(totals.items())), "**All**": sum(totals.values(), Counter[str]())}
    print(f"| Mutation | {' | '.join(OUTCOMES)} |\n|---|{'--:|' * len(OUTCOMES)}")
    for title, counts in rows.items():
        print(f"| {title} | {' | '.join(str(counts[outcome]) for outcome in OUTCOMES)} |")
    return int(rows["**All**"]["Quiet and wrong"] > 0)


if __name__ == "__main__":
    sys.exit(main())
