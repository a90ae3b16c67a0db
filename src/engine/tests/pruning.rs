use datafusion::arrow::array::Int64Array;
use datafusion::parquet::file::properties::WriterProperties;

use super::*;

/// Each with the rows that it has to look at.
const PRUNED: [(&str, u64); 5] = [
    ("SELECT max(n + 1) FROM numbers WHERE n >= 75000", 25_000),
    ("SELECT count(*) FROM numbers JOIN range(31500, 33500) ON n = id", 3000),
    ("SELECT count(*) FROM numbers JOIN range(31500, 33500) ON n = id AND n % 2 < id % 3", 3000),
    ("SELECT count(*) FROM numbers JOIN range(500, 100000, 30000) ON n = id", 4000),
    ("SELECT sum(c) FROM (SELECT n, count(*) c FROM numbers GROUP BY n) JOIN range(31500, 33500) ON n = id", 3000),
];

#[tokio::test(flavor = "multi_thread")]
async fn a_scan_reads_and_expects_only_the_rows_that_pruning_leaves() {
    let fixture = Fixture::new().await;
    for start in (0..100_000).step_by(10_000) {
        let numbers = Arc::new(Int64Array::from_iter_values(start..start + 10_000));
        let properties = WriterProperties::builder().set_max_row_group_row_count(Some(1000));
        fixture.write(&format!("numbers/{start:06}.parquet"), &[("n", numbers)], properties);
    }
    for (text, rows) in PRUNED {
        let plan = fixture.plan(text).await;
        let mut node = Arc::clone(&plan.physical);
        while let Some(&last) = node.children().last() {
            node = Arc::clone(last);
        }
        // As the sampler may, before any join has its keys.
        scan::Scan::of(&node).unwrap().expected_rows(&Default::default(), &Default::default());
        fixture.run(plan).await.unwrap();
        let figures = *fixture.last.0.lock().operators.iter().find(|figures| figures.read_bytes > 0).unwrap();
        let expected = scan::Scan::of(&node).unwrap().expected_rows(&node.metrics().unwrap(), &figures);
        assert_eq!((figures.rows, expected.map(f64::round)), (rows, Some(rows as f64)), "{text}");
    }
}
