"""Random statements for `record` and `check`. A seed always gives the same ones.

Invariant: each statement has one right answer, whatever the order in which a server reads its rows.
"""

from collections.abc import Iterator
from random import Random

from conformance.generator.expressions import expression_statement
from conformance.generator.joins import join_statement
from conformance.generator.queries import Queries

QUERY_SHARE = 0.15
# These change no answer, and spare Spark most of its work on a few rows.
TUNING = [
    "adaptive.enabled=false",
    "codegen.factoryMode=NO_CODEGEN",
    "codegen.wholeStage=false",
    "leafNodeDefaultParallelism=1",
    # On a few queries its optimiser doubles the plan in each round, and it cannot be cancelled there.
    "optimizer.maxIterations=10",
    "shuffle.partitions=1",
]
# ANSI mode and the time zone, for each fifth of the expressions.
SETTINGS = [("true", "UTC")] * 3 + [("false", "UTC"), ("true", "America/New_York")]


def statements(seed: int, cases: int) -> Iterator[str]:
    # Each case draws from its own sequence, so that an edit of the grammar leaves most of them as they were.
    randoms = [Random(f"{seed} {case}") for case in range(cases)]
    queries = round(cases * QUERY_SHARE)
    yield from (f"SET spark.sql.{setting}" for setting in TUNING)
    for case, random in enumerate(randoms[:queries]):
        yield Queries(random).statement() if case % 4 else join_statement(random)
    for part, (ansi, zone) in enumerate(SETTINGS):
        yield f"SET spark.sql.ansi.enabled={ansi}"
        yield f"SET spark.sql.session.timeZone={zone}"
        yield from map(expression_statement, randoms[queries + part :: len(SETTINGS)])
