"""What a server answers to a statement, and whether two answers are the same."""

import ctypes
import json
import math
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from pyhive import exc, hive
from TCLIService import ttypes

from harness.servers import HOST

Row = list[Any]

PAGE_ROWS = 10_000
PATIENCE_MILLISECONDS = 300_000
# What no message for a user should hold: a bug's class, or the names of the libraries and their types.
INTERNALS = re.compile(r"INTERNAL_ERROR|Arrow|DataFusion|Utf8|Int(8|16|32|64)\b|Float(32|64)|Decimal128|[a-z]\w*#\d+\b")
SPARK_BUGS = re.compile(r"INTERNAL_ERROR|MISSING_ATTRIBUTES|NoSuchElementException|NullPointerException")


@dataclass(frozen=True)
class Rows:
    labels: list[str]
    types: list[str]
    rows: list[Row]


@dataclass(frozen=True)
class Failure:
    error_class: str
    message: str = ""


Answer = Rows | Failure


class Verdict(StrEnum):
    SAME = "same"
    SHAPE = "shape"  # The same values under another type or name.
    REFUSED = "refused"
    WRONG = "wrong"
    CRASHED = "crashed"  # An error that is a bug, or that shows internals.
    UNANSWERED = "unanswered"  # Spark met a bug of its own, so there is nothing to compare with.


class Session:
    """Reads results beneath PyHive's cursor, which would convert decimals and timestamps."""

    def __init__(self, connection: Any) -> None:
        self.client = connection.client
        self.handle = connection.sessionHandle

    def ask(self, sql: str) -> Answer:
        try:
            operation = self._call("ExecuteStatement", self.handle, sql, None, False).operationHandle
            try:
                return self._fetch(operation) if operation.hasResultSet else Rows([], [], [])
            finally:
                self._call("CloseOperation", operation)
        except exc.OperationalError as error:
            message = error.args[0].status.errorMessage or ""
            found = re.search(r"\[([A-Z_][A-Z0-9_.]+)\]", message) or re.search(r"(\w+Exception)", message)
            return Failure(
                found[1] if found else "UNCLASSIFIED", message[found.start() if found else 0 :].split("\n")[0][:300]
            )

    def _call(self, method: str, *fields: object) -> Any:
        reply = getattr(self.client, method)(getattr(ttypes, f"T{method}Req")(*fields))
        hive._check_status(reply)
        return reply

    def _fetch(self, operation: Any) -> Rows:
        columns = self._call("GetResultSetMetadata", operation).schema.columns
        rows: list[Row] = []
        while True:
            page = self._call("FetchResults", operation, ttypes.TFetchOrientation.FETCH_NEXT, PAGE_ROWS)
            values = [hive._unwrap_column(column) for column in page.results.columns]
            if not any(values):
                return Rows([column.columnName for column in columns], list(map(_type_name, columns)), rows)
            rows += [list(map(_as_json, row)) for row in zip(*values, strict=True)]


@contextmanager
def session(port: int) -> Iterator[Session]:
    with closing(hive.connect(HOST, port, username="conformance")) as connection:
        connection._transport._trans.setTimeout(PATIENCE_MILLISECONDS)
        yield Session(connection)


def _as_json(value: Any) -> Any:
    if isinstance(value, bytes):
        return value.hex()
    return json.dumps(value) if isinstance(value, float) and not math.isfinite(value) else value


def _type_name(column: Any) -> str:
    entry = column.typeDesc.types[0].primitiveEntry
    name: str = ttypes.TTypeId._VALUES_TO_NAMES[entry.type].removesuffix("_TYPE").lower()
    if name == "decimal":
        qualifiers = entry.typeQualifiers.qualifiers
        return f"decimal({qualifiers['precision'].i32Value},{qualifiers['scale'].i32Value})"
    # Tailgate declares intervals as strings to clients as old as PyHive, because impyla crashes on them.
    return "string" if name.startswith("interval") else name


def is_ordered(sql: str) -> bool:
    """Whether the outermost query has an ORDER BY."""
    outermost, removed = re.sub(r"'(?:[^'\\]|\\.)*'", "", sql), 1
    while removed:
        outermost, removed = re.subn(r"\([^()]*\)", "", outermost)
    return bool(re.search(r"\bORDER\s+BY\b", outermost, re.IGNORECASE))


def _is_same_value(left: Any, right: Any) -> bool:
    if isinstance(left, float) and isinstance(right, float):
        return math.isclose(left, right, rel_tol=1e-9)
    return type(left) is type(right) and bool(left == right)


def _is_same_row(left: Row, right: Row) -> bool:
    return len(left) == len(right) and all(map(_is_same_value, left, right))


def _comparable_value(value: Any, type_name: str) -> Any:
    # Nested values are valid JSON in Tailgate and nearly so in Spark, so quotes and escapes in them are not compared.
    if type_name in ("array", "map", "struct") and value:
        return re.sub(r'["\\]', "", json.dumps(value, ensure_ascii=False))
    # A float travels as the double that its digits stand for, and Java 17 writes more digits than it needs.
    if type_name == "float" and isinstance(value, float):
        return ctypes.c_float(value).value
    return value


def _comparable(answer: Rows) -> list[Row]:
    return [list(map(_comparable_value, row, answer.types)) for row in answer.rows]


def _has_same_rows(expected: Rows, actual: Rows, in_order: bool) -> bool:
    wanted, unmatched = _comparable(expected), _comparable(actual)
    if len(wanted) != len(unmatched):
        return False
    if not in_order:
        wanted.sort(key=repr)
        unmatched.sort(key=repr)
    for row in wanted:
        found = next((at for at, other in enumerate(unmatched) if _is_same_row(row, other)), None)
        if found is None or (in_order and found):
            return False
        del unmatched[found]
    return True


def judge(sql: str, expected: Answer, actual: Answer, in_order: bool) -> Verdict:
    """Any error stands for any other. A label that Spark made up for an expression is not compared."""
    if isinstance(actual, Failure):
        if INTERNALS.search(actual.message):
            return Verdict.CRASHED
        return Verdict.SAME if isinstance(expected, Failure) else Verdict.REFUSED
    if isinstance(expected, Failure) and SPARK_BUGS.match(expected.error_class):
        return Verdict.UNANSWERED
    if isinstance(expected, Failure) or not _has_same_rows(expected, actual, in_order):
        return Verdict.WRONG
    labels = zip(expected.labels, actual.labels, strict=False)
    renamed = (theirs for theirs, ours in labels if theirs != ours)
    is_renamed = any(re.fullmatch(r"\d*[^\W\d]\w*", label) or f"`{label}`" in sql for label in renamed)
    return Verdict.SHAPE if is_renamed or expected.types != actual.types else Verdict.SAME
