"""The SQL that several clients send, and the log lines that it leads to."""

from pathlib import Path

# One row with a value of each type, then one of NULLs.
EVERY_TYPE = Path(__file__).with_name("every_type.sql").read_text().strip()

# Runs for hours, so it is always still running when a test looks.
ENDLESS = "SELECT sum(id % 7) FROM range(100000000000000)"

# Plans well, and fails once it runs.
FAILS_WHILE_RUNNING = "SELECT sum(1 / (id - 500)) FROM range(1000)"

# A line of a job that has more to do.
LIVE_PROGRESS = r"Job TaskMetrics: \+\d+\(-0\)/\d+ \d\d?%"
