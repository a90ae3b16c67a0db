"""Times the history server, and prints the figures as Markdown.

The release binary is built, unless TAILGATE_BINARY names one.
"""

import argparse
import random
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import archives

from harness import CACHE, memory, report, servers, tpch
from harness.rest import Rest
from harness.timing import median_millis
from harness.waiting import wait_for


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
    workload = tpch.generate("1", (arguments.tpch or CACHE / "data/tpch-1").resolve())

    with TemporaryDirectory(prefix="tailgate-") as name:
        home = Path(name) / "home"
        with servers.tailgate("--data", workload.data, home=home) as server:
            rest = Rest(server)
            session = rest.open_session()
            for number in tpch.QUERY_NUMBERS:
                rest.query(session, workload.query(number))
        figures = history(home / "archive", Path(name), arguments.statements)
    print(report.table({"Tailgate": figures}), report.hardware(), sep="\n\n")


if __name__ == "__main__":
    main()
