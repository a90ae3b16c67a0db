"""Times REST, the terminal client and the history server, and prints the figures as Markdown.

The release binary is built, unless TAILGATE_BINARY names one.
"""

import argparse
import json
import random
import statistics
import subprocess
import time
from collections.abc import Callable
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import archives

from harness import CACHE, memory, report, servers, tpch
from harness.rest import Rest
from harness.timing import timed
from harness.waiting import wait_for

BULK_ROWS = 1_000_000
BULK = f"SELECT * FROM lineitem LIMIT {BULK_ROWS}"


def median_millis(action: Callable[[], object], rounds: int) -> float:
    def once() -> float:
        start = time.perf_counter()
        action()
        return (time.perf_counter() - start) * 1000

    return statistics.median(once() for _ in range(rounds))


class Lean:
    """Python's own HTTP client, because `requests` would take longer than the server."""

    def __init__(self, server: servers.Server) -> None:
        self.connection = HTTPConnection(server.monitor_url.removeprefix("http://"))

    def fetch(self, method: str, path: str, body: object = None) -> bytes:
        payload = None if body is None else json.dumps(body).encode()
        self.connection.request(method, f"/api/v1/{path}", payload, {"content-type": "application/json"})
        response = self.connection.getresponse()
        if response.status != 200:
            raise SystemExit(f"{path}: {response.read()!r}")
        return response.read()

    def query(self, session: str, sql: str, count_rows: Callable[[bytes], int], expected: int) -> None:
        submitted = self.fetch("POST", f"sessions/{session}/operations/statement", {"statement": sql})
        operation, rows = f"operations/{json.loads(submitted)['identifier']}", 0
        while more := count_rows(self.fetch("GET", f"{operation}/rowset?maxrows=10000")):
            rows += more
        self.fetch("PUT", operation, {"action": "close"})
        if rows != expected:
            raise SystemExit(f"{sql} gave {rows} rows.")


def parsed(page: bytes) -> int:
    return len(json.loads(page)["rows"])


def unparsed(page: bytes) -> int:
    return int(page[page.rindex(b":") + 1 : -1])


def interfaces(server: servers.Server, data: Path) -> dict[str, float]:
    session, lean = Rest(server).open_session(), Lean(server)
    constants = iter(range(1_000_000))

    def sql(*arguments: str | Path) -> None:
        subprocess.run([servers.binary(), "sql", "-q", *arguments], stdout=subprocess.DEVNULL, check=True)

    def rate(action: Callable[[], object]) -> float:
        return BULK_ROWS * 1000 / median_millis(action, 3)

    bulk = timed(server, lambda: lean.query(session, BULK, parsed, BULK_ROWS))
    return {
        "REST: `SELECT <constant>`, four requests (ms)": median_millis(
            lambda: lean.query(session, f"SELECT {next(constants)}", parsed, 1), 2000
        ),
        "REST: bulk fetch, parsed by Python (rows per s)": BULK_ROWS / bulk.wall_seconds,
        "REST: bulk fetch, not parsed (rows per s)": rate(lambda: lean.query(session, BULK, unparsed, BULK_ROWS)),
        "REST: bulk fetch, server CPU per million rows (ms)": bulk.cpu_seconds * 1000,
        "`tailgate sql --url`: start, `SELECT 1`, exit (ms)": median_millis(
            lambda: sql("--url", server.address, "-e", "SELECT 1"), 50
        ),
        "`tailgate sql --data`: the same with its own gateway (ms)": median_millis(
            lambda: sql("--data", data, "-e", "SELECT 1"), 20
        ),
        **{
            f"`tailgate sql`: bulk fetch as {form} (rows per s)": rate(
                partial(sql, "--url", server.address, "--format", form, "-e", BULK)
            )
            for form in ["csv", "json", "table"]
        },
    }


def history(model: Path, scratch: Path, statements: int) -> dict[str, float]:
    folders = [scratch / name for name in "abcd"]
    ids, choose = archives.multiply(model, folders, statements), random.Random(2)
    start = time.perf_counter()
    with servers.history("--archive-dir", ",".join(map(str, folders))) as server:
        rest = Rest(server)
        wait_for(lambda: all(it["isRead"] for it in rest.get("status")["archives"]), lambda: "It never caught up.")
        read, loaded = rest.get("status")["archives"], time.perf_counter() - start

        def listing(found: int, **query: Any) -> float:
            if len(rest.statements(**query)) != found:
                raise SystemExit(f"{query} did not find {found} statements.")
            return median_millis(lambda: rest.statements(**query), 9)

        figures = {
            "History: statements": sum(it["statements"] for it in read),
            "History: size of the archives (MiB)": sum(it["bytes"] for it in read) / 2**20,
            "History: first reading (s)": loaded,
            "History: first page (ms)": listing(50),
            "History: a page in the middle (ms)": listing(50, before=sorted(ids)[len(ids) // 2]),
            "History: a user with no statements (ms)": listing(0, user="nobody"),
            "History: open a statement (ms)": median_millis(lambda: rest.get(f"statements/{choose.choice(ids)}"), 99),
            "History: search, many matches (ms)": listing(50, search="l_shipdate"),
            "History: search, one old match (ms)": listing(1, search="run 1234 of"),
            "History: search, common words that never meet (ms)": listing(0, search="select from where"),
            "History: the overview's plots of a month (ms)": median_millis(
                lambda: rest.get("activity", minutes=43200), 9
            ),
        }
        return figures | {"History: peak resident memory (MiB)": memory.peak_mebibytes(server)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="benches/monitor/run", description=__doc__)
    parser.add_argument("--tpch", type=Path, metavar="DIR", help="holds or gets scale 1 (default: in the cache)")
    parser.add_argument("--statements", type=int, default=1_000_000, help="in the history (default: 1000000)")
    arguments = parser.parse_args()
    servers.build_release()
    workload = tpch.generate("1", (arguments.tpch or CACHE / "tpch-1").resolve())

    with TemporaryDirectory(prefix="tailgate-") as name:
        home = Path(name) / "home"
        with servers.tailgate("--data", workload.data) as server:
            figures = interfaces(server, workload.data)
        with servers.tailgate("--data", workload.data, home=home) as server:
            rest = Rest(server)
            session = rest.open_session()
            for number in tpch.QUERY_NUMBERS:
                rest.query(session, workload.query(number))
        figures |= history(home / "archive", Path(name), arguments.statements)
    print(report.table({label: label for label in figures}, {"Tailgate": figures}), report.hardware(), sep="\n\n")


if __name__ == "__main__":
    main()
