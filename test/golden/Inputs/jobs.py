"""Runs a seeded sequence of good, failing, killed and empty jobs that record.

After each, the last good job's files must be whole and pass, and a set that mixes them
with an older job's must be refused. Usage: jobs.py RECORD SEED [JOBS]
"""

import os
import random
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

# What a rank does after or instead of recording its value.
FAULTS = {"fails": "{} exit=3", "killed": "{} kill", "killed early": "kill {}",
          "refused": "{} b:quad=1"}


@dataclass
class Launcher:
    program: Path
    folder: Path
    ranks: int
    names_jobs: bool
    chance: random.Random
    launched: int = 0

    def run(self, option: str, arguments: list[str]) -> list[tuple[int, str]]:
        """Runs a job, its ranks all at once or one by one. Gives each one's status and stderr."""
        self.launched += 1
        together = self.chance.random() < 0.5
        started = {}
        for rank in self.chance.sample(range(self.ranks), self.ranks):
            job = {"SLURM_JOB_ID": str(self.launched)} if self.names_jobs else {}
            variables = {"ACCTWIN_COMPARE": f"{option},file=g", "SLURM_PROCID": str(rank),
                         "SLURM_STEP_NUM_TASKS": str(self.ranks), **job}
            started[rank] = subprocess.Popen(
                [self.program, *arguments[rank].split()], cwd=self.folder, text=True,
                env={**os.environ, **variables}, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
            if not together:
                started[rank].wait()
        said = [started[rank].communicate()[1] for rank in range(self.ranks)]
        return [(started[rank].returncode, said[rank]) for rank in range(self.ranks)]

    def files(self) -> list[Path]:
        return [self.folder / (f"g.{rank}" if self.ranks > 1 else "g")
                for rank in range(self.ranks)]

    def contents(self, ending: str = "") -> list[bytes]:
        return [Path(f"{file}{ending}").read_bytes() for file in self.files()]


def check_mixture(jobs: Launcher, good: list[str], older: list[str]) -> None:
    """Even a run whose values match each file must be refused."""
    rank = jobs.chance.randrange(jobs.ranks)
    file = jobs.files()[rank]
    kept = file.read_bytes()
    shutil.copy(f"{file}.previous", file)
    for status, said in jobs.run("compare", [*good[:rank], older[rank], *good[rank + 1:]]):
        assert status == 2 and "from different jobs" in said and f"'{file.name}'" in said, said
    file.write_bytes(kept)


def run_sequence(jobs: Launcher, count: int) -> None:
    good: list[str] = []
    older: list[str] = []
    trusted: list[bytes] = []
    for number in range(count):
        kind = jobs.chance.choice(["good", "good", "empty", *FAULTS]) if good else "good"
        arguments = ["" if kind == "empty" else f"a={number},{rank}" for rank in range(jobs.ranks)]
        if kind in FAULTS:
            rank = jobs.chance.randrange(jobs.ranks)
            arguments[rank] = FAULTS[kind].format(arguments[rank])
        ended = jobs.run("create", arguments)
        print(jobs.folder.name, number, kind, ended)
        if kind == "good":
            assert all(status == 0 for status, _ in ended)
            assert not trusted or jobs.contents(".previous") == trusted
            good, older, trusted = arguments, good, jobs.contents()
        elif "kill" not in kind:
            assert any("is unchanged" in said for _, said in ended)
        assert jobs.contents() == trusted
        assert jobs.run("compare", good) == [(0, "")] * jobs.ranks
        if older and jobs.ranks > 1:
            check_mixture(jobs, good, older)


def main() -> None:
    chance = random.Random(int(sys.argv[2]))
    for ranks, names_jobs in ((1, False), (3, False), (3, True)):
        folder = Path(f"jobs-{ranks}-{names_jobs}")
        folder.mkdir()
        run_sequence(Launcher(Path(sys.argv[1]).resolve(), folder, ranks, names_jobs, chance),
                     int(sys.argv[3]) if len(sys.argv) > 3 else 16)


if __name__ == "__main__":
    main()
