#!/usr/bin/env python3
"""Measures how many planted bugs acctwin finds, and how many it names rightly.

Every mutant counts as wrong unless harmless.txt lists it. A listed one must
print what its original does, and should raise nothing. Prints a Markdown table,
and exits 1 if a target is missed.
"""

import argparse
import json
import os
import random
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mutants import FORTRAN, C, Mutant, mutate, mutate_late

HERE = Path(__file__).resolve().parent
LONG_RUNS = HERE / "long"
ORIGINALS = sorted(
    [*HERE.glob("programs/*"), *HERE.parent.glob("programs/*.c"), *LONG_RUNS.glob("*.c")]
)
DRIVERS = {".c": "acctwin-cc", ".cpp": "acctwin-c++", ".f90": "acctwin-fortran"}
LANGUAGES = {".c": "C", ".cpp": "C++", ".f90": "Fortran"}
LATE_SEEDS = 2
FOUND = 0.99
NAMED = 0.90
SECONDS = 60


@dataclass
class Run:
    output: bytes
    findings: list[dict[str, Any]]


@dataclass
class Trial:
    label: str
    group: str
    mutant: Mutant
    changes_output: bool
    findings: list[dict[str, Any]]

    def is_named(self) -> bool:
        """Whether the first finding has the right kind and variable.

        A function may know the variable by another name; then a note must
        quote the clause that mapped it. A struct may be named by its member.
        """
        if not self.findings:
            return False
        first = self.findings[0]
        notes = " ".join(note["message"] for note in first["notes"])
        names = {first["variable"], *re.findall(r"'([^'\[( ]+)[\[(]", notes)}
        names.add(re.split(r"\.|->|%", first["variable"])[0])
        variables = self.mutant.variables
        return first["kind"] in self.mutant.kinds and (
            not variables or bool(names & set(variables))
        )


def run(launcher: list[str], program: Path, *options: str) -> Run:
    reports = Path(tempfile.mkdtemp(dir=program.parent))
    settings = ",".join([f"json={reports}/run.json", "silent", "exitcode=0", *options])
    try:
        output = subprocess.run(
            [*launcher, str(program)],
            env={**os.environ, "ACCTWIN_COMPARE": settings},
            capture_output=True,
            cwd=program.parent,
            timeout=SECONDS,
        ).stdout
    except subprocess.TimeoutExpired:
        output = b"timed out"
    records = [
        json.loads(line)
        for report in sorted(reports.iterdir())
        for line in report.read_text().splitlines()
    ]
    return Run(output, [r for r in records if r["type"] == "finding" and r["severity"] == "error"])


def examine(arguments: argparse.Namespace, original: Path, source: str) -> tuple[Run, Run]:
    """Runs `source` on the device alone, and with the default checks."""
    with tempfile.TemporaryDirectory() as folder:
        path, program = Path(folder, original.name), Path(folder, "program")
        path.write_text(source)
        build = [arguments.bin_dir.resolve() / DRIVERS[original.suffix.lower()], "-w"]
        build += ["-fauto-compare", "-fno-implicit-reduction", f"-I{original.parent}", path]
        build += ["-O2"] * (original.parent == LONG_RUNS) + shlex.split(arguments.flags)
        subprocess.run([*map(str, build), "-lm", "-o", program], cwd=folder, check=True)
        return run(arguments.launcher, program, "disable"), run(arguments.launcher, program)


def mutants_of(original: Path) -> list[tuple[Mutant, str]]:
    source = original.read_text()
    if original.parent == LONG_RUNS:
        return [each for seed in range(LATE_SEEDS) for each in mutate_late(source, seed)]
    return list(mutate(source, FORTRAN if original.suffix.lower() == ".f90" else C))


def try_program(
    arguments: argparse.Namespace, original: Path, pool: ThreadPoolExecutor
) -> list[Trial]:
    expected, checked = examine(arguments, original, original.read_text())
    if not expected.output or checked.findings:
        sys.exit(f"{original} prints nothing or raises a finding")
    group = "long runs" if original.parent == LONG_RUNS else LANGUAGES[original.suffix.lower()]

    def steady(output: bytes) -> list[bytes]:
        return [line for line in output.splitlines() if not re.search(arguments.ignore, line)]

    def attempt(pair: tuple[Mutant, str]) -> Trial:
        mutant, text = pair
        alone, checked = examine(arguments, original, text)
        label = f"{original.name}:{mutant.line} {mutant.operator} {mutant.target}".strip()
        changed = steady(alone.output) != steady(expected.output)
        return Trial(label, group, mutant, changed, checked.findings)

    print(original.name, file=sys.stderr)
    mutants = mutants_of(original)
    if arguments.sample < len(mutants):
        mutants = random.Random(1).sample(mutants, arguments.sample)
    return list(pool.map(attempt, mutants))


def print_row(title: str, trials: list[Trial]) -> None:
    counts = [
        len(trials),
        sum(trial.changes_output for trial in trials),
        sum(bool(trial.findings) for trial in trials),
        sum(trial.is_named() for trial in trials),
    ]
    print(f"| {title} | {' | '.join(map(str, counts))} |")


def publish(wrong: list[Trial], harmless: list[Trial]) -> bool:
    print("| Mutation | Wrong | Output changed | Found | Named |")
    print("|---|--:|--:|--:|--:|")
    for operator in sorted({trial.mutant.operator for trial in wrong}):
        print_row(operator, [trial for trial in wrong if trial.mutant.operator == operator])
    for group in sorted({trial.group for trial in wrong}):
        print_row(f"*All in {group}*", [trial for trial in wrong if trial.group == group])
    print_row("**All**", wrong)
    misnamed = [trial for trial in wrong if not trial.is_named()]
    alarms = [trial for trial in harmless if trial.findings or trial.changes_output]
    print(f"\n{len(harmless) - len(alarms)} of {len(harmless)} harmless mutants are quiet.\n")
    for trial in misnamed + alarms:
        got = ", ".join(f"{each['kind']} {each['variable']}" for each in trial.findings)
        output = "changed" if trial.changes_output else "same"
        print(f"{trial.label}: {got or 'nothing found'} (output {output})")
    return (
        sum(bool(trial.findings) for trial in wrong) >= FOUND * len(wrong)
        and len(wrong) - len(misnamed) >= NAMED * len(wrong)
        and not alarms
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bin_dir", type=Path, help="the folder that holds acctwin-cc")
    parser.add_argument("programs", type=Path, nargs="*", help="default: the project's own")
    parser.add_argument("--flags", default="", help="more flags and files for each build")
    parser.add_argument("--launcher", type=shlex.split, default=[], help="such as 'mpirun -n 2'")
    parser.add_argument("--sample", type=int, default=sys.maxsize, help="mutants of each program")
    parser.add_argument(
        "--ignore", type=str.encode, default="(?!)", help="a pattern for output lines that vary"
    )
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_intermixed_args()
    lines = (HERE / "harmless.txt").read_text().splitlines()
    listed = {line.partition("#")[0].strip() for line in lines}
    with ThreadPoolExecutor(arguments.jobs) as pool:
        trials = [
            trial
            for program in arguments.programs or ORIGINALS
            for trial in try_program(arguments, program.resolve(), pool)
        ]
    met = publish(
        [trial for trial in trials if trial.label not in listed],
        [trial for trial in trials if trial.label in listed],
    )
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
