"""A client of the REST API, as a script would use it."""

from typing import Any

import requests

from harness.servers import Server
from harness.waiting import wait_for


class Rest:
    def __init__(self, server: Server, user: str | None = None, password: str = "") -> None:
        self.url = server.monitor_url
        self.http = requests.Session()
        self.http.trust_env = False
        self.http.auth = (user, password) if user else None

    def request(self, method: str, path: str, **options: Any) -> requests.Response:
        """A path that does not start with a slash is under `/api/v1`."""
        return self.http.request(method, self.url + (path if path.startswith("/") else f"/api/v1/{path}"), **options)

    def call(self, method: str, path: str, **options: Any) -> Any:
        response = self.request(method, path, **options)
        if not response.ok:
            raise requests.HTTPError(f"{response.status_code} {response.text}", response=response)
        return response.json() if response.content else None

    def get(self, path: str, **query: Any) -> Any:
        return self.call("GET", path, params=query)

    def open_session(self, configs: dict[str, str] | None = None) -> str:
        return str(self.call("POST", "sessions", json={"configs": configs})["identifier"])

    def submit(self, session: str, sql: str, **fields: Any) -> str:
        body = {"statement": sql, **fields}
        return str(self.call("POST", f"sessions/{session}/operations/statement", json=body)["identifier"])

    def act(self, operation: str, action: str) -> None:
        self.call("PUT", f"operations/{operation}", json={"action": action})

    def rows(self, operation: str, page_rows: int = 10_000) -> list[list[Any]]:
        rows = []
        while page := self.get(f"operations/{operation}/rowset", maxrows=page_rows)["rows"]:
            rows += [[field["value"] for field in row["fields"]] for row in page]
        return rows

    def query(self, session: str, sql: str) -> list[list[Any]]:
        operation = self.submit(session, sql)
        rows = self.rows(operation)
        self.act(operation, "close")
        return rows

    def statements(self, **query: Any) -> list[dict[str, Any]]:
        return list(self.get("statements", **query)["statements"])

    def wait_for_statements(self, count: int, **query: Any) -> list[dict[str, Any]]:
        found: list[dict[str, Any]] = []

        def has_them() -> bool:
            found[:] = self.statements(**query)
            return len(found) == count

        wait_for(has_them, lambda: f"There are not {count} statements for {query}: {found}")
        return found
