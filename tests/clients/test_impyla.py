"""impyla's own calls: asynchronous statements, get_log and the catalog."""

import re
from datetime import datetime

import pytest
from impala.error import HiveServer2Error

from connections import impyla_cursor, query, running_ids
from harness.waiting import wait_for
from statements import ENDLESS, LIVE_PROGRESS


@pytest.fixture
def cursor(server, transport):
    with impyla_cursor(server, transport) as cursor:
        yield cursor


def test_a_running_query_has_a_log_and_can_be_canceled(server, cursor):
    cursor.execute_async(ENDLESS)
    wait_for(lambda: re.search(LIVE_PROGRESS, cursor.get_log()), lambda: "No progress in the log")
    assert cursor.is_executing()

    cursor.cancel_operation(reset_state=False)
    assert cursor.status() == "CANCELED_STATE"
    assert running_ids(server, ENDLESS) == []
    # impyla takes that state for success, so only the fetch can tell its user.
    with pytest.raises(HiveServer2Error, match="QUERY_CANCELED"):
        cursor.fetchall()


def test_the_log_outlasts_the_operation_that_impyla_closes_by_itself(cursor):
    query(cursor, "SELECT * FROM products")
    assert re.search(r"Finished in .*: 12 rows", cursor.get_log())


def test_a_statement_has_a_configuration_of_its_own(cursor):
    cursor.execute("SELECT current_timezone()", configuration={"spark.sql.session.timeZone": "Asia/Tokyo"})
    assert cursor.fetchall() == [("Asia/Tokyo",)]
    assert query(cursor, "SELECT current_timezone()") == [("UTC",)]


def test_a_decimal_has_its_precision_and_scale(cursor):
    cursor.execute("SELECT CAST(1 AS DECIMAL(12, 3))")
    assert cursor.description[0][4:6] == (12, 3)


def test_executemany_inserts_each_row(own_server):
    rows = [(1, "it's", datetime(2024, 2, 29, 1, 2, 3)), (2, None, datetime(2024, 2, 29, 1, 2, 3, 400)), (3, "", None)]
    with impyla_cursor(own_server) as cursor:
        cursor.execute("CREATE TABLE notes (id INT, note STRING, seen TIMESTAMP)")
        cursor.executemany("INSERT INTO notes (id, note, seen) VALUES (%s, %s, %s)", rows)
        assert query(cursor, "SELECT * FROM notes ORDER BY id") == rows


def test_catalog_calls(cursor):
    assert cursor.ping()
    assert cursor.database_exists("default")
    assert not cursor.database_exists("nowhere")
    assert cursor.table_exists("sales")
    assert not cursor.table_exists("nothing")
    assert cursor.get_table_schema("products") == [
        ("id", "BIGINT"),
        ("name", "STRING"),
        ("category", "STRING"),
        ("price_cents", "BIGINT"),
    ]
    cursor.get_databases()
    assert [row[0] for row in cursor] == ["default"]
    cursor.get_tables()
    assert [row[2] for row in cursor] == ["products", "sales", "stores"]
    cursor.get_functions()
    assert "sum" in [row[2] for row in cursor]
