"""Writes the queries of a DuckDB benchmark extension as q1.sql, q2.sql and so on, quoted for Spark."""

import sys
from pathlib import Path

import duckdb


def export(benchmark: str, extensions: Path, folder: Path) -> None:
    duckdb.load_extension(str(next(extensions.rglob(f"{benchmark}.duckdb_extension"))))
    folder.mkdir(parents=True, exist_ok=True)
    for number, text in duckdb.execute(f"FROM {benchmark}_queries()").fetchall():
        (folder / f"q{number}.sql").write_text(text.replace('"', "`"))


if __name__ == "__main__":
    export(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
