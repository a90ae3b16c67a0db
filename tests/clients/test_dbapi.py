"""What PyHive and impyla have in common, as Python DB-API drivers, over each transport."""

import json
import math
from datetime import date, datetime
from decimal import Decimal

import impala.error
import pyhive.exc
import pytest

from connections import impyla_cursor, pyhive_cursor, query
from statements import ENDLESS, EVERY_TYPE, FAILS_WHILE_RUNNING

SERVER_ERRORS = (pyhive.exc.OperationalError, impala.error.HiveServer2Error, impala.error.OperationalError)


@pytest.fixture(params=[pyhive_cursor, impyla_cursor], ids=["pyhive", "impyla"])
def open_cursor(request):
    return request.param


@pytest.fixture
def cursor(open_cursor, server, transport):
    with open_cursor(server, transport) as cursor:
        yield cursor


def test_every_type_arrives_as_its_value_and_as_null(cursor):
    values, nulls = query(cursor, EVERY_TYPE)
    row = {column[0]: value for column, value in zip(cursor.description, values, strict=True)}

    # The drivers differ here: PyHive leaves a date as text, and impyla leaves JSON as bytes.
    row["a_date"] = str(row["a_date"])
    for nested in ("an_array", "a_map", "a_struct"):
        row[nested] = json.loads(row[nested])

    assert row == {
        "a_boolean": True,
        "a_tinyint": -128,
        "a_smallint": 32767,
        "an_int": -(2**31),
        "a_bigint": 2**63 - 1,
        "a_float": 1.1,
        "a_double": -2.5e-10,
        "a_decimal": Decimal("-12345678901234567890.0123456789"),
        "a_string": "é日😀",
        "a_binary": b"\x00\xff\x80",
        "a_date": "2024-02-29",
        "a_timestamp": datetime(1969, 12, 31, 23, 59, 59, 123456),
        "a_timestamp_ntz": datetime(2024, 1, 2, 3, 4, 5),
        "a_year_month": "-1-2",
        "a_day_time": "1 02:03:04.500000000",
        "an_array": [1, None],
        "a_map": {"1": 'a"b'},
        "a_struct": {"a": 1, "B": ["x"]},
        "a_void": None,
    }
    assert nulls == (None,) * len(row)


def test_an_empty_result_still_describes_its_columns(cursor):
    assert query(cursor, f"{EVERY_TYPE} LIMIT 0") == []
    assert " ".join(column[1].removesuffix("_TYPE") for column in cursor.description) == (
        "BOOLEAN TINYINT SMALLINT INT BIGINT FLOAT DOUBLE DECIMAL STRING BINARY DATE TIMESTAMP TIMESTAMP "
        "STRING STRING ARRAY MAP STRUCT NULL"
    )


def test_doubles_that_are_not_numbers(cursor):
    [(nan, infinity)] = query(cursor, "SELECT CAST('NaN' AS DOUBLE), CAST('-Infinity' AS FLOAT)")
    assert math.isnan(nan)
    assert infinity == -math.inf


def test_text_parameters_come_back_unchanged(cursor):
    texts = ("it's", 'say "hi"', "back\\slash\\", "\\'; SELECT 1 --", "a\nb\r\tc", "\\n \\u0041", "/* é日😀", "", "''")
    assert query(cursor, "SELECT " + ", ".join(["%s"] * len(texts)), texts) == [texts]


def test_other_parameters_compare_with_typed_values(cursor):
    # No timestamp literal: impyla takes the ":04" in one for a parameter.
    sql = "SELECT DATE '2024-02-29' = %s, CAST(3845.5 AS TIMESTAMP) = %s, 1.5 = %s, 1e100 = %s, %s, %s IS NULL"
    parameters = (date(2024, 2, 29), datetime(1970, 1, 1, 1, 4, 5, 500000), 1.5, 1e100, True, None)
    assert query(cursor, sql, parameters) == [(True,) * len(parameters)]


def test_a_statement_of_many_packets(cursor):
    text = "0123456789" * 50_000
    assert query(cursor, "SELECT %s AS text", (text,)) == [(text,)]


def test_pages_keep_their_order_and_their_nulls(cursor):
    # Not a multiple of eight, so that most pages start within a byte of Arrow's null bitmap.
    cursor.arraysize = 1001
    rows = query(cursor, "SELECT id, IF(id % 7 = 0, NULL, CAST(id AS STRING)) FROM range(25000) ORDER BY id")
    assert rows == [(number, str(number) if number % 7 else None) for number in range(25_000)]


def test_a_cursor_can_leave_a_result_that_never_ends(cursor):
    cursor.execute("SELECT id FROM range(100000000000000)")
    assert len(cursor.fetchmany(3)) == 3
    assert query(cursor, "SELECT 1") == [(1,)]


def test_a_failure_after_the_first_rows_is_not_a_short_result(cursor):
    # The first rows of each partition overfill the result buffer, so the failure comes on a fetch.
    cursor.execute("SELECT concat(repeat('x', 200), id), 1 / (id % 50000 - 49999) FROM range(100000000000000)")
    assert cursor.fetchone()[0].startswith("x")
    with pytest.raises(SERVER_ERRORS, match="DIVIDE_BY_ZERO"):
        cursor.fetchall()


@pytest.mark.parametrize(
    ("sql", "error_class"),
    [("SELEC 1", "PARSE_SYNTAX_ERROR"), (FAILS_WHILE_RUNNING, "DIVIDE_BY_ZERO")],
    ids=["planning", "running"],
)
def test_an_error_names_its_class_and_leaves_the_cursor_usable(cursor, sql, error_class):
    with pytest.raises(SERVER_ERRORS, match=error_class):
        cursor.execute(sql)
    assert query(cursor, "SELECT count(*) FROM products") == [(12,)]


def test_a_statement_without_rows(open_cursor, cursor):
    cursor.execute("CREATE TEMPORARY VIEW cheap AS SELECT name FROM products WHERE price_cents < 500")
    if open_cursor is pyhive_cursor:
        # As on Spark, so that a script may fetch after every statement.
        assert (cursor.description[0][0], cursor.fetchall()) == ("Result", [])
    else:
        assert cursor.description is None
    assert query(cursor, "SELECT * FROM cheap") == [("Playing cards",)]


def test_a_type_too_deep_for_the_catalog_is_refused(own_cursor):
    def create(levels):
        own_cursor.execute(f"CREATE TABLE deep{levels} (a {'STRUCT<a:' * levels}INT{'>' * levels})")

    create(40)
    assert query(own_cursor, "SELECT * FROM deep40") == []
    with pytest.raises(SERVER_ERRORS, match="nested too deeply"):
        create(50)


def test_the_session_takes_the_user_and_the_configuration(open_cursor, server, transport):
    configuration = {"spark.sql.session.timeZone": "Asia/Tokyo", "mapreduce.job.queuename": "etl"}
    with open_cursor(server, transport, configuration) as cursor:
        rows = query(cursor, "SELECT current_user(), CAST(0 AS TIMESTAMP), '${mapreduce.job.queuename}'")
    assert rows == [("ana", datetime(1970, 1, 1, 9), "etl")]


def test_the_sessions_timeout_ends_a_query_with_an_error(open_cursor, server, transport):
    with (
        open_cursor(server, transport, {"hive.query.timeout.seconds": "200ms"}) as cursor,
        pytest.raises(SERVER_ERRORS, match="QUERY_TIMED_OUT"),
    ):
        query(cursor, ENDLESS)
