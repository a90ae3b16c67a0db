"""SQLAlchemy's reflection and pandas' reading and writing, through PyHive's dialect and impyla's."""

from datetime import date, datetime
from decimal import Decimal

import pandas as pd
import pytest
import sqlalchemy as sa

from connections import query

URLS = {"pyhive": "hive://ana@{}/default", "impyla": "impala4://{}/default"}

FRAME = pd.DataFrame(
    {
        "id": [1, -(2**63), 2**63 - 1],
        "maybe": pd.array([7, None, -7], dtype="Int64"),
        "share": [0.5, None, 1.1],
        "ratio": [0.1 + 0.2, float("nan"), -1e300],
        "note": ['it\'s "so"; -- 100% \\ é日\n:x', "", None],
        "is_open": [True, False, True],
        "seen at": pd.to_datetime(["2024-02-29 01:02:03.456789", None, "1969-12-31 23:59:59.000000"]),
    }
)


@pytest.fixture(params=URLS)
def engine(request, own_server):
    engine = sa.create_engine(URLS[request.param].format(own_server.address))
    yield engine
    engine.dispose()


@pytest.fixture
def _orders(own_cursor):
    for sql in [
        "CREATE DATABASE books",
        """CREATE TABLE books.orders (id INT COMMENT 'The key', total DECIMAL(9, 2), placed TIMESTAMP, is_paid BOOLEAN)
           PARTITIONED BY (day DATE COMMENT 'In UTC', region STRING) COMMENT 'All orders'""",
        """INSERT INTO books.orders VALUES (1, 9.5, TIMESTAMP '2026-01-02 03:04:05', true, DATE '2026-01-02', 'a/b'),
           (2, NULL, NULL, false, DATE '2026-01-03', NULL)""",
        "CREATE VIEW books.paid (id COMMENT 'The order', total) AS SELECT id, total FROM books.orders WHERE is_paid",
    ]:
        own_cursor.execute(sql)


@pytest.mark.usefixtures("_orders")
def test_reflection_finds_tables_and_views(engine):
    inspector = sa.inspect(engine)
    assert inspector.get_schema_names() == ["books", "default"]
    assert [inspector.has_table(name, "books") for name in ("orders", "paid", "nothing")] == [True, True, False]
    assert not inspector.has_table("orders")

    metadata = sa.MetaData(schema="books")
    metadata.reflect(engine)
    assert {name: table.columns.keys() for name, table in metadata.tables.items()} == {
        "books.orders": ["id", "total", "placed", "is_paid", "day", "region"],
        "books.paid": ["id", "total"],
    }
    orders, paid = metadata.tables.values()
    kinds = [sa.Integer, sa.DECIMAL, sa.TIMESTAMP, sa.Boolean, sa.DATE, sa.String]
    for column, kind in zip(orders.columns, kinds, strict=True):
        assert isinstance(getattr(column.type, "impl", column.type), kind)
    # Neither dialect reflects comments, and only PyHive's reflects partition columns.
    if engine.name == "hive":
        assert [index.columns.keys() for index in orders.indexes] == [["day", "region"]]

    with engine.connect() as connection:
        assert connection.execute(orders.select().order_by(orders.c.id)).all() == [
            (1, Decimal("9.50"), datetime(2026, 1, 2, 3, 4, 5), True, date(2026, 1, 2), "a/b"),
            (2, None, None, False, date(2026, 1, 3), None),
        ]
        assert connection.execute(paid.select()).all() == [(1, Decimal("9.50"))]


def test_read_sql_takes_a_text_a_name_or_a_selectable(engine):
    text = "SELECT month, count(*) AS n\nFROM sales GROUP BY month ORDER BY month"
    assert pd.read_sql(text, engine).to_dict("list") == {"month": ["2026-06", "2026-07", "2026-08"], "n": [30] * 3}
    assert pd.read_sql("WITH one AS (SELECT 1 AS n) SELECT * FROM one", engine).to_dict("list") == {"n": [1]}
    assert pd.read_sql("sales", engine).shape == (90, 5)

    products = sa.Table("products", sa.MetaData(), autoload_with=engine)
    cheap = sa.select(products.c.name).where(products.c.price_cents < 500)
    assert pd.read_sql(cheap, engine).to_dict("list") == {"name": ["Playing cards"]}


@pytest.mark.parametrize("method", [None, "multi"])
def test_to_sql_creates_appends_and_replaces(engine, method):
    def write(frame, if_exists):
        # Left to themselves, both dialects declare a FLOAT, which has 32 bits.
        frame.to_sql("frame", engine, index=False, if_exists=if_exists, method=method, dtype={"ratio": sa.Double})

    def assert_holds(*frames):
        found, expected = (
            it.sort_values("id", ignore_index=True) for it in (pd.read_sql("frame", engine), pd.concat(frames))
        )
        pd.testing.assert_frame_equal(found, expected.astype({"maybe": float}), check_exact=True)

    write(FRAME, "fail")
    assert_holds(FRAME)
    with pytest.raises(ValueError, match="already exists"):
        write(FRAME, "fail")
    write(FRAME, "append")
    assert_holds(FRAME, FRAME)
    write(FRAME[:2], "replace")
    assert_holds(FRAME[:2])


def test_to_sql_into_another_database(engine, own_cursor):
    own_cursor.execute("CREATE DATABASE books")
    for _ in range(2):
        pd.DataFrame({"n": range(2500)}).to_sql(
            "numbers", engine, schema="books", index=False, if_exists="replace", method="multi", chunksize=1000
        )
    assert query(own_cursor, "SELECT count(*), sum(n) FROM books.numbers") == [(2500, sum(range(2500)))]
