"""TPC-H's 22 queries through beeline, against DuckDB's answers on the same files."""

from decimal import Decimal

import duckdb
import pytest

import beeline
from harness import servers, tpch

# Spark's averages and quotients of decimals keep at least six places, and DuckDB's are doubles.
ROUNDING = Decimal("0.000000501")


@pytest.fixture(scope="module")
def workload(tmp_path_factory):
    return tpch.generate("0.01", tmp_path_factory.mktemp("tpch"))


@pytest.fixture(scope="module")
def answers(workload):
    statements = [workload.query(number) for number in tpch.QUERY_NUMBERS]
    with servers.tailgate("--data", workload.data) as server:
        return dict(zip(tpch.QUERY_NUMBERS, beeline.tables(server.jdbc_url, statements), strict=True))


@pytest.fixture(scope="module")
def reference(workload):
    with duckdb.connect() as connection:
        for file in workload.data.iterdir():
            connection.read_parquet(str(file)).create_view(file.stem)
        yield connection


def agrees(printed, expected):
    if isinstance(expected, float):
        return abs(Decimal(printed) - Decimal(expected)) <= ROUNDING
    if isinstance(expected, Decimal):
        return Decimal(printed) == expected
    return printed == ("NULL" if expected is None else str(expected))


@pytest.mark.parametrize("number", tpch.QUERY_NUMBERS)
def test_query(workload, answers, reference, number):
    _header, *rows = answers[number]
    expected_rows = reference.execute(workload.query(number)).fetchall()
    for row, expected in zip(rows, expected_rows, strict=True):
        assert all(agrees(*pair) for pair in zip(row, expected, strict=True)), f"{row} is not {expected}"
