"""Sets of queries, each run once, on a server or on an engine in this process."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import datafusion
import duckdb
import jdbc

from conformance.answers import Failure, session
from harness import servers, tpch
from harness.report import Figures
from harness.timing import median_millis

OTHER_QUERIES = Path(__file__).with_name("other_queries.sql")

# Runs a statement over the Parquet files of one folder, and fetches its rows.
Ask = Callable[[str], object]


def with_double_quotes(sql: str) -> str:
    return sql.replace("`", '"')


def in_duckdb(data: Path) -> Ask:
    connection = duckdb.connect()
    for file in data.glob("*.parquet"):
        connection.read_parquet(str(file)).create_view(file.stem)
    return lambda sql: connection.sql(with_double_quotes(sql)).to_arrow_table()


def in_datafusion(data: Path) -> Ask:
    context = datafusion.SessionContext()
    for file in data.glob("*.parquet"):
        context.register_parquet(file.stem, str(file))
    return lambda sql: context.sql(with_double_quotes(sql)).collect()


@contextmanager
def on_server(server: servers.Server, data: Path) -> Iterator[Ask]:
    with session(server.port) as client:

        def ask(sql: str) -> object:
            if isinstance(answer := client.ask(sql), Failure):
                raise SystemExit(f"{sql}\n{answer.message}")
            return answer

        for file in data.glob("*.parquet"):
            ask(f"CREATE TEMPORARY VIEW {file.stem} AS SELECT * FROM parquet.`{file}`")
        yield ask


def like_the_yardstick(ask: Ask, workload: tpch.Tpch) -> Figures:
    join = "SELECT r_name, count(*) FROM nation JOIN region ON n_regionkey = r_regionkey WHERE n_nationkey < {} "
    joins = (f"{join.format(bound)} GROUP BY r_name ORDER BY r_name" for bound in range(1, 1000))
    queries = {jdbc.query_label(number): warm_millis(ask, workload.query(number)) for number in tpch.QUERY_NUMBERS}
    small = {jdbc.SMALL_JOIN: median_millis(lambda: ask(next(joins)), 300)}
    return small | queries | {jdbc.TPCH_TOTAL: sum(queries.values())}


def warm_millis(ask: Ask, sql: str) -> float:
    ask(sql)
    return median_millis(lambda: ask(sql), 3)


def other_queries(ask: Ask) -> Figures:
    named = re.findall(r"^-- (.+)\n((?s:.+?));$", OTHER_QUERIES.read_text(), re.MULTILINE)
    return {f"{name} (ms)": warm_millis(ask, sql) for name, sql in named}


def seconds_of_each(ask: Ask, workload: tpch.Tpch) -> dict[int, float]:
    seconds = {}
    for number in workload.numbers():
        start = time.perf_counter()
        ask(workload.query(number))
        seconds[number] = time.perf_counter() - start
    return seconds
