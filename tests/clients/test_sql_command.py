"""`tailgate sql`, in scripts and in a terminal."""

import csv
import io
import json
import re
import signal
import subprocess
from pathlib import Path

import pytest

import terminal
from connections import running_ids
from harness import ROOT, servers
from harness.programs import started
from statements import ENDLESS

AWKWARD = (
    "SELECT 1 AS n, 1.50 AS n, '' AS empty, NULL AS `a,b`, 'x\"y\\n漢\\u001b[2J' AS text, array(1, NULL) AS list, "
    "X'00FF' AS bytes, double('nan') AS nan, true AS flag"
)


def sql(*arguments, **options):
    return subprocess.run([servers.binary(), "sql", *arguments], capture_output=True, text=True, check=False, **options)


def test_a_private_gateway_answers_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setenv("HOME", str(tmp_path))
    script = "CREATE TABLE t AS SELECT * FROM stores; SELECT count(*) > 0 AS any FROM t"
    done = sql("--data", ROOT / "examples/data", "-e", script, "--format", "csv")
    assert (done.returncode, done.stdout) == (0, "any\ntrue\n")
    assert re.search(r"Wrote \d+ rows in .*\n1 row in ", done.stderr, re.DOTALL)
    with started(servers.binary(), "sql", "--data", ROOT / "examples/data", "-e", ENDLESS) as program:
        program.expect("Follow it at http://localhost")
        program.process.terminate()
        assert program.process.wait() == 128 + signal.SIGTERM
    assert list(tmp_path.iterdir()) == []


def test_each_format_keeps_awkward_values(server):
    table, comma, braces = (
        sql("--url", server.address, "-qe", AWKWARD, "--format", it) for it in ["table", "csv", "json"]
    )
    assert table.stdout.splitlines()[1:4:2] == [
        "│ n │    n │ empty │ a,b  │ text             │ list     │ bytes  │ nan │ flag │",
        '│ 1 │ 1.50 │       │ NULL │ x"y\\n漢\\u{1b}[2J │ [1,null] │ 0x00ff │ NaN │ true │',
    ]
    assert list(csv.reader(io.StringIO(comma.stdout))) == [
        ["n", "n", "empty", "a,b", "text", "list", "bytes", "nan", "flag"],
        ["1", "1.50", "", "", 'x"y\n漢\x1b[2J', "[1,null]", "0x00ff", "NaN", "true"],
    ]
    assert '1.50,"",,' in comma.stdout
    [row] = json.loads(braces.stdout)
    assert list(row) == ["n", "n_2", "empty", "a,b", "text", "list", "bytes", "nan", "flag"]
    assert list(row.values()) == [1, 1.5, "", None, 'x"y\n漢\x1b[2J', [1, None], "AP8=", "NaN", True]
    assert table.stderr == comma.stderr == braces.stderr == ""


@pytest.mark.parametrize("rows", [0, 25_000])
def test_results_of_no_page_and_of_several(server, rows):
    done = sql("--url", server.jdbc_url, "-e", f"SELECT id FROM range({rows}) ORDER BY id", "--format", "json")
    assert json.loads(done.stdout) == [{"id": number} for number in range(rows)]


def test_a_file_runs_up_to_its_first_failure(server, tmp_path):
    script = (
        "\ufeff-- it's; a comment\r\nSELECT ';' AS a; /* ; */ ;\r\nSELECT ${n} AS `b;`;\r\n\r\nSELECT nope;\r\nSELECT 4"
    )
    (tmp_path / "script.sql").write_text(script, newline="")
    options = ["--url", server.address, "--format", "csv", "--set", "hivevar:n=2"]
    for done in [sql(*options, "-f", tmp_path / "script.sql"), sql(*options, input=script)]:
        assert (done.returncode, done.stdout) == (1, "a\n;\nb;\n2\n")
        assert re.search(r"Error: \[UNRESOLVED_COLUMN\].*\nThat statement.* starts on line 5\.\n$", done.stderr)


def test_mistakes_are_named(server, tmp_path):
    (tmp_path / "wide.sql").write_text("SELECT 1", encoding="utf-16")
    late_failure = "SELECT id, repeat('x', 100), 1 / (id - 300000) FROM range(300001)"
    cases = [
        (["--url", server.address, "-e", late_failure, "--format", "csv"], "DIVIDE_BY_ZERO"),
        (["--url", server.address, "-e", "SELECT 'open"], "This string is never closed"),
        (["--url", server.address, "-d", "nowhere", "-e", "SELECT 1"], "SCHEMA_NOT_FOUND"),
        (["--url", server.address, "-f", tmp_path / "wide.sql"], "valid UTF-8"),
        (["--url", server.monitor_url, "-e", "SELECT 1"], "HOST:PORT"),
        (["--url", server.monitor_url.removeprefix("http://"), "-e", "SELECT 1"], "may not be a HiveServer2 port"),
        (["--data", tmp_path / "missing", "-e", "SELECT 1"], "cannot open the data folder"),
    ]
    for arguments, words in cases:
        done = sql(*arguments)
        assert (done.returncode, words in done.stderr) == (1, True), done.stderr


@pytest.mark.parametrize("statement", [ENDLESS, "SELECT id FROM range(100000000000000) WHERE id % 1000000000 < 900000"])
def test_an_interrupt_cancels_the_statement_and_the_rest_of_the_script(server, statement):
    with started(servers.binary(), "sql", "--url", server.address, "-e", f"{statement}; SELECT 'next'") as program:
        program.expect(r"\d%, .*read \S+ rows" if statement == ENDLESS else "│ +50000 │")
        program.process.send_signal(signal.SIGINT)
        assert program.process.wait() == 128 + signal.SIGINT
        assert "next" not in program.stdout
    assert running_ids(server, statement) == []


def test_a_reader_that_has_had_enough_ends_it_quietly(server):
    statement = "SELECT id FROM range(100000000000000)"
    command = [servers.binary(), "sql", "--url", server.address, "--format", "csv", "-e", statement]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "id\n"
        process.stdout.close()
        assert (process.wait(), process.stderr.read()) == (128 + signal.SIGPIPE, "")
    assert running_ids(server, statement) == []


def test_a_standard_error_that_cannot_be_written_stops_nothing(server):
    command = [servers.binary(), "sql", "--url", server.address, "--format", "csv", "-e", "SELECT 1; SELECT 2"]
    with Path("/dev/full").open("w") as full:
        assert subprocess.check_output(command, stderr=full, text=True) == "1\n1\n2\n2\n"


def test_the_prompt_edits_remembers_shows_a_bar_and_survives_ctrl_c(server, tmp_path):
    command = ["env", f"HOME={tmp_path}", servers.binary(), "sql", "--url", server.address]
    with terminal.opened(*command) as screen:
        screen.expect("tailgate>$")
        screen.enter("SELECT 40 +")
        screen.expect("->$")
        screen.enter("2 AS answer;")
        screen.expect(r"│ +42 │.*1 row in .*tailgate>$")
        screen.enter(f"{ENDLESS};")
        screen.expect(r"[━╸─]{40} \d+% in .* left$")
        screen.press_ctrl_c()
        assert "% in" not in screen.expect(r"Interrupted\.\ntailgate>$")
        assert running_ids(server, ENDLESS) == []
        screen.enter("SET my.password=hunter2;")
        screen.expect(r"redacted.*tailgate>$")
    assert "hunter2" not in (tmp_path / ".tailgate_history").read_text()

    with terminal.opened(*command) as screen:
        screen.expect("tailgate>$")
        screen.tmux("send-keys", "Up", "Up", "Enter")
        screen.expect(r"│ +42 │")
