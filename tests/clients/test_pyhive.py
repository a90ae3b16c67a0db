"""PyHive's own calls: poll, fetch_logs and cancel."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from pyhive.exc import OperationalError
from TCLIService.ttypes import TJobExecutionStatus, TOperationState

from connections import pyhive_cursor, running_ids
from harness.waiting import wait_for
from statements import ENDLESS, FAILS_WHILE_RUNNING, LIVE_PROGRESS


@pytest.fixture
def cursor(server, transport):
    with pyhive_cursor(server, transport) as cursor:
        yield cursor


def follow(cursor):
    """Polls to the end, and returns the last status and the log."""
    log = []
    while True:
        status = cursor.poll()
        log += cursor.fetch_logs()
        if status.operationState != TOperationState.RUNNING_STATE:
            return status, log


def test_errors_carry_their_sqlstate(cursor):
    states = {"SELEC 1": "42601", "SELECT * FROM nowhere": "42S02", FAILS_WHILE_RUNNING: "22012"}
    for sql, state in states.items():
        with pytest.raises(OperationalError) as raised:
            cursor.execute(sql)
        assert raised.value.args[0].status.sqlState == state


def test_the_log_tells_the_story_once(cursor):
    cursor.execute("SELECT category, count(*) FROM products GROUP BY category")
    story = (
        r"Statement \S+ from ana:.*FROM products.*Planned in.*Starting Job 1 .*scan products"
        r".*Job TaskMetrics: \+(\d+)\(-0\)/\1 100%.*Ended Job 1: succeeded.*Finished in .*: 4 rows"
    )
    assert re.search(story, " ".join(cursor.fetch_logs()))
    assert cursor.fetch_logs() == []
    assert len(cursor.fetchall()) == 4


def test_a_failure_shows_in_the_status_and_in_the_log(cursor):
    cursor.execute(FAILS_WHILE_RUNNING, async_=True)
    status, log = follow(cursor)
    assert (status.operationState, status.sqlState) == (TOperationState.ERROR_STATE, "22012")
    assert status.errorMessage in log[-1]


def test_a_running_query_has_a_log_and_a_progress_table_and_can_be_canceled(server, cursor):
    cursor.execute(ENDLESS, async_=True)
    wait_for(lambda: re.search(LIVE_PROGRESS, " ".join(cursor.fetch_logs())), lambda: "No progress in the log")

    progress = cursor.poll().progressUpdateResponse
    stages = [dict(zip(progress.headerNames, row, strict=True)) for row in progress.rows]
    assert progress.status == TJobExecutionStatus.IN_PROGRESS
    assert 0 < progress.progressedPercentage < 1
    assert "range" in stages[0]["STAGES"]
    assert int(stages[0]["RUNNING"]) > 0
    assert {stage["PROGRESS"] for stage in stages} == {"0%"}

    cursor.cancel()
    assert cursor.poll().operationState == TOperationState.CANCELED_STATE
    assert running_ids(server, ENDLESS) == []
    with pytest.raises(OperationalError, match="QUERY_CANCELED"):
        cursor.fetchall()


def test_a_session_opened_as_dbt_does_has_its_poll_held_until_the_end(server):
    configuration = {"spark.sql.ansi.enabled": "false", "hive.query.timeout.seconds": "1"}
    with pyhive_cursor(server, configuration=configuration) as cursor:
        cursor.execute(ENDLESS, async_=True)
        assert "QUERY_TIMED_OUT" in cursor.poll().errorMessage


def test_the_last_poll_completes_the_table(cursor):
    cursor.execute("SELECT month, count(*) FROM sales GROUP BY month", async_=True)
    progress = follow(cursor)[0].progressUpdateResponse
    assert (progress.status, progress.progressedPercentage) == (TJobExecutionStatus.COMPLETE, 1)
    assert {row[progress.headerNames.index("STATUS")] for row in progress.rows} == {"SUCCEEDED"}


def test_32_statements_at_once_each_log_only_their_own_lines(server, transport):
    sessions = 32
    together = threading.Barrier(sessions, timeout=120)

    # Each statement has its own number in its text, in the rows that its job reads and in the rows that it returns.
    def run(number):
        with pyhive_cursor(server, transport) as cursor:
            together.wait()
            cursor.execute(f"SELECT id % {number} AS own_{number} FROM range({9000 + number}) GROUP BY 1", async_=True)
            return "\n".join(follow(cursor)[1])

    numbers = range(2, 2 + sessions)
    with ThreadPoolExecutor(sessions) as pool:
        logs = list(pool.map(run, numbers))

    for number, log in zip(numbers, logs, strict=True):
        assert re.findall(r"own_(\d+)", log) == [str(number)]
        assert re.findall(r"(?:Starting|Ended) Job", log) == ["Starting Job", "Ended Job"]
        assert re.findall(r"TaskMetrics: \S+ 100%, read (\d+) rows", log) == [str(9000 + number)]
        assert re.findall(r"Finished in .*?: (\d+) rows", log) == [str(number)]
