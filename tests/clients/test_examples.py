"""Everything in examples/, run as its README says."""

import re

import pytest

import beeline
from connections import kill, running_ids
from harness import PEER, ROOT, TARGET
from harness.programs import started
from statements import ENDLESS, LIVE_PROGRESS

EXAMPLES = ROOT / "examples"
LOG_FOLLOWERS = {
    "java": [PEER, "java", EXAMPLES / "FollowLog.java"],
    "python": [PEER, "python", EXAMPLES / "follow_log.py"],
    # `cargo test` builds it.
    "rust": [TARGET / "debug/examples/follow_log"],
}


@pytest.fixture(params=LOG_FOLLOWERS)
def follow_log(request, server):
    return lambda *statement: started(*LOG_FOLLOWERS[request.param], server.address, *statement)


def test_the_tour(server):
    with beeline.run(server.jdbc_url, "-f", EXAMPLES / "tour.sql") as program:
        assert program.process.returncode == 0, program.output
        results = re.sub(" +", " ", program.stdout)
        assert "| Harbour | 123 | 454610 |" in results
        assert '| Stadium | 650 | ["parking","rentals"] |' in results
        assert "| drinks | 35 | 1 |" in results
        assert "| 2026-08 | 30 |" in results
        assert re.search(r"Stage 1 \(scan sales.* busy", program.stderr)


def test_the_whole_log_and_then_the_rows(follow_log):
    with follow_log("SELECT id, name, nullif(id, 2) FROM stores ORDER BY id") as program:
        assert program.process.wait() == 0, program.output
        assert re.search(r"(?s)FROM stores.*Job TaskMetrics.*Finished in .*: 3 rows", program.stderr)
        assert program.stdout == "1\tHarbour\t1\n2\tOld Town\tNULL\n3\tStadium\t3\n"


def test_the_log_comes_while_the_query_runs_and_a_failure_is_reported(server, follow_log):
    with follow_log(ENDLESS) as program:
        program.expect(LIVE_PROGRESS)
        [statement_id] = running_ids(server, ENDLESS)
        kill(server, statement_id)
        assert program.process.wait() != 0
        assert "Stopped after" in program.stderr
        assert program.stdout == ""


def test_the_statement_is_optional(follow_log):
    with follow_log() as program:
        assert "range" in program.expect(r"Starting Job 1 .*\n")[0]
