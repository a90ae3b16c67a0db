//! What recorded answers cannot show: messages, limits and the shape of plans.

use std::collections::BTreeMap;
use std::sync::Arc;

use async_trait::async_trait;
use datafusion::arrow::datatypes::{DataType, Field, Schema};
use datafusion::datasource::empty::EmptyTable;
use datafusion::prelude::SessionContext;
use expect_test::expect;

use super::{plan_query, plan_view};
use crate::catalog::{Format, Kind, TableDefinition, TableName, View};
use crate::error::{ErrorKind, Result, bail};
use crate::sql::context::{Context, Query, Source, Tables};
use crate::sql::syntax::Cursor;

/// The stack of a query thread.
const STACK_BYTES: usize = 256 << 20;

struct Orders;

#[async_trait]
impl Tables for Orders {
    async fn find(&self, name: &TableName) -> Result<Source> {
        if *name != TableName::new("shop", "orders") {
            bail!(DatabaseNotFound, "There is no such database.");
        }
        let columns = [("orderId", DataType::Int32), ("price", DataType::Decimal128(15, 2)), ("day", DataType::Date32)];
        let fields = columns.map(|(name, data_type)| Field::new(name, data_type, true));
        Ok(Source::Table(Arc::new(EmptyTable::new(Arc::new(Schema::new(fields.to_vec()))))))
    }

    async fn files(&self, _: Format, location: &str) -> Result<Source> {
        bail!(PathNotFound, "There is no file {location}.")
    }

    async fn names(&self, _: &str) -> Result<Vec<String>> {
        Ok(vec!["orders".into()])
    }
}

fn view(name: &str, text: &str) -> TableDefinition {
    let query =
        View { text: text.into(), database: "shop".into(), time_zone: "UTC".into(), ansi: true, labels: Vec::new() };
    TableDefinition {
        kind: Kind::View(query),
        ..TableDefinition::new(TableName::new("", name), Format::Parquet, String::new())
    }
}

/// Runs `test` on a query thread, in a session that has the views `first` and `second`.
fn in_session<T: Send>(test: impl AsyncFnOnce(&Context) -> T + Send) -> T {
    let views = [("first", "SELECT orderId FROM orders"), ("second", "SELECT * FROM first")];
    let views = BTreeMap::from(views.map(|(name, text)| (name.to_owned(), Arc::new(view(name, text)))));
    let time_zone = "UTC".parse().unwrap();
    let context =
        Context { tables: &Orders, temporary_views: &views, database: "shop", user: "ana", time_zone, ansi: true };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        thread.spawn_scoped(scope, || futures::executor::block_on(test(&context))).unwrap().join().unwrap()
    })
}

async fn plan(text: &str, context: &Context<'_>) -> Result<Query> {
    plan_query(&Cursor::new(text)?.whole_query()?, context).await
}

fn labels(text: &str) -> Result<Vec<String>> {
    in_session(async |context| Ok(plan(text, context).await?.labels))
}

fn repeated(count: usize, separator: &str, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}

fn nested(count: usize, open: &str, inside: &str, close: &str) -> String {
    format!("{}{inside}{}", open.repeat(count), close.repeat(count))
}

fn with_chain(count: usize, step: impl Fn(usize) -> String) -> String {
    let steps = repeated(count, ", ", |at| format!("t{} AS ({})", at + 1, step(at)));
    format!("WITH t0 AS (SELECT id AS x FROM range(1)), {steps} SELECT * FROM t{count} WHERE x IS NULL")
}

#[test]
fn errors_name_the_object_and_its_place() {
    let queries = [
        "SELECT 1,\n  prise FROM orders",
        "SELECT o.order_id FROM orders o",
        "SELECT uper('a')",
        "SELECT * FROM `No`.`Such`",
        "SELECT price FROM orders a, orders b",
        "SELECT price, count(*) FROM orders",
        "SELECT * FROM (SELECT 1 +) t",
        "SELECT 1; SELECT 2",
        "SELECT day * 2 FROM orders",
        "SELECT upper('a', 'b')",
        "SELECT * FROM orders VERSION AS OF 3",
        "SELECT * FROM orc.`/data/orders`",
        "SELECT 1\nFROM ordres",
        "SELECT 1 FROM orders\nWHERE price",
        "SELECT 1 UNION\nSELECT 1, 2",
        "SELECT CAST(1 AS text)",
        "SELECT * FROM orders LEFT JOIN first ON",
    ];
    let messages: String = queries.iter().map(|query| format!("{}\n", labels(query).unwrap_err())).collect();
    expect![[r#"
        [UNRESOLVED_COLUMN] There is no column prise. Did you mean price? (line 2, column 3)
        [UNRESOLVED_COLUMN] There is no column o.order_id. Did you mean o.orderId? (line 1, column 8)
        [UNRESOLVED_ROUTINE] Tailgate has no function uper. Did you mean upper? SHOW FUNCTIONS lists those it has. (line 1, column 8)
        [TABLE_OR_VIEW_NOT_FOUND] SemanticException: Table not found No.Such. SHOW TABLES lists the tables of a database. (line 1, column 15)
        [AMBIGUOUS_REFERENCE] More than one column is named price. Qualify or rename it. (line 1, column 8)
        [MISSING_AGGREGATION] The column price is neither in GROUP BY nor inside an aggregate function. (line 1, column 8)
        [PARSE_SYNTAX_ERROR] Expected an expression, found ). (line 1, column 26)
        [PARSE_SYNTAX_ERROR] There is more than one statement. Send them one at a time. (line 1, column 9)
        [DATATYPE_MISMATCH] date * int is not supported. (line 1, column 12)
        [WRONG_NUM_ARGS] upper cannot be called with 2 arguments. Usage: upper(text) - The text in upper case. (line 1, column 8)
        [UNSUPPORTED_FEATURE] Time travel is not supported. (line 1, column 22)
        [UNSUPPORTED_FEATURE] Files of the format orc are not supported. The formats are parquet, csv and json. (line 1, column 15)
        [TABLE_OR_VIEW_NOT_FOUND] SemanticException: Table not found ordres. SHOW TABLES lists the tables of a database. Did you mean orders? (line 2, column 6)
        [DATATYPE_MISMATCH] WHERE needs a boolean, not decimal(15,2). (line 2, column 7)
        [INVALID_STATEMENT] The sides of UNION have 1 and 2 columns. (line 1, column 10)
        [UNSUPPORTED_FEATURE] The type text is not supported. (line 1, column 18)
        [PARSE_SYNTAX_ERROR] Expected an expression, found the end of the statement. (line 1, column 38)
    "#]].assert_eq(&messages);
}

#[test]
fn labels_are_sparks() {
    let query =
        "SELECT ORDERID, o.price, 1, 1, price + 1, count(*) OVER () AS n, upper('a') FROM spark_catalog.shop.orders o;";
    assert_eq!(labels(query).unwrap(), ["ORDERID", "price", "1", "1", "(price + 1)", "n", "upper(a)"]);
}

#[test]
fn a_view_is_checked_as_if_it_were_stored() {
    let cycle =
        in_session(async |context| plan_view(&view("FIRST", "SELECT * FROM second"), context).await.unwrap_err());
    assert!(cycle.message().starts_with("The view first reads itself: first -> second -> first."), "{cycle}");
}

#[test]
fn filters_compare_bare_columns_and_comma_joins_get_keys() {
    let query = "SELECT a.day FROM orders a, orders b
        WHERE a.orderId = b.orderId AND a.price BETWEEN 0.06 - 0.01 AND 24 AND b.day < '2024-1-2' AND b.orderId = '7'";
    let plan = in_session(async |context| plan(query, context).await.unwrap().plan);
    let optimised = SessionContext::new().state().optimize(&plan).unwrap();
    expect![[r#"
        Projection: orders.day
          Inner Join: orders.orderId = orders_1.orderId
            Projection: orders.orderId, orders.day
              Filter: orders.price >= Decimal128(0.05,15,2) AND orders.price <= Decimal128(24.00,15,2) AND orders.orderId = Int32(7)
                TableScan: orders projection=[orderId, price, day]
            Projection: orders_1.orderId
              Filter: orders_1.day < Date32("2024-01-02") AND orders_1.orderId = Int32(7)
                TableScan: orders_1 projection=[orderId, day]"#]].assert_eq(&optimised.display_indent().to_string());
}

#[test]
fn counting_distinct_values_becomes_a_second_grouping() {
    let query = "SELECT day, count(DISTINCT orderId) FROM orders GROUP BY day";
    let plan = in_session(async |context| plan(query, context).await.unwrap().plan);
    let optimised = SessionContext::new().state().optimize(&plan).unwrap().display_indent().to_string();
    assert_eq!(optimised.matches("Aggregate:").count(), 2, "{optimised}");
}

#[test]
fn large_statements_of_the_kinds_that_tools_write_are_planned() {
    let queries = [
        format!("SELECT 1 FROM orders WHERE orderId IN ({})", repeated(100_000, ", ", |at| format!("-{at}"))),
        format!("SELECT 1 FROM VALUES {}", repeated(20_000, ", ", |at| format!("({at}, 'a')"))),
        format!("SELECT 1 FROM orders WHERE {}", repeated(9_000, " OR ", |at| format!("orderId = {at}"))),
        repeated(2_000, " UNION ALL ", |_| "SELECT 1".into()),
        nested(300, "SELECT 1 FROM (", "SELECT 1", ")"),
        nested(100, "SELECT 1 FROM ((", "SELECT 1", ") a JOIN orders)"),
        format!("SELECT {} AS `1` FROM orders", nested(300, "abs(", "price", ")")),
    ];
    for query in queries {
        assert_eq!(labels(&query).unwrap(), ["1"], "{}", &query[..60]);
    }
}

#[test]
fn statements_that_would_exhaust_the_stack_or_the_planner_are_refused() {
    let queries = [
        format!("SELECT {}", nested(100_000, "(", "1", ")")),
        format!("SELECT {}", nested(100_000, "NOT ", "true", "")),
        format!("SELECT {}", nested(100_000, "CASE WHEN true THEN ", "1", " END")),
        format!("SELECT {}", nested(20, "(SELECT ", "1", ")")),
        format!("SELECT 1{}", " + 1".repeat(100_000)),
        format!("SELECT 1{}", "::int".repeat(100_000)),
        format!("SELECT true{}", " OR true".repeat(300_000)),
        format!("SELECT {}", nested(500, "(", "1", &format!("{})", " + 1".repeat(1_000)))),
        format!("SELECT {}", repeated(30_000, ", ", |_| "1".into())),
        format!(
            "SELECT price a, {}, {} FROM orders",
            "a".to_owned() + &" + a".repeat(5_000) + " b",
            repeated(5_000, ", ", |_| "b".into())
        ),
        with_chain(6_000, |at| format!("SELECT x FROM t{at}")),
        repeated(100_000, " UNION ", |_| "SELECT 1, 2".into()),
        format!("SELECT {} FROM orders", nested(100, "CASE ", "price", " WHEN 1 THEN 2 WHEN 2 THEN 1 END")),
        format!("SELECT 1 FROM {}", repeated(1_000, ", ", |at| format!("orders o{at}"))),
        format!("SELECT 1 FROM orders GROUP BY CUBE ({})", repeated(40, ", ", |at| format!("price + {at}"))),
        with_chain(60, |at| format!("SELECT * FROM t{at} UNION ALL SELECT * FROM t{at}")),
        with_chain(60, |at| format!("SELECT struct(x, x AS y) AS x FROM t{at}")),
    ];
    for query in queries {
        assert_eq!(labels(&query).unwrap_err().kind(), ErrorKind::LimitExceeded, "{}", &query[..60]);
    }
}
