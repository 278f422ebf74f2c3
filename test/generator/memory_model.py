"""Says whether a sequence of accesses and transfers is right, element by element.

It knows nothing of the runtime's ledger. A use is right if it gets the value that it
would get with one memory, and no unfinished queue conflicts with it.
"""

from dataclasses import dataclass, field
from enum import Enum

HOST, DEVICE = "host", "device"


class Verdict(Enum):
    STALE = "stale"
    UNSET = "unset"
    EARLY = "early"
    # The value is right only because two that went different ways are equal.
    LUCKY = "lucky"


@dataclass(frozen=True)
class Wrong:
    verdict: Verdict
    # A transfer or an unmapping lost the newer value, as it does in a restart.
    was_lost: bool = False


@dataclass(frozen=True)
class Cell:
    value: int | None
    was_lost: bool = False


@dataclass(frozen=True)
class Work:
    queue: int
    side: str
    part: range
    writes: bool


@dataclass
class Array:
    name: str
    newest: list[int]
    copies: dict[str, list[Cell]]
    pending: list[Work] = field(default_factory=list)
    faults: list[Wrong] = field(default_factory=list)

    @classmethod
    def of_zeros(cls, name: str, size: int) -> "Array":
        return cls(name, [0] * size, {HOST: [Cell(0)] * size})

    def clone(self) -> "Array":
        copies = {side: cells.copy() for side, cells in self.copies.items()}
        return Array(self.name, self.newest.copy(), copies, self.pending.copy())

    @property
    def whole(self) -> range:
        return range(len(self.newest))

    @property
    def is_mapped(self) -> bool:
        return DEVICE in self.copies

    def touch(self, side: str, part: range, writes: bool, queue: int | None) -> None:
        for old in self.pending:
            overlaps = max(old.part.start, part.start) < min(old.part.stop, part.stop)
            if old.queue != queue and old.side == side and overlaps and (writes or old.writes):
                self.faults.append(Wrong(Verdict.EARLY))
        if queue is not None:
            self.pending.append(Work(queue, side, part, writes))

    def wait(self, queue: int | None) -> None:
        self.pending = [work for work in self.pending if queue not in (None, work.queue)]

    def read(self, side: str, part: range, queue: int | None = None) -> list[int]:
        self.touch(side, part, False, queue)
        cells = [(self.copies[side][index], self.newest[index]) for index in part]
        wrong = [cell for cell, newest in cells if cell.value != newest]
        if wrong:
            is_unset = all(cell.value is None for cell in wrong)
            verdict = Verdict.UNSET if is_unset else Verdict.STALE
            self.faults.append(Wrong(verdict, all(cell.was_lost for cell in wrong)))
        elif any(cell.was_lost for cell, _ in cells):
            self.faults.append(Wrong(Verdict.LUCKY))
        return [newest for _, newest in cells]

    def write(self, side: str, part: range, values: list[int], queue: int | None = None) -> None:
        self.touch(side, part, True, queue)
        for index, value in zip(part, values):
            self.newest[index] = value
            self.copies[side][index] = Cell(value)

    def carried(self, side: str, index: int) -> Cell:
        """What a copy of an element holds, once it is apart from the newer value."""
        cell = self.copies[side][index]
        return Cell(cell.value, cell.was_lost or cell.value != self.newest[index])

    def copy_from(self, source: "Array", part: range) -> None:
        source.touch(HOST, part, False, None)
        self.touch(HOST, part, True, None)
        for index in part:
            cell = self.copies[HOST][index] = source.carried(HOST, index)
            if cell.was_lost and self.is_mapped:
                self.copies[DEVICE][index] = Cell(self.copies[DEVICE][index].value, True)
            self.newest[index] = source.newest[index]

    def move(self, to: str, part: range, queue: int | None = None) -> None:
        source = HOST if to == DEVICE else DEVICE
        self.touch(source, part, False, queue)
        self.touch(to, part, True, queue)
        for index in part:
            self.copies[to][index] = self.copies[source][index] = self.carried(source, index)

    def map(self, sends: bool) -> None:
        self.copies[DEVICE] = [Cell(None)] * len(self.newest)
        if sends:
            self.move(DEVICE, self.whole)

    def unmap(self, fetches: bool) -> None:
        if fetches:
            self.move(HOST, self.whole)
        self.touch(DEVICE, self.whole, True, None)
        self.copies = {HOST: [self.carried(HOST, index) for index in self.whole]}
