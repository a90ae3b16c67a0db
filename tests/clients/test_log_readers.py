"""Superset and Hue have no progress call. They work a percentage out of the log's text, in Hive's wording."""

import re
from dataclasses import dataclass
from statistics import mean

import pytest
from TCLIService.ttypes import TOperationState

from connections import pyhive_cursor


def superset_percentage(new_lines):
    jobs, job, stages = 1, 1, {}
    for line in new_lines:
        if total := re.search(r"INFO.*Total jobs = (\d+)", line):
            jobs = int(total[1])
        if launch := re.search(r"INFO.*Launching Job (\d+) out of (\d+)", line):
            job, jobs, stages = int(launch[1]), int(launch[2]), {}
        if stage := re.search(r"INFO.*Stage-(\d+).*map = (\d+)%.*reduce = (\d+)%", line):
            stages[stage[1]] = (int(stage[2]) + int(stage[3])) / 2
    return (100 * (job - 1) + mean(stages.values() or [0])) / jobs


def hue_percentage(whole_log):
    total = re.search(r"Total jobs = (\d+)", whole_log)
    marks = whole_log.count("Starting Job") + whole_log.count("Ended Job")
    return max(5, 100 * marks / (2 * (int(total[1]) if total else 1)))


@dataclass
class Round:
    """One fetch of the log, and the server's own percentage just before and just after it."""

    before: float
    new_lines: list[str]
    after: float


def record(cursor, sql):
    cursor.execute(sql, async_=True)
    rounds, status = [], cursor.poll()
    while True:
        new_lines, later = cursor.fetch_logs(), cursor.poll()
        before, after = (100 * poll.progressUpdateResponse.progressedPercentage for poll in (status, later))
        rounds.append(Round(before, new_lines, after))
        if status.operationState != TOperationState.RUNNING_STATE:
            assert status.operationState == TOperationState.FINISHED_STATE
            return rounds
        status = later


@pytest.fixture(scope="module")
def rounds(server):
    """A run that was long enough for several progress lines, however fast this machine and this binary are."""
    with pyhive_cursor(server) as cursor:
        rows = 1_000_000
        while True:
            rounds = record(cursor, f"SELECT id % 7, count(*) FROM range({rows}) GROUP BY 1")
            if sum("Job TaskMetrics" in " ".join(each.new_lines) for each in rounds) > 3:
                return rounds
            rows *= 3


def test_superset_shows_the_true_percentage(rounds):
    shown, written_after = [], 0
    for each in rounds:
        if percentage := superset_percentage(each.new_lines):
            # These lines were written between the last fetch and this one, and round down.
            assert written_after - 1 <= percentage <= each.after
            shown.append(percentage)
        written_after = each.before
    assert shown[0] < shown[-2] < shown[-1] == 100


def test_hues_bar_moves_and_fills_only_at_the_end(rounds):
    log, shown = "", []
    for each in rounds:
        log += "".join(f"{line}\n" for line in each.new_lines)
        shown.append(hue_percentage(log))
        assert shown[-1] < 100 or each.after == 100
    assert 50 in shown
    assert shown[-1] == 100
