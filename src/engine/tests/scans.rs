use datafusion::arrow::array::{BooleanArray, Int64Array, StringArray};
use datafusion::arrow::compute::cast;
use datafusion::arrow::datatypes::{DataType, TimeUnit};
use datafusion::parquet::basic::{Compression, Encoding};
use datafusion::parquet::file::properties::{EnabledStatistics, WriterProperties, WriterVersion};

use super::*;
use crate::error::ErrorKind;

const ROWS: usize = 12_000;
const FLAT: &str = "conditions=[";

/// With stretches of one value and of NULLs, which the files store as runs.
fn columns(seed: u64, rows: usize) -> Vec<(&'static str, ArrayRef)> {
    let numbers = |salt: u64, values: u64, has_nulls: bool| {
        let number = move |row: usize| match random(seed + salt, row / 700, 6) {
            0 if has_nulls => None,
            1 => Some(7),
            2 if has_nulls && random(salt, row, 3) == 0 => None,
            _ => Some(random(seed ^ salt, row, values) as i64 - 20),
        };
        Int64Array::from_iter((0..rows).map(number))
    };
    let typed = |salt, values, has_nulls, data_type| cast(&numbers(salt, values, has_nulls), &data_type).unwrap();
    let texts = |salt, values| -> ArrayRef {
        let text = |number: i64| format!("{}{number}", "é".repeat(number.unsigned_abs() as usize % 9));
        Arc::new(StringArray::from_iter(numbers(salt, values, true).iter().map(|it| it.map(text))))
    };
    vec![
        ("id", Arc::new(Int64Array::from_iter_values(0..rows as i64))),
        ("one", Arc::new(Int64Array::from_value(1, rows))),
        ("tiny", typed(1, 100, true, DataType::Int8)),
        ("small", typed(2, 3000, false, DataType::Int16)),
        ("few", typed(3, 40, true, DataType::Int32)),
        ("many", typed(4, 1 << 40, true, DataType::Int64)),
        ("single", typed(5, 300, true, DataType::Float32)),
        ("twice", typed(6, 1 << 20, false, DataType::Float64)),
        ("cents", typed(7, 500, true, DataType::Decimal128(8, 2))),
        ("price", typed(8, 1 << 30, true, DataType::Decimal128(15, 2))),
        ("wide", typed(9, 1 << 50, true, DataType::Decimal128(30, 4))),
        ("day", cast(&typed(10, 900, true, DataType::Int32), &DataType::Date32).unwrap()),
        ("moment", typed(11, 1 << 36, true, DataType::Timestamp(TimeUnit::Millisecond, None))),
        ("flag", Arc::new(BooleanArray::from_iter(numbers(12, 40, true).iter().map(|it| it.map(|it| it > 0))))),
        ("word", texts(13, 50)),
        ("text", texts(14, 1 << 30)),
        ("bytes", cast(&texts(15, 2000), &DataType::Binary).unwrap()),
    ]
}

fn layouts() -> [WriterPropertiesBuilder; 4] {
    let paged = |rows| {
        let groups = WriterProperties::builder().set_max_row_group_row_count(Some(9000));
        groups.set_write_batch_size(rows).set_data_page_row_count_limit(rows)
    };
    let second_version = paged(333).set_writer_version(WriterVersion::PARQUET_2_0).set_encoding(Encoding::PLAIN);
    [
        paged(20_000).set_compression(Compression::SNAPPY),
        paged(501).set_dictionary_page_size_limit(3000),
        paged(777).set_dictionary_enabled(false).set_statistics_enabled(EnabledStatistics::None),
        second_version.set_column_encoding("flag".into(), Encoding::RLE),
    ]
}

const CONDITIONS: &[&str] = &[
    "true",
    "few = 3",
    "few IS NULL AND word <> '0' AND flag",
    "word IS NULL OR word LIKE 'é%1'",
    "id BETWEEN 4100 AND 4900 AND tiny < 30",
    "id IN (5, 8191, 8192, 8999, 9000, 11999)",
    "day > DATE'1971-01-01' AND cents < 200 AND single >= 3 AND many > small",
    "few <> 0 AND 100 / few > 20 AND length(text) > 12",
    "coalesce(tiny, 0) = 0 AND moment > TIMESTAMP_NTZ'1971-01-01 00:00:00'",
    "one = 1 AND wide > price AND bytes IS NOT NULL",
    "small = 2999 AND few = 19 AND tiny = 1",
];

#[tokio::test(flavor = "multi_thread")]
async fn every_type_layout_and_condition_gives_the_rows_of_datafusions_reader() {
    let fixture = Fixture::new().await;
    for (seed, layout) in (0..).zip(layouts()) {
        fixture.write(&format!("t{seed}.parquet"), &columns(seed, ROWS), layout);
        let mut found = 0;
        for condition in CONDITIONS {
            let (plan, rows) = fixture.check(&format!("SELECT * FROM t{seed} WHERE {condition}")).await;
            assert!(plan.contains(FLAT), "{plan}");
            found += rows.len();
        }
        assert!(found > ROWS + 1000);
        fixture.check(&format!("SELECT count(*) FROM t{seed} WHERE few > 3")).await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn files_may_differ_in_their_columns_and_partitions_are_constants() {
    let (fixture, all) = (Fixture::new().await, columns(1, 500));
    let narrow = [("ID", all[3].1.clone()), ("Few", all[2].1.clone())];
    fixture.write("t/k=1/a.parquet", &all, WriterProperties::builder());
    fixture.write("t/k=2/b.parquet", &narrow, WriterProperties::builder());
    let (plan, rows) =
        fixture.check("SELECT k, id + k, few, word FROM t WHERE few > k * 3 AND (word IS NULL OR k = 1)").await;
    assert!(plan.contains(FLAT) && rows[0].starts_with("1|") && rows[rows.len() - 1].starts_with("2|"), "{plan}");
}

#[tokio::test(flavor = "multi_thread")]
async fn other_encodings_and_writers_are_left_to_datafusions_reader() {
    let fixture = Fixture::new().await;
    let deltas =
        WriterProperties::builder().set_writer_version(WriterVersion::PARQUET_2_0).set_dictionary_enabled(false);
    for properties in [deltas, WriterProperties::builder().set_created_by("parquet-go".into())] {
        fixture.write("t.parquet", &columns(1, ROWS), properties);
        let (plan, rows) = fixture.check("SELECT text FROM t JOIN range(5, 10) r ON t.id = r.id").await;
        assert!(!plan.contains(FLAT) && plan.contains("FilterExec: sieve(") && rows.len() == 5, "{plan}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_value_that_an_earlier_condition_rules_out_fails_nothing() {
    let fixture = Fixture::new().await;
    let kinds = Arc::new(Int64Array::from_iter_values((0..100).map(|row| row % 2)));
    let texts = Arc::new(StringArray::from_iter_values((0..100).map(|row| ["12", "twelve"][row % 2])));
    fixture.write("t.parquet", &[("kind", kinds), ("text", texts)], WriterProperties::builder());
    assert_eq!(fixture.check("SELECT count(*) FROM t WHERE kind = 0 AND int(text) = 12").await.1, ["50"]);
    let error = fixture.run(fixture.plan("SELECT count(*) FROM t WHERE int(text) = 12").await).await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidCast);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_changed_byte_in_a_page_gives_rows_or_names_the_file() {
    let (fixture, mut refusals) = (Fixture::new().await, 0);
    for (seed, layout) in (0..).zip(layouts()) {
        let columns = Vec::from_iter([4, 10, 13, 14].map(|at| columns(seed, 900)[at].clone()));
        let path = fixture.write(
            "t.parquet",
            &columns,
            layout.set_offset_index_disabled(true).set_statistics_enabled(EnabledStatistics::None),
        );
        let whole = fs::read(&path).unwrap();
        let footer = u32::from_le_bytes(*whole[whole.len() - 8..].first_chunk().unwrap());
        for round in 0..100 {
            let mut bytes = whole.clone();
            bytes[4 + random(seed, round, whole.len() as u64 - u64::from(footer) - 12) as usize] ^= 0xff;
            fs::write(&path, bytes).unwrap();
            if let Err(error) = fixture.run(fixture.plan("SELECT * FROM t WHERE few <> 3").await).await {
                assert!(error.kind() == ErrorKind::BadFile && error.message().contains("t.parquet"), "{error}");
                refusals += 1;
            }
        }
    }
    assert!(refusals > 10, "{refusals}");
}
