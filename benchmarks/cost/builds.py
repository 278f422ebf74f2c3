"""Builds a benchmark in each way that is timed, and runs it."""

import json
import os
import re
import resource
import shlex
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

SOURCES = Path(__file__).resolve().parent.parent / "programs"
CORES = len(os.sched_getaffinity(0))
MPI_PROGRAM = "minighost"
RANKS = 2

# Builds by acctwin's drivers. `serial` and `openmp` are by Clang or Flang.
FLAGS: dict[str, list[str]] = {
    "device": [],
    "values": ["-fauto-compare=values"],
    "fma": ["-fauto-compare=values", "-fdevice-fma"],
    "all": ["-fauto-compare"],
    "all-fma": ["-fauto-compare", "-fdevice-fma"],
}


@dataclass(order=True)
class Run:
    seconds: float
    mib: float
    output: str
    # The JSON summary of each rank, if the build compares.
    summaries: list[dict[str, Any]] = field(compare=False)

    def count(self, key: str) -> int:
        return sum(summary[key] for summary in self.summaries)

    def phase(self, name: str) -> tuple[float, int]:
        """Returns the seconds and bytes of a phase, in the mean over ranks."""
        found = [re.findall(rf"{name} (\S+) s(?: for (\d+) bytes)?", summary["details"]["time"])[0]
                 for summary in self.summaries]
        return (sum(float(seconds) for seconds, _ in found) / len(found),
                sum(int(size or 0) for _, size in found) // len(found))


def as_openmp(source: str) -> str:
    """Gives the benchmarks' own loops to OpenMP, and drops their data movement."""
    def translate(directive: re.Match[str]) -> str:
        sentinel, words = directive[1], directive[2]
        kept = re.findall(r"\b(?:collapse|private|reduction)\([^)]*\)", words)
        loop = "for" if sentinel == "#pragma " else "do"
        for openacc, openmp in (("parallel loop", f"parallel {loop}"), ("loop vector", "simd"),
                                ("atomic update", "atomic update")):
            if words.startswith(openacc):
                return " ".join([f"{sentinel}omp {openmp}", *kept])
        return ""
    joined = re.sub(r"\\\n|&\n *!\$acc", " ", source)
    return re.sub(r"(#pragma |!\$)acc (.*)", translate, joined)


def call(command: list[Any], folder: Path, **variables: str) -> str:
    """Returns a command's output. Its failure, which a finding is, ends the run."""
    done = subprocess.run(command, cwd=folder, env={**os.environ, **variables}, text=True,
                          capture_output=True)
    if done.returncode:
        sys.exit(f"\n{done.stdout}{done.stderr}"
                 f"{shlex.join(map(str, command))} ended with status {done.returncode}")
    return done.stdout


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@dataclass
class Toolchain:
    drivers: Path
    # As for --offload-arch. Empty for the CPU device.
    gpu: str = ""

    @property
    def device_type(self) -> str:
        return "cpu" if not self.gpu else "radeon" if self.gpu.startswith("gfx") else "nvidia"


def is_fortran(name: str) -> bool:
    return (SOURCES / f"{name}.f90").exists()


class Program:
    """One build of one benchmark, made in `folder`."""

    def __init__(self, name: str, way: str, tools: Toolchain, folder: Path) -> None:
        self.name, self.tools, self.folder = name, tools, folder
        self.path = folder / f"{name}.{way}"
        fortran = is_fortran(name)
        source = next(SOURCES.rglob(f"{name}.*"))
        flags = ["-O2", "-march=native"]
        if way in FLAGS:
            compiler = str(tools.drivers / ("acctwin-fortran" if fortran else "acctwin-cc"))
            flags += FLAGS[way] + ([f"--offload-arch={tools.gpu}"] if tools.gpu else [])
        else:
            compiler = "flang-22" if fortran else "clang-22"
            # The CPU device does not fuse either.
            flags.append("-ffp-contract=off")
        if way == "openmp":
            text = as_openmp(source.read_text())
            source = folder / source.name
            source.write_text(text)
            flags += ["-fopenmp", "-Wl,-rpath,/usr/lib/llvm-22/lib"]
        flags.append(str(SOURCES / "benchmark.f90") if fortran else f"-I{SOURCES}")
        start = children_seconds()
        call(["mpifort" if name == MPI_PROGRAM else compiler, *flags, source, "-lm",
              "-o", self.path], folder, OMPI_FC=compiler)
        self.compile_seconds = children_seconds() - start

    def run(self, *arguments: object, options: str = "") -> Run:
        for old in self.folder.glob("report-*"):
            old.unlink()
        # A child of Python would start with Python's peak memory.
        command = ["time", "--format=%M", "--append", "--output=report-memory", self.path,
                   *map(str, arguments)]
        threads = CORES
        if self.name == MPI_PROGRAM:
            threads = max(CORES // RANKS, 1)
            # Naming the transports spares Open MPI its slow search for a network.
            command = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none",
                       "--mca", "pml", "ob1", "--mca", "btl", "self,vader", "-n", str(RANKS),
                       *command]
        start = time.monotonic()
        output = call(command, self.folder, OMP_NUM_THREADS=str(threads),
                      ACC_DEVICE_TYPE=self.tools.device_type,
                      ACCTWIN_COMPARE=f"json=report-%r.json,{options}")
        seconds = time.monotonic() - start
        kib = sum(map(int, (self.folder / "report-memory").read_text().split()))
        summaries = [json.loads(report.read_text().splitlines()[-1])
                     for report in self.folder.glob("report-*.json")]
        return Run(seconds, kib / 1024, output, summaries)
