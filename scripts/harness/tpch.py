"""TPC-H's tables as Parquet files, and its 22 queries."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

from harness import PEER

QUERY_NUMBERS = range(1, 23)


@dataclass(frozen=True)
class Tpch:
    data: Path
    queries: Path

    def numbers(self) -> list[int]:
        return sorted(int(file.stem[1:]) for file in self.queries.glob("q*.sql"))

    def query(self, number: int) -> str:
        return (self.queries / f"q{number}.sql").read_text().strip().removesuffix(";")


def generate(scale: str, folder: Path, benchmark: str = "tpch") -> Tpch:
    """Fills `folder`, unless an earlier run did. The other benchmark is `tpcds`."""
    tpch = Tpch(folder / "data", folder / "queries")
    is_complete = (tpch.queries / f"q{QUERY_NUMBERS[-1]}.sql").exists()
    if not is_complete:
        subprocess.run([PEER, benchmark, scale, folder], check=True)
    return tpch
