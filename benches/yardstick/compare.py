"""Measures Tailgate, Spark Thrift Server, DuckDB and DataFusion one after another, and prints one Markdown table.

It builds Tailgate's release binary, unless TAILGATE_BINARY names one. It fails if the two servers
answer any TPC-H query differently.
"""

import argparse
import sys
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import clients
import engines
import jdbc

from conformance.answers import session
from harness import CACHE, memory, report, servers, tpch
from harness.report import Figures

SERVERS = ["Spark", "Tailgate"]
ENGINES = {"DuckDB": engines.in_duckdb, "DataFusion": engines.in_datafusion}
SUITES = {"tpch-10": "TPC-H at scale 10", "tpcds-1": "TPC-DS at scale 1"}
IDLE_SECONDS = 3
PARTS = [*jdbc.PARTS, "clients", "other", *SUITES]


@dataclass
class Run:
    parts: list[str]
    folder: Path
    figures: dict[str, Figures] = field(default_factory=dict)
    # By suite, and then by who ran it.
    seconds: dict[str, dict[str, dict[int, float]]] = field(default_factory=dict)
    answers: dict[str, list[object]] = field(default_factory=dict)

    def workload(self, name: str) -> tpch.Tpch:
        benchmark, scale = name.split("-")
        return tpch.generate(scale, self.folder / name, benchmark)

    def measure_server(self, name: str) -> None:
        workload, start = self.workload("tpch-1"), time.perf_counter()
        with servers.spark() if name == "Spark" else servers.tailgate("--data", self.folder) as server:
            with session(server.port) as first:
                first.ask("SELECT 1")
            figures = self.figures[name] = {"Start to first answer (ms)": (time.perf_counter() - start) * 1000}
            time.sleep(IDLE_SECONDS)
            figures["Resident memory when idle (MiB)"] = memory.resident_mebibytes(server)
            figures |= jdbc.measure(
                server, workload, [part for part in jdbc.PARTS if part in self.parts] or ["connect"]
            )
            if "clients" in self.parts:
                figures |= clients.of_any_server(server)
                figures |= clients.of_tailgate(server, workload) if name == "Tailgate" else {}
            if "tpch" in self.parts:
                with engines.on_server(server, workload.data) as ask:
                    self.answers[name] = [ask(workload.query(number)) for number in tpch.QUERY_NUMBERS]
            self.measure_queries(name, partial(engines.on_server, server))

    def measure_engine(self, name: str) -> None:
        workload, connect = self.workload("tpch-1"), ENGINES[name]
        self.figures[name] = (
            engines.like_the_yardstick(connect(workload.data), workload) if "tpch" in self.parts else {}
        )
        # DataFusion alone does not plan every query of TPC-DS, and has no limit on its memory.
        self.measure_queries(name, lambda data: nullcontext(connect(data)), has_suites=name == "DuckDB")

    def measure_queries(
        self, name: str, connect: Callable[[Path], AbstractContextManager[engines.Ask]], has_suites: bool = True
    ) -> None:
        if "other" in self.parts:
            with connect(self.workload("tpch-1").data) as ask:
                self.figures[name] |= engines.other_queries(ask)
        for suite in (suite for suite in SUITES if suite in self.parts and has_suites):
            workload = self.workload(suite)
            with connect(workload.data) as ask:
                self.seconds.setdefault(suite, {})[name] = engines.seconds_of_each(ask, workload)

    def add_suites(self) -> None:
        for suite, seconds in self.seconds.items():
            for name, each in seconds.items():
                self.figures[name][f"{SUITES[suite]}, all {len(each)} queries (s)"] = sum(each.values())
            if seconds.keys() >= set(SERVERS):
                _, closest = min((spark / seconds["Tailgate"][it], it) for it, spark in seconds["Spark"].items())
                for name, each in seconds.items():
                    self.figures[name][f"{SUITES[suite]}, query {closest}, of the least ratio (s)"] = each[closest]


def main() -> None:
    parser = argparse.ArgumentParser(prog="benches/run", description=__doc__)
    parser.add_argument("--data", type=Path, default=CACHE / "data", metavar="DIR", help="holds or gets the tables")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS, help="what to measure (default: all)")
    parser.add_argument("--only", nargs="+", choices=[*SERVERS, *ENGINES], default=[*SERVERS, *ENGINES])
    arguments = parser.parse_args()
    servers.build_release()
    run = Run(arguments.parts, arguments.data.resolve())
    for suite in SUITES.keys() & run.parts:
        run.workload(suite)
    for name in (name for name in [*SERVERS, *ENGINES] if name in arguments.only):
        print(f"Measuring {name}", file=sys.stderr)
        (run.measure_server if name in SERVERS else run.measure_engine)(name)
    run.add_suites()

    print(f"{report.table(run.figures)}\n\nOn {report.hardware()}.")
    if len(run.answers) == len(SERVERS):
        pairs = zip(tpch.QUERY_NUMBERS, *run.answers.values(), strict=True)
        if differing := [number for number, theirs, ours in pairs if theirs != ours]:
            sys.exit(f"The servers' answers differ for the TPC-H queries {differing}.")
        print(f"Both servers gave the same answers to all {len(tpch.QUERY_NUMBERS)} TPC-H queries.")


if __name__ == "__main__":
    main()
