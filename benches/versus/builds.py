"""Times TPC-H and a few small statements on an earlier binary and on this one, and prints the figures as Markdown.

Both servers are up throughout and take turns at each statement, so the machine's other work falls on
both. A figure is the least of its rounds. This binary is built, unless TAILGATE_BINARY names one.
"""

import argparse
import os
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from conformance.answers import Failure, Session, session
from harness import CACHE, servers, timing, tpch
from harness.timing import Timed, timed

Client = tuple[servers.Server, Session]

SMALL_REPEATS = 200
SMALL = {
    "`SELECT 1`": "SELECT 1",
    "Small join": "SELECT r_name, count(*) FROM nation JOIN region ON n_regionkey = r_regionkey GROUP BY r_name",
    "Pruned scan": "SELECT sum(l_quantity), max(l_comment) FROM lineitem WHERE l_orderkey > 100000000000",
}


def ask(client: Session, sql: str, repeats: int) -> None:
    for _ in range(repeats):
        if isinstance(answer := client.ask(sql), Failure):
            raise SystemExit(f"{sql}\n{answer.message}")


def race(clients: list[Client], sql: str, rounds: int, repeats: int = 1) -> tuple[Timed[None], Timed[None]]:
    runs: dict[Client, list[Timed[None]]] = {client: [] for client in clients}
    for number in range(rounds):
        for server, client in clients[:: -1 if number % 2 else 1]:
            runs[server, client].append(timed(server, partial(ask, client, sql, repeats)))
    earlier, later = (
        Timed(None, min(run.wall_seconds for run in side), min(run.cpu_seconds for run in side))
        for side in runs.values()
    )
    return earlier, later


def main() -> None:
    parser = argparse.ArgumentParser(prog="benches/versus/run", description=__doc__)
    parser.add_argument("earlier", metavar="BINARY")
    parser.add_argument("--scale", default="1", help="the TPC-H scale factor (default: 1)")
    parser.add_argument("--tpch", type=Path, metavar="DIR", help="holds or gets that data (default: in the cache)")
    parser.add_argument("--rounds", type=int, default=5, help="(default: 5)")
    arguments = parser.parse_args()
    servers.build_release()
    workload = tpch.generate(arguments.scale, (arguments.tpch or CACHE / f"data/tpch-{arguments.scale}").resolve())

    with ExitStack() as stack:
        clients = []
        for binary in [arguments.earlier, os.environ["TAILGATE_BINARY"]]:
            os.environ["TAILGATE_BINARY"] = binary
            server = stack.enter_context(servers.tailgate("--data", workload.data))
            clients.append((server, stack.enter_context(session(server.port))))

        timing.print_header("Statement", "Earlier", "Now")
        pairs = []
        for number in tpch.QUERY_NUMBERS:
            pairs.append(race(clients, workload.query(number), arguments.rounds))
            timing.print_row(f"TPC-H query {number}", pairs[-1:])
        timing.print_row("TPC-H, all 22 queries", pairs)
        for label, sql in SMALL.items():
            timing.print_row(f"{label}, {SMALL_REPEATS} times", [race(clients, sql, arguments.rounds, SMALL_REPEATS)])


if __name__ == "__main__":
    main()
