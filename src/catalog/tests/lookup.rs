//! Names, listings, partitions, the path guards and what survives a restart.

use std::fs;
use std::os::unix::fs::symlink;

use datafusion::arrow::datatypes::DataType;

use super::{Fixture, assert_contains, name};
use crate::catalog::columns::column;
use crate::catalog::{Column, Database, Format, IfExists, TableDefinition, TableName};
use crate::error::ErrorKind;
use crate::sql;
use crate::values::types;

#[tokio::test]
async fn data_files_and_their_folders_are_tables() {
    let fixture = Fixture::new().await;
    for file in ["Sales.CSV.gz", "a b.ndjson", "parts/k=1/x.parquet", "hive.parquet/000000_0", "broken.parquet"] {
        fixture.write(file, "?");
    }
    for file in ["README", "notes.txt", "docs/a.md", "_tmp.csv", ".hidden.csv", "conf.json", "empty/_SUCCESS"] {
        fixture.write(file, "?");
    }
    assert_eq!(
        sql::Tables::names(&fixture.catalog, "DEFAULT").await.unwrap(),
        ["a b", "broken", "hive", "parts", "sales"]
    );
    assert_eq!(fixture.catalog.table(&name("conf")).await.unwrap_err().kind(), ErrorKind::TableNotFound);
    assert_contains(
        fixture.catalog.table(&name("broken")).await.unwrap_err(),
        "broken.parquet: it is not a whole Parquet",
    );
    assert_eq!(fixture.catalog.drop_table(&name("sales"), true).await.unwrap_err().kind(), ErrorKind::NotAllowed);
}

#[tokio::test]
async fn each_lookup_sees_the_files_as_they_are() {
    let fixture = Fixture::new().await;
    let sum = async || fixture.query("SELECT sum(id), max(id), count(*) FROM t").await;
    assert_contains(sum().await, "Table not found t.");
    fixture.write_ids("t/a.parquet", &[1, 2]);
    assert_eq!(sum().await, "3|2|2");
    fixture.write_ids("t/000000_0", &[10]);
    for skipped in ["t/_SUCCESS", "t/.a.parquet.crc", "t/_temporary/b.parquet", "t/README.md", "t/old/c.parquet"] {
        fixture.write(skipped, "?");
    }
    fixture.write("t/empty.parquet", "");
    assert_eq!(sum().await, "13|10|3");
    assert_contains(fixture.notes().await, "t/old and 1 more");
    fixture.write_ids("t/a.parquet", &[20, 30, 40]);
    assert_eq!(sum().await, "100|40|4");
    fs::remove_file(fixture.path("t/000000_0")).unwrap();
    assert_eq!(sum().await, "90|40|3");
}

#[tokio::test]
async fn what_is_ambiguous_is_named() {
    let fixture = Fixture::new().await;
    fixture.write_ids("t/a.parquet", &[1]);
    fixture.write("t/b.csv", "id\n1");
    assert_contains(fixture.query("SELECT * FROM t").await, "t/b.csv: its table's format is parquet");
    fixture.write("t/_delta_log/0.json", "{}");
    assert_contains(fixture.query("SELECT * FROM t").await, "t is a Delta Lake table");
    fixture.write("T.json", "{}");
    assert_contains(fixture.query("SELECT * FROM t").await, "default.t names both T.json and t.");
}

#[tokio::test]
async fn partitions_are_typed_unescaped_and_pruned() {
    let fixture = Fixture::new().await;
    fixture.write_ids("t/month=01/day=2024-01-31/at=2024-01-31 10%3A00%3A00/city=a%2Fb c/x.parquet", &[1]);
    fixture.write_ids("t/month=12/day=2024-12-01/at=/city=__HIVE_DEFAULT_PARTITION__/x.parquet", &[2, 3]);
    assert_eq!(fixture.columns().await, "id int, month int, day date, at timestamp, city string");
    assert_eq!(
        fixture.query("SELECT * FROM t WHERE id < 3 ORDER BY id").await,
        "1|1|2024-01-31|2024-01-31T09:00:00Z|a/b c; 2|12|2024-12-01|NULL|NULL"
    );
    assert_eq!(fixture.query("SELECT count(city), count(*), max(month) FROM t").await, "1|3|12");

    fixture.write("t/month=7/day=2024-07-01/at=/city=x/broken.parquet", "?");
    assert_eq!(fixture.query("SELECT sum(id) FROM t WHERE city IS NULL").await, "5");
    assert_eq!(fixture.query("SELECT count(*) FROM t WHERE month > 12").await, "0");
    assert_contains(fixture.query("SELECT id FROM t WHERE month = 7").await, "broken.parquet");
    fixture.write_ids("t/stray.parquet", &[4]);
    assert_contains(fixture.query("SELECT * FROM t").await, "t/stray.parquet: its folders partition it by ()");
}

#[tokio::test]
async fn no_link_or_location_leads_out() {
    let fixture = Fixture::new().await;
    fixture.write_ids("../outside/x.parquet", &[1]);
    fixture.write_ids("real/x.parquet", &[2]);
    symlink(fixture.root.join("outside/x.parquet"), fixture.path("t.parquet")).unwrap();
    assert_contains(fixture.query("SELECT * FROM t").await, "SQL may not read t.parquet");
    assert_eq!(sql::Tables::names(&fixture.catalog, "default").await.unwrap(), ["real"]);
    fs::remove_file(fixture.path("t.parquet")).unwrap();

    for location in ["../outside", "../outside/none", "../home/catalog.db", "conf.json"] {
        let error = fixture.create(Format::Parquet, location, &[], &[]).await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::NotAllowed, "{location}");
    }
    symlink(fixture.path("real"), fixture.path("current")).unwrap();
    fixture.create(Format::Parquet, "current", &[], &[("recursiveFileLookup", "true")]).await.unwrap();
    assert_eq!(fixture.query("SELECT id FROM t").await, "2");
    symlink(fixture.path("real"), fixture.path("real/loop")).unwrap();
    assert_contains(fixture.query("SELECT id FROM t").await, "real/loop leads to a folder already read");
    fs::remove_file(fixture.path("real/loop")).unwrap();
    symlink(fixture.root.join("outside"), fixture.path("real/out")).unwrap();
    assert_contains(fixture.query("SELECT id FROM t").await, "SQL may not read real/out");
}

#[tokio::test]
async fn databases_and_tables_survive_a_restart() {
    let fixture = Fixture::new().await;
    let properties = [("k".to_owned(), "v".to_owned())];
    let shop =
        Database { name: "shop".into(), comment: Some("c".into()), owner: "ana".into(), properties: properties.into() };
    fixture.catalog.create_database(Database { name: "Shop".into(), ..shop.clone() }, false).await.unwrap();
    fixture.write_ids("_files/p=01/x.parquet", &[1]);
    let (id, p) = (Column { comment: Some("key".into()), ..column("ID", DataType::Int64) }, column("P", types::STRING));
    let table = TableDefinition {
        name: TableName::new("shop", "orders"),
        columns: vec![p.clone(), id.clone()],
        ..fixture.definition(Format::Parquet, "_files", &[("mergeSchema", "true")])
    };
    fixture.catalog.define(table.clone(), IfExists::Fail).await.unwrap();

    let fixture = fixture.restart().await;
    let catalog = &fixture.catalog;
    assert_eq!(catalog.databases().await.unwrap(), [catalog.database("default").await.unwrap(), shop.clone()]);
    let completed =
        TableDefinition { id: Some(1), columns: vec![id, p], partition_columns: vec!["P".into()], ..table.clone() };
    assert_eq!(catalog.table(&table.name).await.unwrap().definition(), &completed);
    assert_eq!(catalog.define(table.clone(), IfExists::Fail).await.unwrap_err().kind(), ErrorKind::TableExists);
    assert_eq!(catalog.define(table, IfExists::Skip).await, Ok(()));
    assert_eq!(catalog.create_database(shop, false).await.unwrap_err().kind(), ErrorKind::DatabaseExists);

    assert_eq!(catalog.drop_database("shop", false, false).await.unwrap_err().kind(), ErrorKind::DatabaseNotEmpty);
    assert_eq!(catalog.drop_database("default", true, true).await.unwrap_err().kind(), ErrorKind::Unsupported);
    catalog.drop_database("SHOP", false, true).await.unwrap();
    assert_eq!(sql::Tables::names(catalog, "shop").await.unwrap_err().kind(), ErrorKind::DatabaseNotFound);
    assert!(fixture.path("_files/p=01/x.parquet").exists());
}

#[tokio::test]
async fn a_table_is_checked_when_it_is_created() {
    let fixture = Fixture::new().await;
    fixture.write_ids("x.parquet", &[1]);
    let refusal = async |table| fixture.catalog.define(table, IfExists::Fail).await.unwrap_err();
    let valid = || fixture.definition(Format::Parquet, "x.parquet", &[]);
    assert_eq!(refusal(TableDefinition { name: name("x"), ..valid() }).await.kind(), ErrorKind::TableExists);
    assert_contains(refusal(TableDefinition { name: name("a-b"), ..valid() }).await, "not a valid name");
    let twice = vec![column("a", DataType::Int32), column("A", DataType::Int32)];
    assert_eq!(refusal(TableDefinition { columns: twice, ..valid() }).await.kind(), ErrorKind::ColumnExists);
    assert_eq!(refusal(fixture.definition(Format::Parquet, "none", &[])).await.kind(), ErrorKind::PathNotFound);
    let filtered = fixture.definition(Format::Parquet, "x.parquet", &[("pathGlobFilter", "*")]);
    assert_contains(refusal(filtered).await, "The option pathglobfilter is not supported");

    fixture.catalog.define(valid(), IfExists::Fail).await.unwrap();
    fs::remove_file(fixture.path("x.parquet")).unwrap();
    assert_eq!(fixture.columns().await, "id int");
    assert_contains(fixture.query("SELECT id FROM t").await, "Path does not exist: x.parquet");
}
