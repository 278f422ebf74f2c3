"""Writes programs of random host accesses, regions, transfers, library calls and queues."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from memory_model import DEVICE, HOST, Array, Verdict, Wrong

# Another compiler builds this.
LIBRARY = "".join(
    f"""
double total_{kind}(const {kind} *x, int n) {{
  double sum = 0;
  for (int i = 0; i < n; i++) sum += x[i];
  return sum;
}}
void fill_{kind}({kind} *x, int n, int value) {{
  for (int i = 0; i < n; i++) x[i] = value;
}}
"""
    for kind in ("int", "float", "double")
)

PROLOGUE = """\
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define DECLARE(T) double total_##T(const T *, int); void fill_##T(T *, int, int);
DECLARE(int) DECLARE(float) DECLARE(double)
"""


class Unfit(Exception):
    """The step cannot come here."""


@dataclass
class Program:
    lines: list[str]
    # What a right program prints, or what is wrong with the last step.
    outcome: int | list[Wrong]


class Step:
    """One random step. Each method changes the model, and returns the step's lines."""

    def __init__(self, random: Random, arrays: list[Array], kind: str, cuts: list[int]) -> None:
        self.random, self.kind, self.arrays = random, kind, arrays
        self.array, self.other = random.sample(arrays, 2)
        first, end = sorted(random.sample(cuts, 2))
        self.part = self.array.whole if random.random() < 0.25 else range(first, end)
        self.queue = random.choice([None, None, 1, 2])
        self.sum = 0
        self.name = self.array.name
        self.start = f"{self.name} + {self.part.start}"
        self.section = f"{self.name}[{self.part.start}:{len(self.part)}]"
        self.whole = f"{self.name}[0:{len(self.array.whole)}]"
        self.loop = f"for (int i = {self.part.start}; i < {self.part.stop}; i++)"
        self.bytes = f"{len(self.part)} * sizeof({kind})"

    def need(self, condition: bool) -> None:
        if not condition:
            raise Unfit

    def store(self, side: str, queue: int | None = None) -> int:
        """Often writes a value that one side has already."""
        held = [cells[self.part.start].value for cells in self.array.copies.values()]
        fresh = self.random.randrange(1, 1000)
        value = self.random.choice([fresh, fresh, *held]) or 0
        self.array.write(side, self.part, [value] * len(self.part), queue)
        return value

    def async_clause(self) -> str:
        return f" async({self.queue})" if self.queue else ""

    def by_library(self, side: str) -> str:
        if self.random.random() < 0.5:
            return f"fill_{self.kind}({self.start}, {len(self.part)}, {self.store(side)});"
        self.sum = sum(self.array.read(side, self.part))
        return f"sum += total_{self.kind}({self.start}, {len(self.part)});"

    def body(self, side: str, queue: int | None = None) -> str:
        form = self.random.choice(["write", "update"] + ["read"] * (queue is None))
        if form == "write":
            return f"{self.loop} {self.name}[i] = {self.store(side, queue)};"
        values = self.array.read(side, self.part, queue)
        if form == "read":
            self.sum = sum(values)
            return f"{self.loop} sum += {self.name}[i];"
        self.array.write(side, self.part, [value + 1 for value in values], queue)
        return f"{self.loop} {self.name}[i] += 1;"

    def host_loop(self) -> list[str]:
        return [self.body(HOST)]

    def host_library(self) -> list[str]:
        return [self.by_library(HOST)]

    def host_clear(self) -> list[str]:
        self.array.write(HOST, self.part, [0] * len(self.part))
        return [f"memset({self.start}, 0, {self.bytes});"]

    def host_copy(self) -> list[str]:
        self.array.copy_from(self.other, self.part)
        return [f"memcpy({self.start}, {self.other.name} + {self.part.start}, {self.bytes});"]

    def loop_with(self, clauses: str, body: str) -> list[str]:
        reduction = " reduction(+:sum)" if "sum" in body else ""
        return [f"#pragma acc parallel loop {clauses}{reduction}", body]

    def region(self) -> list[str]:
        if self.array.is_mapped:
            clauses = f"present({self.whole}){self.async_clause()}"
            return self.loop_with(clauses, self.body(DEVICE, self.queue))
        clause = self.random.choice(["copy", "copy", "copyin", "copyout", "create"])
        self.array.map(clause in ("copy", "copyin"))
        body = self.body(DEVICE)
        self.array.unmap(clause in ("copy", "copyout"))
        return self.loop_with(f"{clause}({self.whole})", body)

    def region_on_host(self) -> list[str]:
        return self.loop_with(f"copy({self.whole}) if(never)", self.body(HOST))

    def device_library(self) -> list[str]:
        self.need(self.array.is_mapped)
        return [f"#pragma acc host_data use_device({self.name})", self.by_library(DEVICE)]

    def transfer(self) -> list[str]:
        self.need(self.array.is_mapped)
        to = self.random.choice([HOST, DEVICE])
        self.array.move(to, self.part, self.queue)
        clause = "device" if to == DEVICE else "self"
        suffix, end = ("_async", f", {self.queue});") if self.queue else ("", ");")
        there = f"acc_deviceptr({self.start})"
        memcpy = (
            f"acc_memcpy_to_device{suffix}({there}, {self.start}"
            if to == DEVICE
            else f"acc_memcpy_from_device{suffix}({self.start}, {there}"
        )
        forms = [
            f"#pragma acc update {clause}({self.section}){self.async_clause()}",
            f"acc_update_{clause}{suffix}({self.start}, {self.bytes}{end}",
            f"{memcpy}, {self.bytes}{end}",
        ]
        return [self.random.choice(forms)]

    def enter_or_exit(self) -> list[str]:
        moves = self.random.random() < 0.6
        if self.array.is_mapped:
            self.need(self.random.random() < 0.4)
            self.array.unmap(moves)
            return [f"#pragma acc exit data {'copyout' if moves else 'delete'}({self.whole})"]
        self.array.map(moves)
        return [f"#pragma acc enter data {'copyin' if moves else 'create'}({self.whole})"]

    def wait(self) -> list[str]:
        self.need(any(array.pending for array in self.arrays))
        for array in self.arrays:
            array.wait(self.queue)
        return [f"#pragma acc wait({self.queue})" if self.queue else "#pragma acc wait"]


WEIGHTS: dict[Callable[[Step], list[str]], int] = {
    Step.host_loop: 4,
    Step.host_library: 3,
    Step.host_clear: 1,
    Step.host_copy: 1,
    Step.region: 7,
    Step.region_on_host: 1,
    Step.device_library: 3,
    Step.transfer: 6,
    Step.enter_or_exit: 4,
    Step.wait: 3,
}


def generate(seed: int) -> Program:
    """Each odd seed gives a program whose last step, and no other, is wrong."""
    random = Random(seed)
    kind, size = random.choice(["int", "float", "double"]), random.choice([6, 40, 1100])
    cuts = sorted({0, 1, size // 3, size // 2, size - 1, size})
    arrays = [Array.of_zeros(name, size) for name in "ab"]
    storages = [
        f"{kind} NAME[{size}] = {{0}};",
        f"static {kind} NAME[{size}];",
        f"{kind} *NAME = calloc({size}, sizeof *NAME);",
    ]
    lines = [random.choice(storages).replace("NAME", array.name) for array in arrays]
    total, steps_left = 0, random.randrange(4, 24)
    while steps_left > 0 or seed % 2:
        step = Step(random, [array.clone() for array in arrays], kind, cuts)
        try:
            added = random.choices(list(WEIGHTS), list(WEIGHTS.values()))[0](step)
        except Unfit:
            continue
        faults = [fault for array in step.arrays for fault in array.faults]
        if faults and (steps_left > 0 or any(each.verdict == Verdict.LUCKY for each in faults)):
            continue
        lines += added
        if faults:
            return Program(lines, faults)
        arrays, total, steps_left = step.arrays, total + step.sum, steps_left - 1
    return Program(lines, total)


def assemble(programs: dict[int, Program]) -> str:
    """One source, which runs the program whose seed is its argument."""
    lines = [PROLOGUE]
    for seed, program in programs.items():
        lines += [f"static double program{seed}(int never) {{", "double sum = 0;", *program.lines]
        lines += ["#pragma acc wait", "return sum;", "}", ""]
    lines += ["int main(int count, char **words) {", "switch (atoi(words[1])) {"]
    lines += [f'case {n}: printf("%.0f\\n", program{n}(count > 2)); break;' for n in programs]
    return "\n".join([*lines, "}", "}", ""])
