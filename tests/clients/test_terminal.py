"""Beeline at a prompt: what a person sees once the terminal has followed every cursor movement."""

import re
from contextlib import contextmanager

import beeline
import terminal
from connections import pyhive_cursor, running_ids
from harness import servers
from statements import ENDLESS, LIVE_PROGRESS

IN_PLACE = ("--hiveconf", "hive.server2.in.place.progress=true")
AT_PROMPT = r"0: jdbc:hive2://\S+>$"
BAR = r"\[=*>>-*\] +(\d+)% +ELAPSED TIME: ([\d.]+) s"


@contextmanager
def beeline_prompt(server, *arguments):
    with terminal.opened(*beeline.command(server.jdbc_url, *arguments)) as prompt:
        prompt.expect(AT_PROMPT)
        yield prompt


def interrupt(server, prompt):
    """Ctrl-C ends the query, and leaves a session that works."""
    prompt.press_ctrl_c()
    prompt.expect(rf"Query was cancelled.*{AT_PROMPT}")
    assert running_ids(server, ENDLESS) == []
    prompt.enter("SELECT 6 * 7 AS answer;")
    prompt.expect(rf"\| 42 +\|.*1 row selected.*{AT_PROMPT}")


def test_live_lines_and_ctrl_c(server):
    with beeline_prompt(server) as prompt:
        prompt.enter(f"{ENDLESS};")
        screen = prompt.expect(rf"{LIVE_PROGRESS}[^\n]* left.*{LIVE_PROGRESS}")
        assert not re.search(BAR, screen)
        interrupt(server, prompt)


def test_the_bar_is_redrawn_in_place_until_ctrl_c(server):
    with beeline_prompt(server, *IN_PLACE) as prompt:
        prompt.enter(f"{ENDLESS};")
        first_elapsed = re.search(BAR, prompt.expect(BAR))[2]
        screen = prompt.expect(rf"ELAPSED TIME: (?!{re.escape(first_elapsed)})[\d.]+ s")
        assert len(re.findall(BAR, screen)) == 1
        assert screen.count("COMPLETED") == 1
        assert ENDLESS in screen.split("Statement")[1], "the bar has drawn over the log"
        interrupt(server, prompt)


def test_the_final_frame_is_full_and_the_result_is_intact_below_it():
    # Beeline draws no bar for a quick query. Holding the only slot makes this one last until the bar is there.
    with (
        servers.tailgate("--set", "tailgate.statement.max.running=1") as server,
        pyhive_cursor(server) as holder,
        beeline_prompt(server, *IN_PLACE) as prompt,
    ):
        holder.execute(ENDLESS, async_=True)
        prompt.enter("SELECT id % 3 AS k, count(*) AS n FROM range(3000000) GROUP BY 1 ORDER BY 1;")
        prompt.expect(BAR)
        holder.cancel()
        screen = prompt.expect(rf"3 rows selected.*{AT_PROMPT}")

    [(percentage, _elapsed)] = re.findall(BAR, screen)
    frame, below = screen.split("ELAPSED TIME")
    assert percentage == "100"
    assert frame.count("COMPLETED") == 1
    assert set(re.findall(r"\d+% +([A-Z]+) +\d", frame)) == {"SUCCEEDED"}
    assert re.findall(r"^\| (\w+) +\| +(\w+) +\|$", below, re.MULTILINE) == [
        ("k", "n"),
        ("0", "1000000"),
        ("1", "1000000"),
        ("2", "1000000"),
    ]
