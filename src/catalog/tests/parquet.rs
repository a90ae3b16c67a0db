//! Parquet's types, letter case, statistics and pruning.

use std::fs::File;
use std::sync::Arc;

use datafusion::arrow::array::*;
use datafusion::arrow::datatypes::{DataType, Field, Int8Type, Int32Type, IntervalDayTime, UInt8Type};
use datafusion::parquet::arrow::ArrowWriter;
use datafusion::parquet::data_type::{Int96, Int96Type};
use datafusion::parquet::file::metadata::KeyValue;
use datafusion::parquet::file::writer::SerializedFileWriter;
use datafusion::parquet::schema::parser::parse_message_type;

use super::{Fixture, assert_contains};
use crate::catalog::Format;
use crate::catalog::columns::column;
use crate::values::types::array_of;

fn ints(values: &[i32]) -> ArrayRef {
    Arc::new(Int32Array::from(values.to_vec()))
}

fn strings(values: &[&str]) -> ArrayRef {
    Arc::new(StringArray::from(values.to_vec()))
}

fn structs(fields: &[(&str, ArrayRef)]) -> ArrayRef {
    Arc::new(StructArray::try_from(fields.to_vec()).unwrap())
}

/// One list, of all the values.
fn list(values: ArrayRef) -> ArrayRef {
    let element = Arc::new(Field::new("element", values.data_type().clone(), false));
    Arc::new(FixedSizeListArray::new(element, values.len() as i32, values, None))
}

/// One map, with the key `k`.
fn map(value: ArrayRef) -> ArrayRef {
    Arc::new(MapArray::new_from_strings(["k"].into_iter(), &value, &[0, 1]).unwrap())
}

#[tokio::test]
async fn every_column_gets_a_spark_type() {
    let fixture = Fixture::new().await;
    fixture.write_parquet(
        "t.parquet",
        &[
            ("u32", Arc::new(UInt32Array::from(vec![u32::MAX]))),
            ("u64", Arc::new(UInt64Array::from(vec![u64::MAX]))),
            ("large", Arc::new(LargeStringArray::from(vec!["a"]))),
            ("dict", Arc::new(DictionaryArray::<Int8Type>::from_iter(["b"]))),
            ("fixed", Arc::new(FixedSizeBinaryArray::try_from_iter([[1, 2]].into_iter()).unwrap())),
            ("lacking", Arc::new(IntervalDayTimeArray::from(vec![IntervalDayTime::new(1, 1)]))),
            ("zoned", Arc::new(TimestampMillisecondArray::from(vec![1_500]).with_timezone("Asia/Tokyo"))),
            ("nanos", Arc::new(TimestampNanosecondArray::from(vec![1_234_567_890]))),
            ("clock", Arc::new(Time64MicrosecondArray::from(vec![3_600_000_000]))),
            ("bytes", Arc::new(LargeListArray::from_iter_primitive::<UInt8Type, _, _>([Some([Some(255), None])]))),
            ("nested", list(structs(&[("s", strings(&["x", "y"]))]))),
            ("m", map(strings(&["v"]))),
        ],
    );
    assert_eq!(
        fixture.columns().await,
        "u32 bigint, u64 decimal(20,0), large string, dict string, fixed binary, zoned timestamp, nanos timestamp_ntz, \
         clock string, bytes array<smallint>, nested array<struct<s:string>>, m map<string,string>"
    );
    assert_contains(fixture.notes().await, "Left out the column lacking");
    assert_eq!(
        fixture.query("SELECT * FROM t WHERE u32 > 0 AND u64 > 0 AND dict = 'b' AND clock = '01:00:00'").await,
        "4294967295|18446744073709551615|a|b|0102|1970-01-01T00:00:01.500Z|1970-01-01T00:00:01.234567|01:00:00|\
         [255, NULL]|[{s: x}, {s: y}]|{k: v}"
    );
}

#[tokio::test]
async fn int96_holds_any_year() {
    let fixture = Fixture::new().await;
    let schema = Arc::new(parse_message_type("message m { required int96 at; }").unwrap());
    let file = File::create(fixture.path("t.parquet")).unwrap();
    let mut writer = SerializedFileWriter::new(file, schema, Arc::default()).unwrap();
    let mut group = writer.next_row_group().unwrap();
    let mut values = group.next_column().unwrap().unwrap();
    let julian_days = [5_373_484, 2_440_588].map(|day| Int96::from(vec![0, 0, day]));
    values.typed::<Int96Type>().write_batch(&julian_days, None, None).unwrap();
    values.close().unwrap();
    group.close().unwrap();
    writer.close().unwrap();

    assert_eq!(fixture.columns().await, "at timestamp");
    assert_eq!(fixture.query("SELECT max(at), count(at) FROM t").await, "9999-12-31T00:00:00Z|2");
    assert_eq!(fixture.query("SELECT count(*) FROM t WHERE at > '2000-01-01T00:00:00Z'").await, "1");
}

#[tokio::test]
async fn case_changes_neither_values_nor_statistics_nor_pruning() {
    let fixture = Fixture::new().await;
    fixture.write_parquet("t/a.parquet", &[("userId", ints(&[1, 2])), ("Name", strings(&["a", "b"]))]);
    fixture.write_parquet("t/b.parquet", &[("NAME", strings(&["c", "d", "e", "f"])), ("USERID", ints(&[3, 4, 5, 6]))]);
    assert_eq!(fixture.query("SELECT Name FROM t WHERE userId = 5 OR Name = 'a' ORDER BY 1").await, "a; e");
    assert_eq!(fixture.query("SELECT userId FROM t ORDER BY Name DESC LIMIT 1").await, "6");

    let from_statistics = "SELECT min(userId), max(userId), count(Name), max(Name) FROM t";
    assert_eq!(fixture.query(from_statistics).await, "1|6|6|f");
    assert_contains(fixture.explain(from_statistics, false).await, "PlaceholderRowExec");
    let analyzed = fixture.explain("SELECT Name FROM t WHERE userId = 5", true).await;
    assert_contains(&analyzed, "files_ranges_pruned_statistics=2 total → 1 matched");
    assert_contains(&analyzed, "row_groups_pruned_statistics=2 total → 1 matched");
}

#[tokio::test]
async fn nested_fields_match_without_case() {
    let fixture = Fixture::new().await;
    let write = |file, fields: &[(&str, ArrayRef)]| {
        fixture
            .write_parquet(file, &[("s", structs(fields)), ("l", list(structs(fields))), ("m", map(structs(fields)))]);
    };
    write("t/a.parquet", &[("x", ints(&[1])), ("y", ints(&[2]))]);
    write("t/b.parquet", &[("Y", ints(&[4])), ("X", ints(&[3]))]);
    write("t/c.parquet", &[("x", ints(&[5]))]);
    assert_eq!(
        fixture.query("SELECT s.y, l, m FROM t WHERE s.x > 1 ORDER BY s.x").await,
        "4|[{x: 3, y: 4}]|{k: {x: 3, y: 4}}; NULL|[{x: 5, y: NULL}]|{k: {x: 5, y: NULL}}"
    );
}

#[tokio::test]
async fn files_may_widen_and_lack_columns_but_not_conflict() {
    let fixture = Fixture::new().await;
    fixture.write_ids("_files/a.parquet", &[1]);
    let tags = Arc::new(ListArray::from_iter_primitive::<Int32Type, _, _>([Some([Some(7)])]));
    fixture.write_parquet("_files/b.parquet", &[("ID", Arc::new(Int64Array::from(vec![1 << 40]))), ("tags", tags)]);
    fixture.create(Format::Parquet, "_files", &[], &[]).await.unwrap();
    assert_contains(
        fixture.query("SELECT id FROM t").await,
        "b.parquet: its column ID is bigint, but the table's is int",
    );

    fixture.create(Format::Parquet, "_files", &[], &[("mergeSchema", "true")]).await.unwrap();
    assert_eq!(fixture.query("SELECT * FROM t ORDER BY id").await, "1|NULL; 1099511627776|[7]");
    let declared = [column("TAGS", array_of(DataType::Int64)), column("Id", DataType::Decimal128(22, 2))];
    fixture.create(Format::Parquet, "_files", &declared, &[]).await.unwrap();
    assert_eq!(fixture.query("SELECT * FROM t WHERE Id > 1").await, "[7]|1099511627776.00");
}

#[tokio::test]
async fn statistics_do_not_stand_in_for_nan_or_null() {
    let fixture = Fixture::new().await;
    let floats = Arc::new(Float64Array::from(vec![1.0, f64::NAN]));
    fixture.write_parquet("t.parquet", &[("x", floats), ("nothing", Arc::new(NullArray::new(2)))]);
    assert_eq!(fixture.query("SELECT * FROM t WHERE nothing IS NULL").await, "1.0|NULL; NaN|NULL");
    fixture.write_ids("t.parquet", &[]);
    assert_eq!(fixture.query("SELECT count(*), max(id) FROM t").await, "0|NULL");
}

#[tokio::test]
async fn a_limit_reads_few_footers() {
    let fixture = Fixture::new().await;
    for id in 100..200 {
        fixture.write_ids(&format!("t/{id}.parquet"), &[id]);
    }
    assert_eq!(fixture.query("SELECT count(*), sum(id) FROM t").await, "100|14950");
    fixture.write("t/999.parquet", "?");
    assert_eq!(fixture.query("SELECT sum(id) FROM (SELECT id FROM t LIMIT 3)").await, "303");
}

#[tokio::test]
async fn sparks_remarks_in_the_footer_are_heeded() {
    let fixture = Fixture::new().await;
    let write = |values: ArrayRef, key: &str, remark: &str| {
        let batch = RecordBatch::try_from_iter([("v", values)]).unwrap();
        let mut writer =
            ArrowWriter::try_new(File::create(fixture.path("t.parquet")).unwrap(), batch.schema(), None).unwrap();
        writer.append_key_value_metadata(KeyValue::new(format!("org.apache.spark.{key}"), remark.to_owned()));
        writer.write(&batch).unwrap();
        writer.close().unwrap();
    };
    write(ints(&[14]), "sql.parquet.row.metadata", r#"{"fields":[{"name":"v","type":"interval month"}]}"#);
    assert_eq!(fixture.query("SELECT DATE'2024-01-01' + v FROM t WHERE v > INTERVAL 1 YEAR").await, "2025-03-01");
    write(Arc::new(Date32Array::from(vec![-354_280])), "legacyDateTime", "");
    assert_contains(fixture.query("SELECT v FROM t").await, "v has days before 1582-10-15 in the Julian calendar");
}

#[tokio::test]
async fn a_nan_of_either_sign_is_above_every_number() {
    let fixture = Fixture::new().await;
    let numbers = [-f64::NAN, 1.0, 7.0, f64::NAN, 100.0, 200.0];
    let floats = Float32Array::from(vec![-f32::NAN, 1.0, 7.0, f32::NAN, 100.0, 200.0]);
    fixture
        .write_parquet("t.parquet", &[("d", Arc::new(Float64Array::from(numbers.to_vec()))), ("f", Arc::new(floats))]);
    for x in ["d", "f"] {
        assert_eq!(fixture.query(&format!("SELECT {x} FROM t ORDER BY 1 LIMIT 2")).await, "1.0; 7.0");
        assert_eq!(fixture.query(&format!("SELECT min({x}), count(DISTINCT {x}) FROM t")).await, "1.0|5");
        assert_eq!(fixture.query(&format!("SELECT {x} FROM t WHERE {x} < 5")).await, "1.0");
        assert_eq!(fixture.query(&format!("SELECT count_if({x} > 150) FROM t")).await, "3");
        assert_eq!(fixture.query(&format!("SELECT count(*) FROM t WHERE {x} > 150")).await, "3");
        assert_eq!(fixture.query(&format!("SELECT count(*) FROM t WHERE {x} > 500")).await, "2");
        assert_eq!(fixture.query(&format!("SELECT count(*) FROM t WHERE {x} <> 1")).await, "5");
        assert_eq!(fixture.query(&format!("SELECT count(*) FROM t WHERE {x} = float('NaN')")).await, "2");
    }
    let plan = fixture.explain("SELECT d FROM t WHERE d < 5", true).await;
    assert_contains(&plan, "row_groups_pruned_statistics=3 total → 1 matched");
}
