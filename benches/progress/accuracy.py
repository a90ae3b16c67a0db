"""Compares Tailgate's percentage, task counting and DuckDB's percentage with elapsed over total time.

It builds Tailgate's release binary, unless TAILGATE_BINARY names one, and prints a Markdown table.
"""

import argparse
import re
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir, closing
from dataclasses import dataclass
from pathlib import Path

import duckdb
from pyhive import hive
from TCLIService.ttypes import TOperationState

from harness import CACHE, servers, tpch

HERE = Path(__file__).parent
WORKLOADS = ["tpch", "tuning", "held_out", "tpcds"]
# Progress means little for a query that is over at a glance.
SHORTEST_SECONDS = 0.3
LONGEST_SECONDS = 60
STEPS = 200

# A value, with the seconds since the query was sent.
Series = list[tuple[float, float]]


@dataclass(frozen=True)
class Figures:
    seconds: float
    tailgate: float
    tasks: float
    duckdb: float
    # The error of the time remaining at the halfway point, as a share of the true one.
    remaining: float


def error(shown: Series, seconds: float) -> float:
    """The mean gap, in points, between the last fraction shown and the share of the time that has passed."""
    shares = [(step + 0.5) / STEPS for step in range(STEPS)]
    latest = [next((value for at, value in reversed(shown) if at <= share * seconds), 0.0) for share in shares]
    return 100 * statistics.mean(abs(value - share) for value, share in zip(latest, shares, strict=True))


def watch_duckdb(data: Path, sql: str) -> float:
    with duckdb.connect() as connection, ThreadPoolExecutor(1) as pool:
        connection.execute("SET enable_progress_bar = true; SET enable_progress_bar_print = false")
        connection.execute("SET progress_bar_time = 0")
        for path in data.iterdir():
            if re.search(rf"\b{path.stem}\b", sql):
                files = path / "**/*.parquet" if path.is_dir() else path
                connection.execute(f"CREATE VIEW {path.stem} AS FROM '{files}'")
        shown, start = [], time.monotonic()
        query = pool.submit(lambda: connection.execute(sql.replace("`", '"')).fetchall())
        while not query.done():
            shown.append((time.monotonic() - start, max(connection.query_progress(), 0.0) / 100))
            time.sleep(0.02)
        query.result()
        return error(shown, time.monotonic() - start)


def measure(connection: hive.Connection, data: Path, sql: str) -> Figures | None:
    query, watcher = connection.cursor(), connection.cursor()
    shown: Series = []
    tasks: Series = []
    remaining: Series = []
    start = time.monotonic()
    query.execute(sql, async_=True)
    while (status := query.poll()).operationState == TOperationState.RUNNING_STATE:
        at, frame = time.monotonic() - start, status.progressUpdateResponse
        shown.append((at, frame.progressedPercentage))
        tasks.append((at, sum(int(row[4]) for row in frame.rows) / max(sum(int(row[3]) for row in frame.rows), 1)))
        watcher.execute("SHOW PROCESSLIST")
        remaining += [(at, row[5]) for row in watcher.fetchall() if row[5] is not None]
    seconds = time.monotonic() - start
    query.fetchall()  # Raises if the query failed.
    if seconds < SHORTEST_SECONDS:
        return None
    at, left = min(remaining, key=lambda pair: abs(pair[0] - seconds / 2))
    remaining_error = abs(left / (seconds - at) - 1)
    return Figures(seconds, error(shown, seconds), error(tasks, seconds), watch_duckdb(data, sql), remaining_error)


def workload(name: str, scale: str, cache: Path) -> tuple[Path, dict[str, str]]:
    benchmark = "tpcds" if name == "tpcds" else "tpch"
    generated = tpch.generate(scale, cache / f"{benchmark}-{scale}", benchmark)
    if name == benchmark:
        files = sorted(generated.queries.iterdir(), key=lambda path: int(path.stem[1:]))
        return generated.data, {path.stem: path.read_text() for path in files}
    if not (generated.data / "lineitem_by_day").exists():
        with chdir(generated.data):
            duckdb.execute((HERE / "layouts.sql").read_text())
    return generated.data, dict(re.findall(r"^-- (\w+)\n(.+)", (HERE / f"{name}.sql").read_text(), re.MULTILINE))


def summary(name: str, measured: dict[str, Figures]) -> str:
    figures = measured.values()
    worst = max(measured, key=lambda query: measured[query].tailgate)
    return (
        f"| {name} | {len(figures)} | {statistics.mean(it.tailgate for it in figures):.1f} "
        f"| {measured[worst].tailgate:.1f} ({worst}) | {statistics.mean(it.tasks for it in figures):.1f} "
        f"| {statistics.mean(it.duckdb for it in figures):.1f} "
        f"| {statistics.median(it.remaining for it in figures):.0%} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="benches/progress/run", description=__doc__)
    parser.add_argument("--scale", default="10", help="the scale factor of TPC-H and TPC-DS (default: 10)")
    parser.add_argument("--cache", type=Path, default=CACHE / "data", metavar="DIR", help="holds or gets the data")
    parser.add_argument("--workloads", nargs="+", choices=WORKLOADS, default=WORKLOADS)
    arguments = parser.parse_args()
    servers.build_release()

    rows = []
    for name in arguments.workloads:
        data, queries = workload(name, arguments.scale, arguments.cache.resolve())
        measured = {}
        with (
            servers.tailgate("--data", data, "--set", f"hive.query.timeout.seconds={LONGEST_SECONDS}") as server,
            closing(hive.connect(servers.HOST, server.port)) as connection,
        ):
            for query, sql in queries.items():
                try:
                    figures = measure(connection, data, sql)
                except hive.OperationalError as refusal:
                    print(f"{name} {query} left out: {refusal.args[0].status.errorMessage}", file=sys.stderr)
                    continue
                print(f"{name} {query} {figures or 'left out: too quick'}", file=sys.stderr)
                if figures:
                    measured[query] = figures
        rows.append(summary(name, measured))
    print("| Workload | Queries | Tailgate | Its worst query | Task counting | DuckDB | Time remaining |")
    print("| --- | ---: | ---: | ---: | ---: | ---: | ---: |", *rows, sep="\n")


if __name__ == "__main__":
    main()
