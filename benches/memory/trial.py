"""Runs TPC-H's 22 queries under a memory limit, and prints the figures as Markdown.

Each answer is compared with that of a server without the limit. The exit status is 1 if one fails or differs.
The release binary is built, unless TAILGATE_BINARY names one.
"""

import argparse
import re
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pyhive import exc, hive

from harness import CACHE, memory, report, servers, tpch

# The server hands freed memory back after a second without work.
SETTLING_SECONDS = 3


@dataclass(frozen=True)
class Run:
    rows: list[Any] | None
    log: str
    seconds: float
    peak_mebibytes: float


def run(server: servers.Server, sql: str) -> Run:
    with closing(hive.connect(servers.HOST, server.port)) as connection:
        cursor = connection.cursor()
        memory.reset_peak(server)
        start = time.perf_counter()
        try:
            cursor.execute(sql)
            # Rows that tie in the query's order may come either way round.
            rows, log = sorted(cursor.fetchall()), "\n".join(cursor.fetch_logs())
        except exc.OperationalError as error:
            rows, log = None, error.args[0].status.errorMessage
        return Run(rows, log, time.perf_counter() - start, memory.peak_mebibytes(server))


def verdict(limited: Run, free: Run) -> str:
    if limited.rows is None:
        return f"failed: {limited.log}"
    return "same" if limited.rows == free.rows else "differs"


def print_row(label: str, answer: str, limited: list[Run], free: list[Run], jobs: str = "", spilled: str = "") -> None:
    figures = [
        f"{sum(each.seconds for each in runs):.1f} | {max(each.peak_mebibytes for each in runs):,.0f}"
        for runs in (limited, free)
    ]
    print(f"| {label} | {answer} | {jobs} | {spilled} | {' | '.join(figures)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="benches/memory/run", description=__doc__)
    parser.add_argument("--memory", default="2G", metavar="SIZE", help="(default: 2G)")
    parser.add_argument("--scale", default="10", help="the TPC-H scale factor (default: 10)")
    parser.add_argument("--tpch", type=Path, metavar="DIR", help="holds or gets that data (default: in the cache)")
    arguments = parser.parse_args()
    servers.build_release()
    workload = tpch.generate(arguments.scale, (arguments.tpch or CACHE / f"data/tpch-{arguments.scale}").resolve())
    queries = {number: workload.query(number) for number in tpch.QUERY_NUMBERS}

    with servers.tailgate("--data", workload.data) as server:
        free = {number: run(server, sql) for number, sql in queries.items()}

    print(f"TPC-H scale {arguments.scale} with `--memory {arguments.memory}`, on {report.hardware()}\n")
    print("| Query | Answer | Jobs | Spilled | Time (s) | Peak resident (MiB) | Without the limit (s) | (MiB) |")
    print("| --- | --- |" + " ---: |" * 6)
    limited: dict[int, Run] = {}
    with servers.tailgate("--data", workload.data, "--memory", arguments.memory) as server:
        for number, sql in queries.items():
            latest = limited[number] = run(server, sql)
            spilled = "".join(re.findall(r"Finished in .*spilled ([\d.]+ \w+)", latest.log))
            jobs = str(latest.log.count("Starting Job"))
            print_row(str(number), verdict(latest, free[number]), [latest], [free[number]], jobs, spilled)
        same = sum(verdict(limited[number], free[number]) == "same" for number in queries)
        print_row("All", f"{same} of {len(queries)}", list(limited.values()), list(free.values()))
        time.sleep(SETTLING_SECONDS)
        print(f"\nResident {SETTLING_SECONDS} s after the last query: {memory.resident_mebibytes(server):,.0f} MiB")
    raise SystemExit(same < len(queries))


if __name__ == "__main__":
    main()
