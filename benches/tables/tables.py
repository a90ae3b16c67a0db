"""Measures CREATE TABLE AS and a dbt project on Spark Thrift Server and Tailgate, and a large catalog on Tailgate.

It builds Tailgate's release binary, unless TAILGATE_BINARY names one, and prints the figures as Markdown.
"""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import workloads
from workloads import Figures

from harness import CACHE, report, servers, tpch

SERVERS = ["Spark", "Tailgate"]
PARTITION_KEYS = {"plain": None, "shipmode": "l_shipmode", "shipdate": "l_shipdate"}
COMPARED = ["dbt", *PARTITION_KEYS]
TAILGATE_ALONE = ["catalog", "pruning"]
PARTS = COMPARED + TAILGATE_ALONE


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="benches/tables/run", description=__doc__)
    parser.add_argument("--scale", default="1", help="the TPC-H scale factor (default: 1)")
    parser.add_argument("--tpch", type=Path, metavar="DIR", help="holds or gets that data (default: in the cache)")
    parser.add_argument("--count", type=int, default=10_000, help="of tables, and of partitions (default: 10000)")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS, help="what to measure (default: all)")
    parser.add_argument("--only", choices=SERVERS, type=str.capitalize, help="measure one server")
    return parser.parse_args()


def measure(name: str, parts: list[str], data: Path, count: int) -> Figures:
    """On a server of its own."""
    with TemporaryDirectory(prefix="tailgate-bench-") as scratch:
        folder = Path(scratch)
        arguments = ["--writable", scratch, *(["--data", str(data)] if data.exists() else [])]
        with servers.spark() if name == "Spark" else servers.tailgate(*arguments) as server:
            others: dict[str, Callable[[], Figures]] = {
                "dbt": lambda: workloads.dbt_project(server, folder),
                "catalog": lambda: workloads.many_tables(server, count),
                "pruning": lambda: workloads.many_partitions(server, folder, count),
            }
            figures: Figures = {}
            for part in parts:
                print(f"Measuring {name}: {part}", file=sys.stderr)
                is_copy = part in PARTITION_KEYS
                figures |= workloads.copy_lineitem(server, data, PARTITION_KEYS[part]) if is_copy else others[part]()
            return figures


def main() -> None:
    arguments = parse_arguments()
    names = [arguments.only] if arguments.only else SERVERS
    if "Tailgate" in names:
        servers.build_release()
    folder = (arguments.tpch or CACHE / f"data/tpch-{arguments.scale}").resolve()
    if PARTITION_KEYS.keys() & set(arguments.parts):
        tpch.generate(arguments.scale, folder)

    for group, measured in [(COMPARED, names), (TAILGATE_ALONE, [name for name in names if name == "Tailgate"])]:
        parts = [part for part in group if part in arguments.parts]
        if parts and measured:
            figures = {name: measure(name, parts, folder / "data", arguments.count) for name in measured}
            print(report.table(figures), end="\n\n", flush=True)
    print(f"TPC-H scale {arguments.scale}, on {report.hardware()}.")


if __name__ == "__main__":
    main()
