"""Runs the 99 queries of TPC-DS on Tailgate, and fails unless each one that Spark answers gives Spark's rows.

Spark's answers and times are kept in the data's folder, under `spark`, so it is asked only once.
Each query runs once, so Spark's times include its warming up. Tailgate's release binary is built,
unless TAILGATE_BINARY names one.
"""

import argparse
import re
import sys
from collections import Counter
from contextlib import ExitStack
from functools import cached_property, partial
from pathlib import Path

from conformance.answers import Answer, Failure, Row, Rows, Session, Verdict, is_ordered, judge, session
from harness import CACHE, servers, timing, tpch
from harness.timing import Memo, Timed, timed

QUERY_NUMBERS = range(1, 100)


class Spark:
    """Starts at the first statement whose answer is not kept."""

    def __init__(self, data: Path, stack: ExitStack) -> None:
        self.data, self.stack = data, stack
        self.memo = Memo[Answer](data.parent / "spark")

    @cached_property
    def connection(self) -> tuple[servers.Server, Session]:
        server = self.stack.enter_context(servers.spark())
        spark = self.stack.enter_context(session(server.port))
        for file in self.data.glob("*.parquet"):
            spark.ask(f"CREATE TEMPORARY VIEW {file.stem} USING parquet OPTIONS (path '{file}')")
        return server, spark

    def ask(self, sql: str) -> Timed[Answer]:
        if kept := self.memo.get(sql):
            return kept
        server, spark = self.connection
        return self.memo.put(sql, timed(server, partial(spark.ask, sql)))


def key(row: Row) -> str:
    """The last digits of a sum of doubles depend on the order of its terms."""
    return repr([f"{value:.9g}" if isinstance(value, float) else value for value in row])


def ties(sql: str, width: int, spark: Spark) -> list[Counter[str]]:
    """The rows without the LIMIT, in runs that the ORDER BY does not tell apart.

    Spark sorts them twice, breaking ties by every column, upwards and then downwards. That reverses
    each run and moves nothing else, so a run ends wherever both answers have had the same rows.
    """
    unlimited = re.sub(r"\s+LIMIT\s+\d+\s*$", "", sql, flags=re.IGNORECASE)

    def sorted_rows(direction: str) -> list[str]:
        positions = ", ".join(f"{position + 1} {direction}" for position in range(width))
        answer = spark.ask(f"{unlimited}\n{',' if is_ordered(sql) else 'ORDER BY'} {positions}").result
        return list(map(key, answer.rows)) if isinstance(answer, Rows) else []

    runs: list[Counter[str]] = []
    unmatched: Counter[str] = Counter()
    for up, down in zip(sorted_rows("ASC"), sorted_rows("DESC"), strict=True):
        if not unmatched:
            runs.append(Counter())
        runs[-1][up] += 1
        for row, change in [(up, 1), (down, -1)]:
            unmatched[row] += change
            if not unmatched[row]:
                del unmatched[row]
    return runs


def differs_only_in_ties(sql: str, expected: Rows, actual: Rows, spark: Spark) -> bool:
    if len(expected.rows) != len(actual.rows):
        return False
    rest = list(map(key, actual.rows))
    for run in ties(sql, len(expected.types), spark):
        if not Counter(rest[: run.total()]) <= run:
            return False
        del rest[: run.total()]
    return not rest


def fault(sql: str, expected: Rows, actual: Answer, spark: Spark) -> str | None:
    if isinstance(actual, Failure):
        return actual.message
    verdict = judge(sql, expected, actual, is_ordered(sql))
    if verdict == Verdict.WRONG:
        if not differs_only_in_ties(sql, expected, actual, spark):
            return "the rows differ"
        verdict = judge(sql, expected, Rows(actual.labels, actual.types, expected.rows), in_order=True)
    return None if verdict == Verdict.SAME else "the columns' names or types differ"


def main() -> None:
    parser = argparse.ArgumentParser(prog="benches/tpcds/run", description=__doc__)
    parser.add_argument("--scale", default="1", help="the scale factor (default: 1)")
    parser.add_argument("--tpcds", type=Path, metavar="DIR", help="holds or gets that data (default: in the cache)")
    parser.add_argument("--queries", nargs="+", type=int, default=QUERY_NUMBERS, metavar="N", help="(default: all)")
    arguments = parser.parse_args()
    servers.build_release()
    folder = (arguments.tpcds or CACHE / f"data/tpcds-{arguments.scale}").resolve()
    workload = tpch.generate(arguments.scale, folder, "tpcds")

    pairs, faults = [], []
    timing.print_header("Query", "Spark", "Tailgate")
    with servers.tailgate("--data", workload.data) as server, session(server.port) as tailgate, ExitStack() as stack:
        spark = Spark(workload.data, stack)
        for number in arguments.queries:
            sql = workload.query(number)
            theirs = spark.ask(sql)
            if isinstance(theirs.result, Failure):
                print(f"Spark does not answer query {number}: {theirs.result.message}", file=sys.stderr)
                continue
            ours = timed(server, partial(tailgate.ask, sql))
            pairs.append((theirs, ours))
            timing.print_row(str(number), pairs[-1:])
            if found := fault(sql, theirs.result, ours.result, spark):
                faults.append(f"Query {number}: {found}")
    timing.print_row("All", pairs)
    print(f"\n{len(pairs) - len(faults)} of the {len(pairs)} queries that Spark answers gave Spark's rows.")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
