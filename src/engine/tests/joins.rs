use datafusion::arrow::array::Int64Array;
use datafusion::arrow::compute::cast;
use datafusion::arrow::datatypes::DataType;
use datafusion::parquet::file::properties::WriterProperties;

use super::*;

const TABLES: [(&str, usize); 4] = [("facts", 40_000), ("orders", 9000), ("items", 400), ("kinds", 12)];

/// All have the same columns. `id` counts from 0; the others repeat, and some are NULL.
async fn fixture() -> Fixture {
    let fixture = Fixture::new().await;
    for (seed, (name, rows)) in (0..).zip(TABLES) {
        let column = |salt: u64, values: u64, step: i64, data_type| {
            let value =
                |row| Some(random(seed * 9 + salt, row, values) as i64 * step).filter(|_| random(salt, row, 20) > 0);
            cast(&Int64Array::from_iter((0..rows).map(value)), &data_type).unwrap()
        };
        let columns = [
            ("id", Arc::new(Int64Array::from_iter_values(0..rows as i64)) as _),
            ("a", column(1, 10_000, 1, DataType::Int64)),
            ("b", column(2, 5000, 1, DataType::Int32)),
            ("far", column(3, 5000, -(1 << 40), DataType::Int64)),
            ("text", column(4, 5000, 1 << 45, DataType::Utf8)),
            ("v", column(5, 100, 1, DataType::Int32)),
        ];
        let properties = WriterProperties::builder().set_max_row_group_row_count(Some(3000));
        fixture.write(&format!("{name}.parquet"), &columns, properties);
    }
    fixture
}

fn query(seed: u64) -> String {
    let mut draws = 0..;
    let mut draw = |bound: usize| random(seed, draws.next().unwrap(), bound as u64) as usize;
    let source = |draw: &mut dyn FnMut(usize) -> usize| {
        let table = TABLES[draw(4)].0;
        match draw(8) {
            0 | 1 => format!("(SELECT * FROM {table} WHERE v < {})", draw(30)),
            2 => format!(
                "(SELECT min(id) id, a, max(b) b, max(far) far, min(text) text, count(*) v FROM {table} GROUP BY a)"
            ),
            3 => format!("(SELECT * FROM {table} ORDER BY id DESC LIMIT 300)"),
            4 => format!("(SELECT * FROM {table} UNION ALL SELECT * FROM items)"),
            _ => table.to_owned(),
        }
    };
    let (mut from, mut seen) = (format!("{} t0", source(&mut draw)), vec![0]);
    for new in 1..2 + draw(4) {
        let kind = ["", "", "", "", "", "", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI"][draw(11)];
        let mut terms = Vec::new();
        for _ in 0..1 + draw(5) / 4 {
            let [own, other] =
                [["id", "a"], ["a", "id"], ["id", "b"], ["b", "id"], ["id", "id"], ["far"; 2], ["text"; 2]][draw(7)];
            terms.push(format!("t{new}.{own} = t{}.{other}", seen[draw(seen.len())]));
        }
        terms.extend((draw(4) == 0).then(|| format!("t{new}.v < t{}.v", seen[draw(seen.len())])));
        from += &format!(" {kind} JOIN {} t{new} ON {}", source(&mut draw), terms.join(" AND "));
        seen.extend((!matches!(kind, "SEMI" | "ANTI")).then_some(new));
    }
    let sums = Vec::from_iter(seen.iter().map(|at| format!("sum(t{at}.id), count(t{at}.{})", ["a", "text"][draw(2)])));
    format!("SELECT count(*), {} FROM {from}", sums.join(", "))
}

#[tokio::test(flavor = "multi_thread")]
async fn seeded_joins_give_the_answers_of_their_written_order() {
    let (fixture, mut sieved, mut with_rows) = (fixture().await, 0, 0);
    for seed in 0..120 {
        let (plan, rows) = fixture.check(&query(seed)).await;
        sieved += usize::from(plan.contains("sieve("));
        with_rows += usize::from(!rows[0].starts_with("0|"));
    }
    assert!(sieved > 40 && with_rows > 40, "{sieved} {with_rows}");
}

#[tokio::test(flavor = "multi_thread")]
async fn small_inputs_are_joined_first_and_the_largest_is_never_held() {
    let joins = "facts f JOIN orders o ON f.a = o.id JOIN items i ON o.b = i.id JOIN kinds k ON i.v = k.id";
    let (plan, _) = fixture().await.check(&format!("SELECT sum(f.v) FROM {joins} WHERE k.v < 50")).await;
    let mut order = TABLES.map(|(name, _)| name);
    order.sort_by_key(|name| plan.find(&format!("/{name}.parquet")));
    assert_eq!(order, ["kinds", "items", "orders", "facts"], "{plan}");
}

#[tokio::test(flavor = "multi_thread")]
async fn what_must_see_every_row_is_not_sieved() {
    let fixture = fixture().await;
    let few = "(SELECT id FROM items WHERE v < 20)";
    for text in [
        format!("SELECT sum(n) FROM (SELECT a, row_number() OVER (ORDER BY id) n FROM facts) JOIN {few} ON a = id"),
        format!("SELECT sum(n) FROM (SELECT a, count(*) n FROM facts GROUP BY ROLLUP (a, v)) JOIN {few} ON a = id"),
        format!("SELECT count(*) FROM (SELECT a FROM facts ORDER BY id LIMIT 9000) JOIN {few} ON a = id"),
        format!("SELECT count(*) FROM {few} WHERE id NOT IN (SELECT a FROM facts)"),
        format!("SELECT count(*) FROM {few} i JOIN facts f ON nullif(i.id, i.id) <=> f.a"),
        "WITH RECURSIVE r(n) AS (SELECT 1L UNION ALL SELECT id + 1 FROM r JOIN facts ON n = id WHERE n < 5) SELECT * FROM r".into(),
    ] {
        fixture.check(&text).await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_top_n_narrows_no_other_column_of_the_same_name() {
    let joins =
        "kinds k JOIN (SELECT 19999 - id % 20000 r, id FROM facts) f ON f.r % 12 = k.id JOIN facts g ON g.id = f.r";
    let fixture = fixture().await;
    for key in ["f.id", "g.id", "f.id DESC", "g.id DESC"] {
        fixture.check(&format!("SELECT k.id, f.id, g.id FROM {joins} ORDER BY {key} LIMIT 4")).await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_sieve_makes_no_row_or_group_that_the_query_does_not_have() {
    let fixture = fixture().await;
    // Each group has 4 rows, far apart. Most keys are wanted at first, so a sieve that could rest would.
    let spread = Int64Array::from_iter_values((0..40_000).map(|row| row % 10_000));
    let columns = [("k", Arc::new(spread) as _), ("v", Arc::new(Int64Array::from_value(1, 40_000)) as _)];
    fixture.write("spread.parquet", &columns, WriterProperties::builder().set_dictionary_enabled(false));
    for rows in [
        "SELECT k, 1 / (sum(v) DIV 4) r FROM spread GROUP BY k",
        "SELECT k, 1 / (sum(v) DIV 5) r FROM (SELECT * FROM spread UNION ALL SELECT id, 1 FROM range(10000)) GROUP BY k",
        "SELECT m.id k, 1 / count(f.id) r FROM range(20000) m LEFT JOIN facts f ON m.id = f.id GROUP BY m.id",
        "SELECT id k, 1 / (id - 9000) r FROM range(20000) m WHERE NOT EXISTS (SELECT 1 FROM facts f WHERE f.id = m.id AND f.id > 50)",
    ] {
        for wanted in [20, 7000] {
            fixture.check(&format!("SELECT count(*), sum(r) FROM range({wanted}) JOIN ({rows}) ON id = k")).await;
        }
    }
}
