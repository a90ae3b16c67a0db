"""The Yardstick's figures, and the machine that they were taken on, as Markdown."""

import math
import os
import platform
import re
from pathlib import Path

from harness.tpch import QUERY_NUMBERS

LABELS = {
    "connect_query_close_ms": "Connect, query, close (ms)",
    "select_constant_ms": "`SELECT <constant>` (ms)",
    "small_join_ms": "Small join (ms)",
    "small_joins_per_s_32_sessions": "Small joins from 32 sessions (per s)",
    "jdbc_fetch_rows_per_s": "Fetch through JDBC (rows per s)",
    "rpc_fetch_rows_per_s": "Bulk fetch (rows per s)",
    "rpc_fetch_server_cpu_ms_per_million_rows": "Bulk fetch, server CPU per million rows (ms)",
    "first_row_ms": "First row of a large result (ms)",
    **{f"tpch_q{number}_ms": f"TPC-H query {number} (ms)" for number in QUERY_NUMBERS},
    "tpch_total_ms": "TPC-H, all 22 queries (ms)",
    "cancel_to_idle_ms": "Cancel until the CPU is idle (ms)",
    "server_peak_rss_mb": "Peak resident memory (MiB)",
}


def table(figures_by_server: dict[str, dict[str, float]]) -> str:
    """One column for each server. With two, the ratio says how many times better the second is."""
    has_ratio = len(figures_by_server) == 2
    header = ["Figure", *figures_by_server, *(["Ratio"] if has_ratio else [])]
    rows = [header, ["---"] + ["---:"] * (len(header) - 1)]
    for name in next(iter(figures_by_server.values())):
        values = [figures[name] for figures in figures_by_server.values()]
        rows.append([LABELS[name], *map(rounded, values), *([ratio(name, *values)] if has_ratio else [])])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def ratio(name: str, baseline: float, contender: float) -> str:
    more_is_better = "_per_s" in name
    dividend, divisor = (contender, baseline) if more_is_better else (baseline, contender)
    return f"{rounded(dividend / divisor if divisor else math.inf)}x"


def rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def hardware() -> str:
    model = re.search(r"^model name\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    processor = model[1] if model else platform.machine()
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return f"{len(os.sched_getaffinity(0))} cores of {processor} with {memory:.0f} GiB of memory, {platform.system()}"
