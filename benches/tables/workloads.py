"""The parts of the benchmark. Each checks the server's answers, and returns its figures by their labels."""

import shutil
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import meters
from pyhive import hive
from TCLIService import ttypes

from harness import ROOT, dbt, memory
from harness.servers import HOST, Server

Figures = dict[str, float]
Sql = Callable[[str], list[tuple[Any, ...]]]

WIDE_TABLE = """(id BIGINT COMMENT 'The key', name STRING, price DECIMAL(12, 2), quantity INT, weight DOUBLE,
    is_open BOOLEAN, day DATE, seen TIMESTAMP, tags ARRAY<STRING>, note STRING)"""
WIDTH = 10


@contextmanager
def session(server: Server) -> Iterator[Sql]:
    with closing(hive.connect(HOST, server.port)) as connection, connection.cursor() as cursor:

        def sql(text: str) -> list[tuple[Any, ...]]:
            cursor.execute(text)
            return list(cursor.fetchall())

        yield sql


def check(what: str, found: object, expected: object) -> None:
    if found != expected:
        raise AssertionError(f"{what}: found {found}, expected {expected}")


def copy_lineitem(server: Server, data: Path, key: str | None) -> Figures:
    source = f"parquet.`{data / 'lineitem.parquet'}`"
    create = f"CREATE TABLE copied USING parquet {f'PARTITIONED BY ({key})' if key else ''} AS SELECT * FROM {source}"
    with session(server) as sql:
        # One day's rows, so that the JVM has loaded and compiled its writer.
        sql(f"{create} WHERE l_shipdate = DATE '1995-06-17'")
        sql("DROP TABLE copied")

        memory.reset_peak(server)
        cpu_before, start = meters.cpu_seconds(server), time.perf_counter()
        sql(create)
        name = f"Copy `lineitem`{f' by `{key}`' if key else ''}"
        figures = {
            f"{name} (s)": time.perf_counter() - start,
            f"{name}, server CPU (s)": meters.cpu_seconds(server) - cpu_before,
            f"{name}, peak resident memory (MiB)": memory.peak_mebibytes(server),
        }

        totals = "SELECT count(*), sum(l_extendedprice), max(l_shipdate), min(l_shipmode) FROM"
        check(name, sql(f"{totals} copied"), sql(f"{totals} {source}"))
        sql("DROP TABLE copied")
    return figures


def dbt_project(server: Server, folder: Path) -> Figures:
    shop = shutil.copytree(ROOT / "examples/data", folder / "shop")
    with session(server) as sql:
        options = "USING csv OPTIONS (header true, inferSchema true, recursiveFileLookup true)"
        sql(f"CREATE TABLE products {options} LOCATION '{shop}/products.csv'")
        sql(f"CREATE TABLE sales {options} LOCATION '{shop}/sales'")

    figures = {}
    with meters.timed(server) as (relay, waits):
        project, cpu_before = dbt.copy(folder / "dbt", relay), meters.cpu_seconds(server)
        for name, arguments in {
            "first build": ["build", "--vars", "{until: 2026-07-15}"],
            "second build": ["build"],
            "`docs generate`": ["docs", "generate"],
        }.items():
            waits.clear()
            project.run(*arguments)
            figures[f"dbt, {name}, in the server (ms)"] = sum(waits) * 1000
    figures["dbt, all three, in the server (ms)"] = sum(figures.values())
    figures["dbt, all three, server CPU (ms)"] = (meters.cpu_seconds(server) - cpu_before) * 1000
    return figures


def median_wait(waits: list[float], action: Callable[[int], None], repeats: int) -> float:
    """In milliseconds. `action` is given the number of the repeat."""
    totals = []
    for repeat in range(repeats):
        waits.clear()
        action(repeat)
        totals.append(sum(waits) * 1000)
    return statistics.median(totals)


def many_tables(server: Server, count: int) -> Figures:
    with session(server) as sql:
        sql("CREATE DATABASE many")
        for number in range(count):
            sql(f"CREATE TABLE many.table_{number} {WIDE_TABLE}")

    with meters.timed(server) as (relay, waits), closing(hive.connect(HOST, relay.port)) as connection:
        client = connection.client

        def measure(call: str, tables: str, expected_rows: int) -> float:
            def fetch_all(_: int) -> None:
                request = getattr(ttypes, f"T{call}Req")(connection.sessionHandle, None, "many", tables)
                handle, rows = getattr(client, call)(request).operationHandle, 0
                fetch = ttypes.TFetchResultsReq(handle, ttypes.TFetchOrientation.FETCH_NEXT, 10_000)
                while page := client.FetchResults(fetch).results.columns[0].stringVal.values:
                    rows += len(page)
                client.CloseOperation(ttypes.TCloseOperationReq(handle))
                check(call, rows, expected_rows)

            return median_wait(waits, fetch_all, 3)

        return {
            f"GetTables of {count:,} tables (ms)": measure("GetTables", "%", count),
            f"GetColumns of all {count * WIDTH:,} columns (ms)": measure("GetColumns", "%", count * WIDTH),
            "GetColumns of one of those tables (ms)": measure("GetColumns", "table_0", WIDTH),
        }


def many_partitions(server: Server, folder: Path, count: int) -> Figures:
    location, repeats = folder / "parts", min(count, 5)
    with session(server) as sql:
        rows = f"SELECT id, id % {count} AS part FROM range({count * 10})"
        start = time.perf_counter()
        sql(f"CREATE TABLE parts PARTITIONED BY (part) LOCATION '{location}' AS {rows}")
        seconds = time.perf_counter() - start

    # A query that opened a file which it does not need would now fail.
    for file in location.glob("*/*.parquet"):
        if int(file.parent.name.removeprefix("part=")) >= repeats:
            file.write_text("not Parquet")

    with meters.timed(server) as (relay, waits), session(relay) as sql:

        def read(part: int) -> None:
            check("A partition", sql(f"SELECT sum(id) FROM parts WHERE part = {part}"), [(45 * count + 10 * part,)])

        return {
            f"Write {count:,} small partitions (s)": seconds,
            "Query one of those partitions (ms)": median_wait(waits, read, repeats),
        }
