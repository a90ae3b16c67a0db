"""Times the statements of families.sql on Spark and on Tailgate, and prints the figures as Markdown.

Each statement runs once on a small table, so that Spark has compiled it, and once on the large one.
Tailgate's release binary is built, unless TAILGATE_BINARY names one. The run fails if two answers differ.
"""

import argparse
import re
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import duckdb

from conformance.answers import Answer, Rows, Verdict, judge, session
from harness import CACHE, servers, timing
from harness.timing import Memo, Timed, timed

HERE = Path(__file__).parent
WARM_UP_ROWS = 200_000


def read_families() -> dict[str, list[str]]:
    sections = re.findall(r"^-- (\w+)\n((?:.+;\n)+)", (HERE / "families.sql").read_text(), re.MULTILINE)
    return {name: statements.split(";\n")[:-1] for name, statements in sections}


def generate(folder: Path, rows: int) -> None:
    """Fills `folder`, unless an earlier run did from the same query."""
    query, stamp = (HERE / "table.sql").read_text(), folder / "table.sql"
    if not stamp.exists() or stamp.read_text() != query:
        (folder / "data").mkdir(parents=True, exist_ok=True)
        duckdb.execute("SET enable_progress_bar = false")
        for name, count in [("small", WARM_UP_ROWS), ("t", rows)]:
            duckdb.execute(f"COPY ({query}) TO '{folder}/data/{name}.parquet'", {"rows": count})
        stamp.write_text(query)


def measure(server: servers.Server, setup: list[str], statements: list[str]) -> Iterator[tuple[str, Timed[Answer]]]:
    with session(server.port) as client:
        for sql in setup:
            client.ask(sql)
        for sql in statements:
            client.ask(re.sub(r"\bFROM t\b", "FROM small", sql))
            yield sql, timed(server, partial(client.ask, sql))


def measure_spark(folder: Path, statements: list[str], reuse: bool) -> dict[str, Timed[Answer]]:
    memo = Memo[Answer](folder / "spark")
    figures = {sql: kept for sql in statements if reuse and (kept := memo.get(sql))}
    if missing := [sql for sql in statements if sql not in figures]:
        print("Measuring Spark", file=sys.stderr)
        files = folder.glob("data/*.parquet")
        views = [f"CREATE TEMPORARY VIEW {file.stem} USING parquet OPTIONS (path '{file}')" for file in files]
        with servers.spark() as server:
            figures |= {sql: memo.put(sql, measured) for sql, measured in measure(server, views, missing)}
    return figures


def main() -> None:
    families = read_families()
    parser = argparse.ArgumentParser(prog="benches/functions/run", description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000, help="(default: 10 million)")
    parser.add_argument("--families", nargs="+", choices=families, default=list(families), help="(default: all)")
    parser.add_argument("--reuse", action="store_true", help="take Spark's last figures, where it has some")
    parser.add_argument("--statements", action="store_true", help="give each statement's figures too")
    arguments = parser.parse_args()
    servers.build_release()
    folder = CACHE / f"functions-{arguments.rows}"
    generate(folder, arguments.rows)

    statements = [sql for name in arguments.families for sql in families[name]]
    spark = measure_spark(folder, statements, arguments.reuse)
    print("Measuring Tailgate", file=sys.stderr)
    with servers.tailgate("--data", folder / "data") as server:
        tailgate = dict(measure(server, [], statements))

    timing.print_header("Family", "Spark", "Tailgate")
    for name in arguments.families:
        pairs = [(spark[sql], tailgate[sql]) for sql in families[name]]
        timing.print_row(name, pairs)
        for number, pair in enumerate(pairs if arguments.statements else [], 1):
            timing.print_row(f"{name} {number}", [pair])

    faults = []
    for sql in statements:
        theirs, ours = spark[sql].result, tailgate[sql].result
        if not isinstance(theirs, Rows) or judge(sql, theirs, ours, in_order=True) != Verdict.SAME:
            faults.append(f"{sql}\n  Spark: {theirs}\n  Tailgate: {ours}")
    print(f"\nThe servers agreed on {len(statements) - len(faults)} of {len(statements)} statements.")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
