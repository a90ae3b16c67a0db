"""The life of the dbt project in examples/dbt. Each start of dbt takes seconds, so it is one story."""

import json

import pandas as pd

from connections import query
from harness import ROOT, dbt

DATA = ROOT / "examples/data"


def revenue(until, *keys):
    """What the models should hold, worked out from the files."""
    sales = pd.concat(pd.read_csv(file) for file in DATA.glob("sales/*/*.csv"))
    lines = sales[sales.day <= until].merge(pd.read_csv(DATA / "products.csv"), left_on="product_id", right_on="id")
    lines = lines.assign(cents=lines.quantity * lines.price_cents, month=lines.day.str[:7])
    return list(lines.groupby(list(keys)).cents.sum().reset_index().itertuples(index=False, name=None))


def test_the_project_is_built_extended_documented_and_rebuilt(own_server, own_cursor, tmp_path):
    project = dbt.copy(tmp_path, own_server)

    def rows(columns, table):
        return query(own_cursor, f"SELECT {columns} FROM shop.{table} ORDER BY ALL")

    def run(*arguments):
        log = project.run(*arguments)
        # dbt sleeps 5 s whenever a poll finds its statement running.
        assert "Poll status: 2, query complete" in log
        assert "sleeping" not in log
        return log

    def build(until, *arguments):
        log = run("build", "--vars", json.dumps({"until": until}), *arguments)
        assert "Concurrency: 4 threads" in log
        assert "PASS=11 WARN=0 ERROR=0 SKIP=0" in log
        assert rows("category, cents", "category_revenue") == revenue(until, "category")
        assert rows("day, cents", "daily_revenue") == revenue(until, "day")
        assert rows("month, store_id, cents", "store_months") == revenue(until, "month", "store_id")
        return log

    build("2026-07-15")
    assert rows("*", "categories") == [
        ("cooking", "Sam O'Neil", 0.35, False, "2024-03-01"),
        ("drinks", "Inés Ruiz", 0.5, False, "2024-03-01"),
        ("furniture", "Lee, Kim", 0.25, True, "2025-04-15"),
        ("games", None, 0.4, True, "2026-01-10"),
    ]

    # June stays, July is replaced and August is new. Only the days that are appended have the new column.
    model = tmp_path / "models/daily_revenue.sql"
    model.write_text(model.read_text().replace("as cents", "as cents, sum(quantity) as items"))
    log = build("2026-08-31")
    assert "insert overwrite table shop.store_months" in log
    assert rows("DISTINCT day > '2026-07-15', items IS NOT NULL", "daily_revenue") == [(False, False), (True, True)]

    run("docs", "generate")
    catalog = json.loads((tmp_path / "target/catalog.json").read_text())
    assert not catalog["errors"]
    described = {it["metadata"]["name"]: it for it in (catalog["nodes"] | catalog["sources"]).values()}
    assert {name: it["metadata"]["type"] for name, it in described.items()} == {
        **dict.fromkeys(["categories", "category_revenue", "daily_revenue", "store_months"], "table"),
        **{"sale_lines": "view", "products": "table", "sales": "table"},
    }
    assert described["store_months"]["metadata"]["owner"] == "ana"
    columns = described["store_months"]["columns"].values()
    assert [(it["name"], it["type"]) for it in columns] == [
        ("store_id", "long"),
        ("cents", "long"),
        ("month", "string"),
    ]
    view = query(own_cursor, "DESCRIBE EXTENDED shop.sale_lines")
    assert ("category", "string", "The product's category.") in view
    assert ("Comment", "Each sale, with the product's category and price.", "") in view

    build("2026-06-30", "--full-refresh")
    assert query(own_cursor, "SHOW PARTITIONS shop.store_months") == [("month=2026-06",)]
    assert rows("count_if(items IS NULL)", "daily_revenue") == [(0,)]
