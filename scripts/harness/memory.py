"""A server's resident memory, as Linux counts it."""

import re
from pathlib import Path

from harness.servers import Server


def reset_peak(server: Server) -> None:
    Path(f"/proc/{server.pid}/clear_refs").write_text("5")


def peak_mebibytes(server: Server) -> float:
    return _mebibytes(server, "VmHWM")


def resident_mebibytes(server: Server) -> float:
    return _mebibytes(server, "VmRSS")


def _mebibytes(server: Server, field: str) -> float:
    [kibibytes] = re.findall(rf"{field}:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())
    return int(kibibytes) / 1024
