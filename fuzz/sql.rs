//! All that reads a statement's text: splitting, masking, substitution, the lexer, the parser and the resolver.
//!
//! The resolver evaluates calls whose arguments are constants, so this reaches most kernels too.

use std::fs;
use std::sync::{Arc, LazyLock};

use async_trait::async_trait;
use datafusion::arrow::datatypes::{DataType, Field, Schema};
use datafusion::datasource::empty::EmptyTable;
use tailgate::catalog::{Format, TableName};
use tailgate::error::Result;
use tailgate::server::QUERY_STACK_BYTES;
use tailgate::settings::{Bytes, Secrets, SessionSettings, mask_statement};
use tailgate::sql::{self, Context, Source, Tables, TemporaryViews};
use tailgate::values::types::{STRING, array_of, struct_of};
use tokio::runtime::{Builder, Runtime};

static QUERY_THREAD: LazyLock<Runtime> = LazyLock::new(|| {
    Builder::new_multi_thread().worker_threads(1).thread_stack_size(QUERY_STACK_BYTES).build().unwrap()
});

/// The statements of `tests/sql`, without their answers.
pub fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for folder in ["tests/sql", "tests/sql/survey"] {
        let files = fs::read_dir(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        for script in files.filter_map(|file| fs::read_to_string(file.unwrap().path()).ok()) {
            let script = Vec::from_iter(script.lines().filter(|line| !line.starts_with("--"))).join("\n");
            seeds.extend(statements(&script).map(|statement| statement.trim().into()));
        }
    }
    seeds.push("SET a.password = 'hunter2'; SELECT '${hivevar:a}' /* ; */".into());
    seeds
}

fn statements(script: &str) -> impl Iterator<Item = &str> {
    let splits =
        std::iter::successors(Some(sql::split_statement(script)), |split| split.rest.map(sql::split_statement));
    splits.map(|split| split.statement)
}

pub fn run(input: &[u8]) {
    let text = String::from_utf8_lossy(input).into_owned();
    assert_eq!(Vec::from_iter(statements(&text)).join(";"), text);

    let mut settings = SessionSettings::default();
    settings.set("hivevar:a", "${hivevar:token}").unwrap();
    settings.set("hivevar:token", "hunter2").unwrap();
    Secrets::of(&text, &settings).hide(mask_statement(&text).into_owned());

    let plan = async move {
        let text = settings.substitute(&text, Bytes(1 << 20))?;
        let context = Context {
            tables: &EveryName,
            temporary_views: &TemporaryViews::new(),
            database: "default",
            user: "fuzz",
            time_zone: "America/New_York".parse().unwrap(),
            ansi: text.len() % 2 == 0,
        };
        sql::plan(&text, &context).await.map(drop)
    };
    QUERY_THREAD.block_on(QUERY_THREAD.spawn(plan)).unwrap().ok();
}

/// Has the same empty table under every name.
struct EveryName;

fn table() -> Source {
    let columns = [
        ("id", DataType::Int64),
        ("i", DataType::Int32),
        ("x", DataType::Float64),
        ("n", DataType::Decimal128(15, 2)),
        ("d", DataType::Date32),
        ("s", STRING),
        ("a", array_of(struct_of([("b".to_owned(), DataType::Boolean)]))),
    ];
    let fields = columns.map(|(name, data_type)| Field::new(name, data_type, true));
    Source::Table(Arc::new(EmptyTable::new(Arc::new(Schema::new(fields.to_vec())))))
}

#[async_trait]
impl Tables for EveryName {
    async fn find(&self, _: &TableName) -> Result<Source> {
        Ok(table())
    }

    async fn files(&self, _: Format, _: &str) -> Result<Source> {
        Ok(table())
    }

    async fn names(&self, _: &str) -> Result<Vec<String>> {
        Ok(vec!["t".into()])
    }
}
