"""A benchmark's figures, and the machine that they were taken on, as Markdown."""

import math
import os
import platform
import re
from pathlib import Path

# By label. More is better where the label's unit is "per s".
Figures = dict[str, float]


def table(columns: dict[str, Figures]) -> str:
    """After the second column comes how many times better it is than the first."""
    rows = [["Figure", *columns], ["---", *["---:"] * len(columns)]]
    ratios = ["Ratio", "---:"]
    for label in max(columns.values(), key=len):
        values = [figures.get(label) for figures in columns.values()]
        rows.append([label, *("" if value is None else rounded(value) for value in values)])
        ratios.append(ratio(label, *values[:2]))
    if len(columns) > 1:
        rows = [[*row[:3], cell, *row[3:]] for row, cell in zip(rows, ratios, strict=True)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def ratio(label: str, baseline: float | None, contender: float | None = None) -> str:
    if baseline is None or contender is None:
        return ""
    dividend, divisor = (contender, baseline) if label.endswith("per s)") else (baseline, contender)
    return f"{rounded(dividend / divisor if divisor else math.inf)}x"


def rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def hardware() -> str:
    model = re.search(r"^model name\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    processor = model[1] if model else platform.machine()
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return f"{len(os.sched_getaffinity(0))} cores of {processor} with {memory:.0f} GiB of memory, {platform.system()}"
