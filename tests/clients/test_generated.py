"""Large statements, which take other ways through planning than small ones do, and those past a limit."""

import pytest

from conformance.answers import Failure, Rows, session
from harness import servers
from harness.generated import SETUP, SHAPES, WHERE, joined

AT_FULL_SIZE = {"`OR`, one column", "`IN`, integers", "`VALUES` in `FROM`", "`UNION ALL`, constants"}
PAIRS = "VALUES (0, 'k0'), (0, 'z'), (1, 'k1'), (2, NULL), (1, NULL), (NULL, 'k2'), (NULL, 'z'), (-1, 'k0') p(a, s)"


@pytest.fixture(scope="module")
def client():
    with servers.tailgate() as server, session(server.port) as client:
        for sql in SETUP:
            rows(client, sql)
        yield client


def rows(client, sql):
    answer = client.ask(sql)
    assert isinstance(answer, Rows), answer
    return answer.rows


def chained(size, step, last):
    return f"WITH w0 AS (SELECT * FROM t), {joined(', ', size, 'w{next} AS (' + step + ')')} {last} FROM w{size}"


@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: shape.name)
def test_a_generated_statement_gets_its_answer(client, shape):
    size = shape.size if shape.name in AT_FULL_SIZE else shape.size // 20
    assert next((row[0] for row in rows(client, shape.sql(size))), None) == shape.answer(size)


@pytest.mark.parametrize(
    ("form", "separator", "item"),
    [
        ("{}", " OR ", "a = {even}"),
        ("{}", " OR ", "a = {even} OR s = 'k{even}'"),
        ("{}", " OR ", "(a = {even} AND s = 'k{even}')"),
        ("{}", " OR ", "(s LIKE 'k%' AND a BETWEEN {even} AND {even})"),
        ("{}", " AND ", "a <> {even}"),
        ("{}", " AND ", "(a <> {even} OR s <> 'k{even}')"),
        ("a IN ({})", ", ", "{even}"),
        ("a IN (NULL, {})", ", ", "{even}"),
        ("a NOT IN ({})", ", ", "{even}"),
        ("a IN (1, 3) AND ({})", " OR ", "a = {even}"),
        ("CASE {} END = 'v0'", " ", "WHEN a = {even} THEN 'v{n}'"),
    ],
)
def test_terms_that_match_no_row_change_no_answer_even_for_nulls(client, form, separator, item):
    def answers(size):
        test = form.format(joined(separator, size, item))
        selected = rows(client, f"SELECT a, s, {test} FROM {PAIRS} ORDER BY a, s")
        return selected, rows(client, f"SELECT * FROM {PAIRS} WHERE NOT ({test}) ORDER BY a, s")

    assert answers(1100) == answers(2)


def test_an_earlier_term_protects_a_later_one_in_a_long_chain(client):
    others = joined(" AND ", 1100, "a <> -1{n}")
    assert rows(client, WHERE.format(f"{others} AND a <> 0 AND 1000 / a > 400")) == [[2]]
    assert rows(client, WHERE.format(f"a <> 0 AND 10 DIV a IN ({joined(', ', 1100, '{next}')})")) == [[10]]


def test_a_join_keeps_the_key_that_each_term_of_a_long_or_has(client):
    sql = "SELECT count(*) FROM t l, t r WHERE " + joined(" OR ", 200, "(l.a = r.b AND l.x > {n} AND r.x < {next})")
    assert rows(client, sql) == [[200]]
    assert "HashJoinExec" in rows(client, f"EXPLAIN {sql}")[0][0]


def test_a_long_list_prunes_by_its_bounds(client):
    plan = rows(client, "EXPLAIN " + WHERE.format(f"id IN ({joined(', ', 2000, '{next}')})"))[0][0]
    assert "conditions=[id@0 >= 1, id@0 <= 2000, " in plan


def test_large_expressions_work_in_and_around_subqueries(client):
    large = joined(" + ", 300, "u.a")
    assert rows(client, WHERE.format(f"a IN (SELECT {large} FROM t u)")) == [[4]]
    assert rows(client, WHERE.format(f"EXISTS (SELECT 1 FROM t u WHERE {large} = t.a)")) == [[4]]
    assert rows(client, f"SELECT (SELECT max({large}) FROM t u WHERE u.a = t.b) FROM t WHERE a = 1") == [[600]]
    assert rows(client, f"SELECT (SELECT max(b) FROM t) + {large} FROM t u WHERE a = 1") == [[1300]]


def test_columns_that_would_double_at_each_step_are_not_written_out(client):
    doubling = chained(40, "SELECT x + x AS x, a FROM w{n}", "SELECT a")
    assert rows(client, f"{doubling} WHERE x = {3 * 2**40}") == [[3]]
    assert rows(client, f"{doubling} ORDER BY x DESC LIMIT 1") == [[999]]


def test_many_sort_keys_keep_their_directions(client):
    keys = joined(", ", 40, "a * 0 + {n} IS NULL DESC")
    assert rows(client, f"SELECT * FROM {PAIRS} ORDER BY {keys}, a DESC, s NULLS LAST LIMIT 5") == [
        [None, "k2"],
        [None, "z"],
        [2, None],
        [1, "k1"],
        [1, None],
    ]


def test_a_long_run_of_joins_answers(client):
    joins = joined(" ", 52, "JOIN (VALUES 1, 2) v{next}(a) ON v{next}.a = v{n}.a")
    assert rows(client, f"SELECT sum(v0.a) FROM (VALUES 2, 3) v0(a) {joins}") == [[2]]


@pytest.mark.parametrize(
    ("sql", "limit"),
    [
        ("SELECT " + "(" * 2000 + "1" + ")" * 2000, "1000 levels of nested expressions"),
        ("SELECT 1" + " + 1" * 11_000, "10000 operators"),
        ("SELECT " + joined(", ", 21_000, "1"), "20000 columns"),
        (chained(40, "SELECT * FROM w{n} UNION ALL SELECT * FROM w{n}", "SELECT 1"), "20000 query blocks"),
    ],
    ids=["nesting", "operators", "columns", "blocks"],
)
def test_a_refusal_names_its_limit(client, sql, limit):
    answer = client.ask(sql)
    assert isinstance(answer, Failure)
    assert (answer.error_class, limit in answer.message) == ("LIMIT_EXCEEDED", True), answer
