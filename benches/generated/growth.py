"""Times generated SQL through a server at 1, 2 and 4 times a size, and prints the figures as Markdown.

Tailgate's release binary is built, unless TAILGATE_BINARY names one. The run fails on a wrong answer.
"""

import argparse
import sys
from functools import partial

from conformance.answers import Rows, Session, session
from harness import servers
from harness.generated import SETUP, SHAPES, Shape
from harness.timing import timed

FACTORS = (1, 2, 4)


def cpu_seconds(server: servers.Server, client: Session, shape: Shape, size: int) -> float:
    measured = timed(server, partial(client.ask, shape.sql(size)))
    answer = measured.result
    if not isinstance(answer, Rows) or next((row[0] for row in answer.rows), None) != shape.answer(size):
        sys.exit(f"{shape.name} at {size:,} should give {shape.answer(size)}, and gave {answer}")
    return measured.cpu_seconds


def main() -> None:
    parser = argparse.ArgumentParser(prog="benches/generated/run", description=__doc__)
    parser.add_argument("word", nargs="?", default="", help="only the statements whose names hold this")
    parser.add_argument("--runs", type=int, default=3, help="the least time of this many counts (default: 3)")
    arguments = parser.parse_args()
    servers.build_release()

    print("| Statement | Size | Server's CPU time (ms) | At 2x | At 4x | Growth to 4x |\n| --- |" + " ---: |" * 5)
    with servers.tailgate() as server, session(server.port) as client:
        for sql in SETUP:
            client.ask(sql)
        for shape in (shape for shape in SHAPES if arguments.word in shape.name):
            times = [
                min(cpu_seconds(server, client, shape, factor * shape.size) for _ in range(arguments.runs))
                for factor in FACTORS
            ]
            cells = " | ".join(f"{1000 * time:,.0f}" for time in times)
            print(f"| {shape.name} | {shape.size:,} | {cells} | {times[-1] / times[0]:.1f}x |", flush=True)


if __name__ == "__main__":
    main()
