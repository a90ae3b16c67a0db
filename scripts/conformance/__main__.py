"""Records Spark's answers in files of SQL statements, and checks Tailgate against them."""

import argparse
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from conformance import cases, generator
from conformance.answers import Failure, Verdict, session
from harness import servers


@contextmanager
def spark_port(arguments: argparse.Namespace) -> Iterator[int]:
    if arguments.spark:
        yield arguments.spark
    else:
        with servers.spark() as server:
            yield server.port


def generate(arguments: argparse.Namespace) -> int:
    statements = generator.statements(arguments.seed, arguments.cases)
    cases.write(arguments.file, [cases.Case("", sql) for sql in statements])
    return 0


def record(arguments: argparse.Namespace) -> int:
    with spark_port(arguments) as port:
        for file in arguments.files:
            statements = cases.read(file)
            with session(port) as spark:
                for case in cases.record(statements, spark):
                    if isinstance(case.answer, Failure):
                        print(f"{case.sql};\n--! {case.answer.message}")
            cases.write(file, statements)
    return 0


def check(arguments: argparse.Namespace) -> int:
    tally: Counter[Verdict] = Counter()
    with servers.tailgate() as server:
        for file in arguments.files:
            with session(server.port) as tailgate:
                for case in cases.read(file):
                    actual = case.ask(tailgate)
                    tally[verdict := case.judge(actual)] += 1
                    if verdict != Verdict.SAME:
                        print(cases.report(case, actual))
    return summarise(tally)


def summarise(tally: Counter[Verdict]) -> int:
    print(", ".join(f"{tally[verdict]} {verdict}" for verdict in Verdict))
    return int(tally[Verdict.SAME] + tally[Verdict.UNANSWERED] != tally.total())


def main() -> int:
    parser = argparse.ArgumentParser(prog="conformance", description=__doc__)
    parser.add_argument("--spark", type=int, metavar="PORT", help="a Spark Thrift Server that is already running")
    commands = parser.add_subparsers(required=True)
    for run, summary in [
        (record, "fill in Spark's answer after each statement that has none, and print its errors"),
        (check, "print the statements that Tailgate answers differently"),
    ]:
        command = commands.add_parser(run.__name__, help=summary)
        command.add_argument("files", nargs="+", type=Path, metavar="FILE")
        command.set_defaults(run=run)
    command = commands.add_parser("generate", help="write random statements, to be recorded and checked")
    command.add_argument("--seed", type=int, required=True)
    command.add_argument("--cases", type=int, required=True)
    command.add_argument("file", type=Path, metavar="FILE")
    command.set_defaults(run=generate)
    arguments = parser.parse_args()
    return int(arguments.run(arguments))


raise SystemExit(main())
