"""SQLAlchemy and pandas on PyHive's dialects, which read the catalog with SQL and parse error messages."""

import pandas as pd
import pytest
import sqlalchemy as sa

URLS = {
    "sasl": "hive://ana@{}/default",
    "nosasl": "hive://ana@{}/default?auth=NOSASL",
    "http": "hive+http://ana@{}/default",
}


@pytest.fixture
def engine(server, transport):
    engine = sa.create_engine(URLS[transport].format(server.address))
    yield engine
    engine.dispose()


def test_the_inspector_finds_schemas_and_tables(engine):
    inspector = sa.inspect(engine)
    assert inspector.get_schema_names() == ["default"]
    assert inspector.get_table_names("default") == ["products", "sales", "stores"]
    assert inspector.has_table("sales")
    assert not inspector.has_table("nothing")
    assert not inspector.has_table("nothing", "default")


def test_reflection_finds_types_and_partition_columns(engine):
    sales = sa.Table("sales", sa.MetaData(), autoload_with=engine)
    assert [(column.name, str(column.type)) for column in sales.columns] == [
        ("day", "DATE"),
        ("store_id", "BIGINT"),
        ("product_id", "BIGINT"),
        ("quantity", "BIGINT"),
        ("month", "VARCHAR"),
    ]
    assert [index.columns.keys() for index in sales.indexes] == [["month"]]


def test_a_built_query_with_parameters(engine):
    products = sa.Table("products", sa.MetaData(), schema="default", autoload_with=engine)
    select = (
        sa.select(products.c.category, sa.func.count())
        .where(products.c.category.in_(["games", "drinks"]), products.c.name != "it's \\", products.c.id > 7)
        .group_by(products.c.category)
        .order_by(products.c.category)
        .limit(5)
    )
    with engine.connect() as connection:
        assert connection.execute(select).all() == [("drinks", 2), ("games", 3)]


def test_pandas_tells_a_query_from_a_table(engine):
    assert pd.read_sql("SELECT count(*) AS n FROM sales", engine).to_dict("list") == {"n": [90]}
    assert pd.read_sql("products", engine).shape == (12, 4)
