use datafusion::arrow::array::{Int32Array, Int64Array};
use datafusion::parquet::file::properties::WriterProperties;

use super::*;

const ROWS: usize = 200_000;
const DENSE: &str = "slots=";

async fn fixture() -> Fixture {
    let fixture = Fixture::new().await;
    let key = |row| Some(random(1, row, 30_000) as i32 - 100).filter(|key| key % 97 != 0);
    let keys = Arc::new(Int32Array::from_iter((0..ROWS).map(key)));
    let values = Arc::new(Int64Array::from_iter_values((0..ROWS).map(|row| random(2, row, 1 << 40) as i64)));
    let properties = WriterProperties::builder().set_max_row_group_row_count(Some(20_000));
    fixture.write("t.parquet", &[("k", keys), ("v", values)], properties);
    fixture
}

#[tokio::test(flavor = "multi_thread")]
async fn an_array_of_groups_gives_the_answers_of_a_hash_table() {
    let fixture = fixture().await;
    for text in [
        "SELECT k, count(*), sum(v) FILTER (WHERE v % 2 = 0), avg(v), min(string(v)) FROM t GROUP BY k",
        "SELECT DISTINCT k FROM t",
        "SELECT k, max(v) FROM t WHERE v % 2 = 5 GROUP BY k",
    ] {
        let (plan, _) = fixture.check(text).await;
        assert!(plan.contains(DENSE), "{plan}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn keys_outside_the_expected_range_are_grouped_too() {
    // A union is taken to have the bounds of its first branch.
    let keys = "SELECT k, v FROM t UNION ALL SELECT k * 3, v FROM t";
    let (plan, rows) = fixture().await.check(&format!("SELECT k, count(*), sum(v) FROM ({keys}) GROUP BY k")).await;
    assert!(plan.contains(DENSE) && rows.len() > 45_000, "{plan}");
}

#[tokio::test(flavor = "multi_thread")]
async fn windows_over_whole_partitions_give_the_answers_of_a_running_one() {
    let fixture = fixture().await;
    let ranks = "row_number() OVER w a, rank() OVER w * (v % 9) b, dense_rank() OVER w * (v % 9) c";
    let others = "lag(v % 7) OVER w a, count(*) OVER w b, max(v % 999) OVER (PARTITION BY p) c";
    for (calls, partition, kept) in [(ranks, "k", "true"), (ranks, "k % 5", "true"), (others, "k % 9000", "v % 8 = 0")]
    {
        let rows = format!("SELECT {partition} p, v FROM t WHERE {kept}");
        let windows = format!("SELECT {calls} FROM ({rows}) WINDOW w AS (PARTITION BY p ORDER BY v % 7)");
        let (plan, _) = fixture.check(&format!("SELECT sum(a), sum(b), sum(c) FROM ({windows})")).await;
        assert!(plan.contains("by_partition"), "{plan}");
    }
}
