"""The large statements that tools write, at any size, with their answers. A benchmark and a test share them."""

from collections.abc import Callable
from dataclasses import dataclass

ROWS = 1000
# Two Parquet files, so that a condition is tried on their statistics.
SETUP = [
    "CREATE TABLE t (id BIGINT, a INT, b INT, s STRING, x DOUBLE)",
    *(
        f"INSERT INTO t SELECT id, id, id + 1, 'k' || id, id FROM range({start}, {start + ROWS // 2})"
        for start in (0, ROWS // 2)
    ),
    "CREATE TABLE sink (id BIGINT, s STRING, d DATE, n DECIMAL(10, 2))",
]


@dataclass(frozen=True)
class Shape:
    name: str
    size: int
    sql: Callable[[int], str]
    # The first value of the first row, if there are rows.
    answer: Callable[[int], object]


def joined(separator: str, size: int, item: str) -> str:
    """`item` again and again, with `{n}` counting from 0, `{next}` from 1, and `{even}` in steps of 2."""
    return separator.join(item.format(n=n, next=n + 1, even=2 * n) for n in range(size))


def even_rows(size: int) -> int:
    return min(size, ROWS // 2)


def other_rows(size: int) -> int:
    return ROWS - even_rows(size)


def listed(name: str, size: int, sql: str, separator: str, item: str, answer: Callable[[int], object]) -> Shape:
    return Shape(name, size, lambda size: sql.format(joined(separator, size, item), size=size), answer)


WHERE = "SELECT count(*) FROM t WHERE {}"
COUNT = "SELECT count(*) FROM ({})"
ROW = "({n}, 'k{n}', DATE '2024-01-01', CAST('{n}.5' AS DECIMAL(10, 2)))"

SHAPES = [
    listed("`OR`, one column", 10_000, WHERE, " OR ", "a = {even}", even_rows),
    listed("`OR`, two columns", 5_000, WHERE, " OR ", "a = {even} OR s = 'k{even}'", even_rows),
    listed("`OR` of `AND`s", 10_000, WHERE, " OR ", "(a = {even} AND s = 'k{even}')", even_rows),
    listed("`OR` of ranges", 10_000, WHERE, " OR ", "x BETWEEN {even} AND {even}.5", even_rows),
    listed("`OR` of `LIKE`s", 10_000, WHERE, " OR ", "s LIKE '%k{even}'", even_rows),
    listed("`OR` of calls", 10_000, WHERE, " OR ", "CAST(substr(s, 2) AS INT) = {even}", even_rows),
    listed("`AND`, one column", 10_000, WHERE, " AND ", "a <> {even}", other_rows),
    listed("`AND` of `OR`s", 10_000, WHERE, " AND ", "(a <> {even} OR s <> 'k{even}')", other_rows),
    listed("`AND` of `NOT LIKE`s", 10_000, WHERE, " AND ", "s NOT LIKE '%k{even}'", other_rows),
    listed("`IN`, integers", 100_000, WHERE.format("id IN ({})"), ", ", "{even}", even_rows),
    listed("`IN`, strings", 100_000, WHERE.format("s IN ({})"), ", ", "'k{even}'", even_rows),
    listed("`NOT IN`", 100_000, WHERE.format("a NOT IN ({})"), ", ", "{even}", other_rows),
    listed("`IN`, pairs", 10_000, WHERE.format("(a, s) IN ({})"), ", ", "({even}, 'k{even}')", even_rows),
    listed("`VALUES` in `FROM`", 10_000, "SELECT count(col4) FROM VALUES {}", ", ", ROW, int),
    listed("`VALUES` in `INSERT`", 10_000, "INSERT INTO sink VALUES {}", ", ", ROW, lambda _: None),
    listed("`UNION ALL`, constants", 1_000, COUNT, " UNION ALL ", "SELECT {n} AS a, 'k{n}' AS s", int),
    listed("`UNION ALL`, scans", 1_000, COUNT, " UNION ALL ", "SELECT a, {n} FROM t WHERE a = {n} % 1000", int),
    listed("`UNION`, constants", 1_000, COUNT, " UNION ", "SELECT {n} AS a, 'k{n}' AS s", int),
    listed("`CASE` branches", 5_000, "SELECT count(CASE {} END) FROM t", " ", "WHEN a = {even} THEN 'v{n}'", even_rows),
    listed("Columns", 2_000, "SELECT {} FROM t ORDER BY id LIMIT 1", ", ", "b + {n} AS c{n}", lambda _: 1),
    listed("Aggregates", 1_000, "SELECT {} FROM t", ", ", "sum(CASE WHEN a = {n} THEN b END)", lambda _: 1),
    listed("`+` chain", 1_000, "SELECT {} FROM t WHERE a = 1", " + ", "a", int),
    listed("`\\|\\|` chain", 2_000, "SELECT length({}) FROM t WHERE a = 1", " || ", "s", lambda size: 2 * size),
    listed(
        "Chained `WITH` queries",
        100,
        "WITH w0 AS (SELECT * FROM t), {} SELECT min(b) - 1 FROM w{size}",
        ", ",
        "w{next} AS (SELECT a, b + 1 AS b, s FROM w{n} WHERE a <> {next})",
        int,
    ),
    listed("Joins", 50, "SELECT count(*) FROM t t0 {}", " ", "JOIN t t{next} ON t{next}.a = t{n}.a", lambda _: ROWS),
]
