"""Beeline in a pipe, as scripts and schedulers run it."""

import re

import beeline
from connections import jdbc_url, kill, running_ids
from harness.programs import started
from harness.waiting import wait_for
from statements import ENDLESS, EVERY_TYPE, FAILS_WHILE_RUNNING, LIVE_PROGRESS


def column(table, name):
    header, *rows = table
    return [row[header.index(name)] for row in rows]


def test_a_session(server, transport):
    statements = [
        f"SELECT * EXCEPT (a_binary) FROM ({EVERY_TYPE}) ORDER BY a_boolean NULLS LAST",
        "SELECT id FROM range(2500) ORDER BY id",
        "SELECT current_user(), '${hivevar:who}', '${who}', '${hiveconf:team}', current_timezone()",
        "!tables",
        "!columns sales",
        "!primarykeys sales",
    ]
    options = ["--hivevar", "who=ben", "--hiveconf", "team=data", "--hiveconf", "spark.sql.session.timeZone=+09:00"]
    types, pages, settings, tables, columns, keys = beeline.tables(jdbc_url(server, transport), statements, *options)

    assert types[1] == [
        *("true", "-128", "32767", "-2147483648", "9223372036854775807", "1.1", "-2.5E-10"),
        *("-12345678901234567890.0123456789", "é日😀", "2024-02-29", "1969-12-31 23:59:59.123456"),
        *("2024-01-02 03:04:05.0", "-1-2", "1 02:03:04.500000000"),
        *("[1,null]", '{"1":"a\\"b"}', '{"a":1,"B":["x"]}', "NULL"),
    ]
    assert set(types[2]) == {"NULL"}
    assert column(pages, "id") == [str(number) for number in range(2500)]
    assert settings[1] == ["ana", "ben", "ben", "data", "+09:00"]
    assert column(tables, "TABLE_NAME") == ["products", "sales", "stores"]
    assert column(columns, "COLUMN_NAME") == ["day", "store_id", "product_id", "quantity", "month"]
    assert column(columns, "TYPE_NAME") == ["DATE", "BIGINT", "BIGINT", "BIGINT", "STRING"]
    assert column(keys, "PK_NAME") == []


def test_tables_are_written_and_listed_and_a_write_shows_its_progress(own_server):
    endless_write = f"INSERT INTO books.totals PARTITION (month = 'all') {ENDLESS}"
    statements = [
        "CREATE DATABASE books",
        "CREATE TABLE books.totals (items BIGINT COMMENT 'Sold') PARTITIONED BY (month STRING) COMMENT 'By month'",
        "INSERT INTO books.totals SELECT sum(quantity), month FROM sales GROUP BY month",
        "CREATE VIEW books.best AS SELECT CAST(max(items) AS INT) AS items FROM books.totals",
        "!tables",
        "!columns totals",
        "!columns best",
        endless_write,
    ]
    command = beeline.command(own_server.jdbc_url, "--outputformat=csv2", *beeline.script(*statements))
    with started(*command) as program:
        program.expect(rf"(?s){re.escape(ENDLESS)}.*{LIVE_PROGRESS}")
        assert re.search(r"(?s)100%.*Committed 3 rows to books.totals, in 3 files.*3 rows affected", program.stderr)
        for line in [
            "books,best,VIEW,",
            "books,totals,TABLE,By month,",
            "default,sales,TABLE,",
            "books,totals,items,-5,BIGINT,19,NULL,0,10,1,Sold,",
            "books,totals,month,12,STRING,",
            "books,best,items,4,INT,10,",
        ]:
            assert f"spark_catalog,{line}" in program.stdout


def test_a_failure_shows_its_sqlstate_and_ends_the_script(server):
    with beeline.run(server.jdbc_url, *beeline.script(f"{FAILS_WHILE_RUNNING}; SELECT 'unreached'")) as program:
        assert program.process.returncode != 0
        assert re.search(r"Ended Job 1: failed in stage \d", program.stderr)
        assert re.search(r"Error: \[DIVIDE_BY_ZERO\].*state=22012", program.stderr)
        assert "unreached" not in program.output


def test_progress_lines_come_while_the_query_runs(server, transport):
    with started(*beeline.command(jdbc_url(server, transport), *beeline.script(ENDLESS))) as program:
        program.expect(rf"(?s){LIVE_PROGRESS}.*{LIVE_PROGRESS}")
        assert re.search(r"Connected to: Tailgate \(version \d", program.stderr)
        assert program.stdout == ""
        assert "\x1b" not in program.stderr

        [statement_id] = running_ids(server, ENDLESS)
        assert f"Statement {statement_id} from ana" in program.stderr
        kill(server, statement_id)
        assert program.process.wait() != 0
        assert "Query was cancelled" in program.stderr


def test_a_killed_beeline_takes_its_query_with_it(server):
    with started(*beeline.command(server.jdbc_url, *beeline.script(ENDLESS))) as program:
        program.expect("Starting Job")
        assert len(running_ids(server, ENDLESS)) == 1
    wait_for(lambda: not running_ids(server, ENDLESS), lambda: "The query outlived its client")
