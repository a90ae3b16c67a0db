"""Wall time and a server's CPU time, and a folder that keeps what was measured."""

import hashlib
import pickle
import statistics
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from harness.servers import Server

T = TypeVar("T")


@dataclass(frozen=True)
class Timed(Generic[T]):
    result: T
    wall_seconds: float
    cpu_seconds: float


def timed(server: Server, action: Callable[[], T]) -> Timed[T]:
    # What clock_getcpuclockid gives on Linux, which Python lacks. /proc counts only whole hundredths.
    cpu_clock = ~server.pid << 3 | 2
    wall, cpu = time.perf_counter(), time.clock_gettime(cpu_clock)
    result = action()
    return Timed(result, time.perf_counter() - wall, time.clock_gettime(cpu_clock) - cpu)


def median_millis(action: Callable[[], object], rounds: int) -> float:
    def once() -> float:
        start = time.perf_counter()
        action()
        return (time.perf_counter() - start) * 1000

    return statistics.median(once() for _ in range(rounds))


@dataclass(frozen=True)
class Memo(Generic[T]):
    """One file for each statement, so an interrupted run loses nothing and an edited statement is asked again."""

    folder: Path

    def get(self, sql: str) -> Timed[T] | None:
        file = self._file(sql)
        return pickle.loads(file.read_bytes()) if file.exists() else None

    def put(self, sql: str, measured: Timed[T]) -> Timed[T]:
        self.folder.mkdir(parents=True, exist_ok=True)
        self._file(sql).write_bytes(pickle.dumps(measured))
        return measured

    def _file(self, sql: str) -> Path:
        return self.folder / hashlib.sha256(sql.encode()).hexdigest()


def print_header(subject: str, baseline: str, contender: str) -> None:
    titles = [title for kind in ("wall", "CPU") for title in (f"{baseline}, {kind} (s)", f"{contender} (s)", "Ratio")]
    print(f"| {subject} | {' | '.join(titles)} |\n| --- |{' ---: |' * len(titles)}")


def print_row(label: str, pairs: Iterable[tuple[Timed[T], Timed[T]]]) -> None:
    """The totals of the baseline and the contender, and how many times faster the contender is."""
    baseline, contender = zip(*pairs, strict=True)
    walls = [sum(each.wall_seconds for each in side) for side in (baseline, contender)]
    cpus = [sum(each.cpu_seconds for each in side) for side in (baseline, contender)]
    cells = [f"{theirs:.3f} | {ours:.3f} | {theirs / ours:.2f}x" for theirs, ours in (walls, cpus)]
    print(f"| {label} | {' | '.join(cells)} |", flush=True)
