"""Times the engine alone, tiny regions, and the growth of cost."""

from dataclasses import dataclass
from pathlib import Path

from builds import Program, Toolchain, call
from tables import Target

COMPARING = (("`=values`", "values"), ("`-fauto-compare`", "all"))


@dataclass
class EnginePoint:
    type: str
    case: str
    size: int
    seconds: float
    memcmp_seconds: float


def engine(build: Path, folder: Path) -> list[EnginePoint]:
    output = call([build / "benchmarks/acctwin-engine-benchmark", str(256 << 20)], folder,
                  ACCTWIN_COMPARE="silent")
    return [EnginePoint(type, case, int(size), float(ours), float(plain))
            for type, case, size, ours, plain in map(str.split, output.splitlines())]


def engine_targets(points: list[EnginePoint]) -> list[Target]:
    cases = {"equal": ("equal", 1.1), "tolerated": ("half tolerated", 1.5)}
    return [Target(f"Engine / `memcmp`, 256 MiB of {each.type}, {cases[each.case][0]}",
                   each.seconds / each.memcmp_seconds, cases[each.case][1])
            for each in points if each.size == 256 << 20]


def tiny_regions(tools: Toolchain, folder: Path) -> list[Target]:
    found = []
    for label, way in COMPARING:
        program = Program("tiny", way, tools, folder)
        few, many = (float(program.run(mappings).output) for mappings in (10, 100_000))
        found += [Target(f"Tiny region, {label}, µs with 10 mappings", few, 10),
                  Target(f"Tiny region, {label}, µs with 100,000 mappings", many, 10),
                  Target(f"Tiny region, {label}, slower / faster of the two",
                         max(few, many) / min(few, many), 2)]
    return found


def growth(rounds: int, tools: Toolchain, folder: Path) -> list[Target]:
    """Both data sizes are beyond the caches. A limit of 12 leaves room for noise."""
    found = []
    for label, way in COMPARING:
        program = Program("growth", way, tools, folder)
        little, much, short, long = (
            min(program.run(length, steps) for _ in range(rounds))
            for length, steps in ((4_000_000, 4), (40_000_000, 4), (20_000, 1000),
                                  (20_000, 10_000)))
        found += [
            Target(f"Time for ten times the data, {label}", much.seconds / little.seconds, 12),
            Target(f"Time for ten times the steps, {label}", long.seconds / short.seconds, 12),
            Target(f"Memory for ten times the steps, {label}", long.mib / short.mib, 1.1)]
    return found
