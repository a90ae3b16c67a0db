"""Hive's beeline, as a program in a pipe."""

from contextlib import contextmanager

from harness import PEER
from harness.programs import started


def command(url, *arguments):
    return [PEER, "beeline", "-u", url, "-n", "ana", *arguments]


def script(*statements):
    """The arguments that run the statements. Beeline would prompt for the rest of one that has no semicolon."""
    lines = (sql if sql.startswith("!") else sql.replace("\n", " ") + ";" for sql in statements)
    return [argument for line in lines for argument in ("-e", line)]


@contextmanager
def run(url, *arguments):
    """Yields beeline once it has exited."""
    with started(*command(url, *arguments)) as beeline:
        beeline.process.wait()
        yield beeline


def tables(url, statements, *arguments):
    """Runs the statements in one session. Each one's result is a list of rows, the header first."""
    divider = "end_of_result"
    divided = [part for sql in statements for part in (sql, f"SELECT 1 AS {divider} LIMIT 0")]
    with run(url, "--outputformat=tsv2", *arguments, *script(*divided)) as beeline:
        assert beeline.process.returncode == 0, beeline.output
        *results, _ = beeline.stdout.split(f"{divider}\n")
    assert len(results) == len(statements)
    return [[line.split("\t") for line in result.splitlines()] for result in results]
