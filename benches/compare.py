"""Runs the Yardstick against Spark Thrift Server and then Tailgate, and prints the figures as Markdown.

It builds Tailgate's release binary, unless TAILGATE_BINARY names one. It fails if the two servers
answer any TPC-H query differently.
"""

import argparse
import subprocess
import sys
from contextlib import AbstractContextManager, closing
from pathlib import Path

from pyhive import hive

from harness import CACHE, PEER, ROOT, report, servers, tpch

SERVERS = ["Spark", "Tailgate"]
PARTS = ["connect", "small", "throughput", "fetch", "tpch", "cancel"]
LABELS = {
    "connect_query_close_ms": "Connect, query, close (ms)",
    "select_constant_ms": "`SELECT <constant>` (ms)",
    "small_join_ms": "Small join (ms)",
    "small_joins_per_s_32_sessions": "Small joins from 32 sessions (per s)",
    "jdbc_fetch_rows_per_s": "Fetch through JDBC (rows per s)",
    "rpc_fetch_rows_per_s": "Bulk fetch (rows per s)",
    "rpc_fetch_server_cpu_ms_per_million_rows": "Bulk fetch, server CPU per million rows (ms)",
    "first_row_ms": "First row of a large result (ms)",
    **{f"tpch_q{number}_ms": f"TPC-H query {number} (ms)" for number in tpch.QUERY_NUMBERS},
    "tpch_total_ms": "TPC-H, all 22 queries (ms)",
    "cancel_to_idle_ms": "Cancel until the CPU is idle (ms)",
    "server_peak_rss_mb": "Peak resident memory (MiB)",
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="benches/run", description=__doc__)
    parser.add_argument("--scale", default="1", help="the TPC-H scale factor (default: 1)")
    parser.add_argument("--tpch", type=Path, metavar="DIR", help="holds or gets that data (default: in the cache)")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS, help="what to measure (default: all)")
    parser.add_argument("--only", choices=SERVERS, type=str.capitalize, help="measure one server")
    return parser.parse_args()


def start(name: str, workload: tpch.Tpch) -> AbstractContextManager[servers.Server]:
    return servers.spark() if name == "Spark" else servers.tailgate("--data", workload.data)


def measure(server: servers.Server, workload: tpch.Tpch, parts: list[str]) -> dict[str, float]:
    arguments = [server.jdbc_url, str(server.pid), str(workload.data), str(workload.queries), *parts]
    command = [str(PEER), "java", str(ROOT / "benches/Yardstick.java"), *arguments]
    lines = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
    return {name: float(value) for name, value in map(str.split, lines)}


def answer_queries(server: servers.Server, workload: tpch.Tpch) -> dict[int, str]:
    """The answers as text, in which a decimal shows its scale."""
    answers = {}
    with closing(hive.connect(servers.HOST, server.port)) as connection, connection.cursor() as cursor:
        for number in tpch.QUERY_NUMBERS:
            cursor.execute(workload.query(number))
            answers[number] = repr(cursor.fetchall())
    return answers


def main() -> None:
    arguments = parse_arguments()
    names = [arguments.only] if arguments.only else SERVERS
    if "Tailgate" in names:
        servers.build_release()
    workload = tpch.generate(arguments.scale, (arguments.tpch or CACHE / f"tpch-{arguments.scale}").resolve())

    figures, answers = {}, {}
    for name in names:
        print(f"Measuring {name}", file=sys.stderr)
        with start(name, workload) as server:
            figures[name] = measure(server, workload, arguments.parts)
            # Afterwards, so that it neither warms the server up nor counts towards its peak memory.
            if not arguments.only:
                answers[name] = answer_queries(server, workload)

    print(report.table(LABELS, figures))
    print(f"\nTPC-H scale {arguments.scale}, on {report.hardware()}.")
    if answers:
        differing = [number for number in tpch.QUERY_NUMBERS if answers["Spark"][number] != answers["Tailgate"][number]]
        if differing:
            sys.exit(f"The servers' answers differ for the TPC-H queries {differing}.")
        print(f"Both servers gave the same answers to all {len(tpch.QUERY_NUMBERS)} TPC-H queries.")


if __name__ == "__main__":
    main()
