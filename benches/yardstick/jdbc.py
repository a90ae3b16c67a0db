"""The figures that Yardstick.java takes through the Hive JDBC driver."""

import subprocess

from harness import PEER, ROOT, servers, tpch
from harness.report import Figures

PARTS = ["connect", "small", "throughput", "rows", "fetch", "tpch", "cancel"]
SELECT_CONSTANT = "`SELECT <constant>` (ms)"
SMALL_JOIN = "Small join (ms)"
BULK_FETCH = "Bulk fetch (rows per s)"
TPCH_TOTAL = "TPC-H, all 22 queries (ms)"


def query_label(number: int) -> str:
    return f"TPC-H query {number} (ms)"


LABELS = {
    "connect_query_close_ms": "Connect, query, close (ms)",
    "select_constant_ms": SELECT_CONSTANT,
    "small_join_ms": SMALL_JOIN,
    "small_joins_per_s_32_sessions": "Small joins from 32 sessions (per s)",
    "jdbc_fetch_rows_per_s": "Fetch through a `ResultSet` (rows per s)",
    "rpc_fetch_rows_per_s": BULK_FETCH,
    "rpc_fetch_server_cpu_ms_per_million_rows": "Bulk fetch, server CPU per million rows (ms)",
    "first_row_ms": "First row of a large result (ms)",
    **{f"tpch_q{number}_ms": query_label(number) for number in tpch.QUERY_NUMBERS},
    "tpch_total_ms": TPCH_TOTAL,
    "cancel_to_idle_ms": "Cancel until the CPU is idle (ms)",
    "server_peak_rss_mb": "Peak resident memory over the above (MiB)",
}


def measure(server: servers.Server, workload: tpch.Tpch, parts: list[str], url: str = "") -> Figures:
    """It creates TPC-H's tables, which the other figures then use."""
    arguments = [url or server.jdbc_url, str(server.pid), str(workload.data), str(workload.queries), *parts]
    command = [str(PEER), "java", str(ROOT / "benches/Yardstick.java"), *arguments]
    lines = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
    return {LABELS[name]: float(value) for name, value in map(str.split, lines)}


def over(transport: str, server: servers.Server, workload: tpch.Tpch, url: str) -> Figures:
    figures = measure(server, workload, ["small", "fetch"], url)
    return {f"JDBC {transport}: {label}": figures[label] for label in [SELECT_CONSTANT, BULK_FETCH]}
