#!/usr/bin/env python3
"""Measures what comparing costs, and writes tables and plots.

Exits 1 if a program fails its own check or draws a finding, or if a target is
missed. The targets are judged at the sizes medium and large.
"""

import argparse
import sys
import tempfile
from pathlib import Path
from typing import Iterator

import micro
import suite
from builds import CORES, Toolchain
from tables import target_table

MICRO = ["engine", "tiny", "growth"]


def read_arguments() -> argparse.Namespace:
    def part(word: str) -> str:
        if word.lower() not in suite.NAMES + MICRO:
            raise argparse.ArgumentTypeError(f"there is no benchmark '{word}'")
        return word.lower()

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", type=part, default=suite.NAMES + MICRO, metavar="NAME",
                        help=f"any of {', '.join(suite.NAMES + MICRO)} (default: all)")
    parser.add_argument("--size", type=str.lower, choices=["small", "medium", "large"],
                        default="medium")
    parser.add_argument("--offload-arch", type=str.lower, default="", metavar="GPU",
                        help="such as sm_90 or gfx90a (default: the CPU device)")
    parser.add_argument("--rounds", type=int, default=3, help="the fastest counts (default: 3)")
    parser.add_argument("--build", type=Path, default=Path("build"), help="acctwin's build folder")
    parser.add_argument("--out", type=Path, help="default: benchmarks/results in the build folder")
    parser.add_argument("--no-plots", action="store_true", help="do without Matplotlib")
    args = parser.parse_args()
    if args.rounds < 1:
        parser.error("--rounds must be at least 1")
    if not (args.build / "bin/acctwin-cc").exists():
        parser.error(f"{args.build} has no bin/acctwin-cc; scripts/benchmark builds it")
    return args


def progress(step: str, names: list[str]) -> Iterator[str]:
    for number, name in enumerate(names, 1):
        print(f"{step}: {name} ({number} of {len(names)})", file=sys.stderr)
        yield name


def main() -> int:
    args = read_arguments()
    build = args.build.resolve()
    out = args.out or build / "benchmarks/results"
    out.mkdir(parents=True, exist_ok=True)
    names = [name for name in suite.NAMES if name in args.parts]
    points, targets = [], []
    with tempfile.TemporaryDirectory() as temporary:
        tools, folder = Toolchain(build / "bin", args.offload_arch), Path(temporary)
        benchmarks = [suite.Benchmark(name, args.size, tools, folder)
                      for name in progress("Building, and checking with FMA", names)]
        for number in range(args.rounds):
            for _, each in zip(progress(f"Round {number + 1}", names), benchmarks):
                each.time_once()
        for part in progress("Timing", [part for part in MICRO if part in args.parts]):
            if part == "engine":
                points = micro.engine(build, folder)
                targets += micro.engine_targets(points)
            elif part == "tiny":
                targets += micro.tiny_regions(tools, folder)
            else:
                targets += micro.growth(args.rounds, tools, folder)

    results = [each.result() for each in benchmarks]
    sections = [f"Size {args.size}, {args.offload_arch or 'the CPU device'}, {CORES} cores, "
                f"fastest of {args.rounds}.\n"]
    if results:
        sections += suite.tables(results)
        if args.size != "small":
            targets = suite.targets(results) + targets
    if targets:
        sections.append(target_table(targets))
    (out / "results.md").write_text("\n".join(sections))
    print(*sections, sep="\n")
    if not args.no_plots:
        import plots
        if results:
            plots.times(results, out / "times.svg")
            plots.counts(results, out / "counts.svg")
        if points:
            plots.compare_time(points, results, out / "compare.svg")
    print(f"The results are in {out}")
    return int(any(each.missed for each in targets))


if __name__ == "__main__":
    sys.exit(main())
