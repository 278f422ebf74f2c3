"""Times the programs in every build."""

import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from builds import Program, Run, Toolchain
from tables import Target, table

# By how much of its arrays a launch touches.
WHOLE = ["ostencil", "olbm", "omriq", "palm", "ep", "cg", "csp", "minighost", "ilbdc", "bt"]
PARTIAL = ["wavefront", "planes", "multigrid"]
NAMES = WHOLE + PARTIAL
PLAIN = ["serial", "openmp", "device"]
TIMED = [*PLAIN, "values", "all"]
FUSED = ["fma", "all-fma"]
COMPARING = {"values": "`=values`", "all": "`-fauto-compare`"}
# Runs of the `values` build with an option.
OPTIONS = ["scanhost", "taketurns"]
PHASES = ["serial", "device", "transfer", "compare", "upkeep"]


@dataclass
class Result:
    name: str
    # The fastest run, and the processor time to compile and link, of each build.
    runs: dict[str, Run]
    compiles: dict[str, float]

    @property
    def floor(self) -> float:
        return self.runs["serial"].seconds + self.runs["device"].seconds

    def time_ratio(self, way: str) -> float:
        return self.runs[way].seconds / self.floor

    @property
    def twin_ratio(self) -> float:
        return self.runs["taketurns"].phase("serial")[0] / self.runs["serial"].seconds

    @property
    def openmp_ratio(self) -> float:
        return self.runs["device"].seconds / self.runs["openmp"].seconds

    def memory_ratio(self, way: str) -> float:
        return self.runs[way].mib / self.runs["device"].mib

    def compile_ratio(self, way: str) -> float:
        return self.compiles[way] / self.compiles["serial"]


class Benchmark:
    """Builds a program in every way, and checks the builds that are not timed."""

    def __init__(self, name: str, size: str, tools: Toolchain, folder: Path) -> None:
        self.name, self.size = name, size
        self.builds = {way: Program(name, way, tools, folder) for way in [*TIMED, *FUSED]}
        self.runs: dict[str, Run] = {}
        for way in FUSED:
            self.run(way)

    def run(self, way: str) -> None:
        run = (self.builds["values"].run(self.size, options=f"timing,{way}") if way in OPTIONS
               else self.builds[way].run(self.size, options="timing"))
        if way not in PLAIN and (not run.count("values_compared") or any(
                summary["regions_skipped"] or summary["arrays_skipped"] or summary["warnings"]
                for summary in run.summaries)):
            sys.exit(f"{self.name} was not checked cleanly and in full: {run.summaries}")
        self.runs[way] = min(run, self.runs.get(way, run))

    def time_once(self) -> None:
        for way in [*TIMED, *OPTIONS]:
            self.run(way)

    def result(self) -> Result:
        return Result(self.name, self.runs,
                      {way: each.compile_seconds for way, each in self.builds.items()})


def tables(results: list[Result]) -> list[str]:
    counts = table(
        ["Program", "Arrays compared", "Values compared", "Arrays that differ", "with FMA",
         "Values tolerated", "with FMA"],
        [[each.name] + [f"{each.runs[way].count(key):,}" for way, key in (
            ("values", "arrays_compared"), ("values", "values_compared"),
            ("values", "arrays_differing"), ("fma", "arrays_differing"),
            ("values", "values_tolerated"), ("fma", "values_tolerated"))] for each in results])
    seconds = table(
        ["Seconds", "Serial", "OpenMP", "Device only", "`=values`", "`-fauto-compare`"],
        [[each.name] + [f"{each.runs[way].seconds:.2f}" for way in TIMED] for each in results])
    phases = table(
        ["Seconds in `=values`", *map(str.capitalize, PHASES)],
        [[each.name] + [f"{each.runs['values'].phase(phase)[0]:.3f}" for phase in PHASES]
         for each in results])
    ratios = table(
        ["Ratios", "`=values`", "with `scanhost`", "`-fauto-compare`", "Twin", "CPU device",
         "Memory, `=values`", "Memory, `-fauto-compare`", "Compile"],
        [[each.name] + [f"{ratio:.2f}" for ratio in (
            *map(each.time_ratio, ("values", "scanhost", "all")), each.twin_ratio,
            each.openmp_ratio, *map(each.memory_ratio, COMPARING), each.compile_ratio("all"))]
         for each in results])
    return [counts, seconds, phases, ratios]


def time_targets(results: list[Result]) -> list[Target]:
    found = []
    for names, group, way, mean, worst in (
            (WHOLE, "whole arrays", "values", 1.0, 2.5), (WHOLE, "whole arrays", "all", 1.4, 2.5),
            (PARTIAL, "parts", "values", 1.1, 1.5), (PARTIAL, "parts", "all", 1.8, 2.5)):
        if ratios := [each.time_ratio(way) for each in results if each.name in names]:
            measure = f"{COMPARING[way]} / (serial + device only), {group}"
            found += [Target(f"{measure}, mean", geometric_mean(ratios), mean),
                      Target(f"{measure}, worst", max(ratios), worst)]
    return found


def targets(results: list[Result]) -> list[Target]:
    return time_targets(results) + [
        Target("Twin / serial, mean", geometric_mean(each.twin_ratio for each in results), 0.6),
        Target("Device only / OpenMP, mean",
               geometric_mean(each.openmp_ratio for each in results), 1.2),
        *(Target(f"Peak memory, {COMPARING[way]} / device only, worst",
                 max(each.memory_ratio(way) for each in results), limit)
          for way, limit in (("values", 2), ("all", 3))),
        *(Target(f"Compile and link, {label} / plain `-O2`, worst",
                 max(each.compile_ratio(way) for each in results), 3)
          for way, label in COMPARING.items()),
    ]
