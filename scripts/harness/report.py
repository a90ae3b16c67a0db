"""A benchmark's figures, and the machine that they were taken on, as Markdown."""

import math
import os
import platform
import re
from pathlib import Path


def table(labels: dict[str, str], figures_by_server: dict[str, dict[str, float]]) -> str:
    """One column for each server. With two, the ratio says how many times better the second is."""
    has_ratio = len(figures_by_server) == 2
    header = ["Figure", *figures_by_server, *(["Ratio"] if has_ratio else [])]
    rows = [header, ["---"] + ["---:"] * (len(header) - 1)]
    for name in next(iter(figures_by_server.values())):
        values = [figures[name] for figures in figures_by_server.values()]
        rows.append([labels[name], *map(rounded, values), *([ratio(name, *values)] if has_ratio else [])])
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
