"""A small statement and a large result through each client but JDBC."""

import itertools
import json
import os
import subprocess
from collections.abc import Callable
from contextlib import closing
from functools import partial
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import impala.dbapi
import jdbc
import pyarrow.ipc
from pyhive import hive

from harness import servers, tpch
from harness.certificates import certificate, jdbc_trust
from harness.report import Figures
from harness.timing import median_millis

PAGE_ROWS = 10_000
# A client that makes a Python object of each value gets fewer rows.
FEW_ROWS, MANY_ROWS = 100_000, 1_000_000
CONSTANTS = itertools.count()

# Runs a statement, and returns the number of rows that it fetched.
Query = Callable[[str], int]


def constant(query: Query, rounds: int = 100) -> float:
    return median_millis(lambda: query(f"SELECT {next(CONSTANTS)}"), rounds)


def rate(query: Query, last_key: int) -> float:
    """An order has about one line for each key."""
    sql, rows = f"SELECT * FROM lineitem WHERE l_orderkey <= {last_key}", []
    millis = median_millis(lambda: rows.append(query(sql)), 3)
    if not all(abs(count / last_key - 1) < 0.01 for count in rows):
        raise SystemExit(f"{sql} gave {rows} rows.")
    return rows[0] / millis * 1000


def both(client: str, query: Query, last_key: int, rounds: int = 100) -> Figures:
    return {
        f"{client}: {jdbc.SELECT_CONSTANT}": constant(query, rounds),
        f"{client}: {jdbc.BULK_FETCH}": rate(query, last_key),
    }


def through(cursor: Any, sql: str) -> int:
    cursor.execute(sql)
    return len(cursor.fetchall())


def terminal(server: servers.Server, form: str, sql: str) -> int:
    command = [servers.binary(), "sql", "-q", "--url", server.address, "--format", form, "-e", sql]
    with subprocess.Popen(command, stdout=subprocess.PIPE, bufsize=0) as client:
        assert client.stdout
        return sum(piece.count(b"\n") for piece in iter(partial(os.read, client.stdout.fileno(), 1 << 20), b""))


def of_any_server(server: servers.Server) -> Figures:
    with closing(hive.connect(servers.HOST, server.port)) as connection:
        figures = both("PyHive", partial(through, connection.cursor(arraysize=PAGE_ROWS)), FEW_ROWS)
    with impala.dbapi.connect(servers.HOST, server.port, auth_mechanism="PLAIN", user="yardstick") as connection:
        figures |= both("impyla", partial(through, connection.cursor()), FEW_ROWS, rounds=20)
    return figures | both("`tailgate sql`, start to exit", partial(terminal, server, "csv"), MANY_ROWS, rounds=20)


class LeanRest:
    """Python's own HTTP client, because `requests` would take longer than the server."""

    def __init__(self, server: servers.Server) -> None:
        self.connection = HTTPConnection(server.monitor_url.removeprefix("http://"))
        self.session = json.load(self.call("POST", "sessions", {}))["identifier"]

    def call(self, method: str, path: str, body: object = None) -> HTTPResponse:
        payload = None if body is None else json.dumps(body).encode()
        self.connection.request(method, f"/api/v1/{path}", payload, {"content-type": "application/json"})
        response = self.connection.getresponse()
        if response.status != 200:
            raise SystemExit(f"{path}: {response.read()!r}")
        return response

    def json(self, sql: str) -> int:
        submitted = self.call("POST", f"sessions/{self.session}/operations/statement", {"statement": sql})
        operation, rows = f"operations/{json.load(submitted)['identifier']}", 0
        while page := json.load(self.call("GET", f"{operation}/rowset?maxrows={PAGE_ROWS}"))["rows"]:
            rows += len(page)
        self.call("PUT", operation, {"action": "close"}).read()
        return rows

    def arrow(self, sql: str) -> int:
        response = self.call("POST", "arrow", {"statement": sql})
        table = pyarrow.ipc.open_stream(response).read_all()
        response.read()
        return int(table.num_rows)


def of_tailgate(server: servers.Server, workload: tpch.Tpch) -> Figures:
    figures = jdbc.over("over HTTP", server, workload, f"{server.jdbc_url};transportMode=http;httpPath=cliservice")
    with TemporaryDirectory(prefix="tailgate-") as folder:
        pem, key = certificate(Path(folder))
        with servers.tailgate("--data", workload.data.parent, "--tls-cert", pem, "--tls-key", key) as secure:
            url = f"jdbc:hive2://localhost:{secure.port}/default;ssl=true{jdbc_trust(pem)}"
            figures |= jdbc.over("with TLS", secure, workload, url)
    rest = LeanRest(server)
    return (
        figures | both("REST, JSON", rest.json, FEW_ROWS, 1000) | both("REST, to pyarrow", rest.arrow, MANY_ROWS, 1000)
    )
