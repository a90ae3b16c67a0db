"""Results in Arrow's format, read by pyarrow: Kyuubi's pages over Thrift, and the stream over REST."""

import subprocess
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import pyarrow as pa
import pytest
from TCLIService import ttypes

from connections import pyhive_cursor, query
from harness import servers
from harness.rest import Rest
from harness.waiting import wait_for
from statements import EVERY_TYPE, FAILS_WHILE_RUNNING

FORMAT = "kyuubi.operation.result.format"
AS_TEXT = "kyuubi.operation.result.arrow.timestampAsString"
BERLIN = {"spark.sql.session.timeZone": "Europe/Berlin"}
SCALARS = [True, -128, 32767, -2147483648, 2**63 - 1, pytest.approx(1.1), -2.5e-10]
SCALARS += [Decimal("-12345678901234567890.0123456789"), "é日😀", b"\x00\xff\x80", date(2024, 2, 29)]
INSTANT = datetime(1969, 12, 31, 22, 59, 59, 123456, UTC)
# Enough rows to outgrow the result's buffer, and a failure near their end.
FAILS_LATE = "SELECT id, repeat('x', 100), 1 / (id - 300000) FROM range(400000)"
HIDDEN = (
    "SELECT nullif(n, n), nullif(s, s), nullif(binary(s), binary(s)), nullif(array(s), array(s)), "
    "nullif(struct(n, array(s)), struct(n, array(s))), if(id = 0, map('k', 'shown'), map(s, s)) "
    "FROM (SELECT id, 5782994432139421011 + id * 0 n, concat('SECRET-', id, '-of-some-length') s FROM range(5)) LIMIT 1"
)
TYPES = {
    "BOOLEAN": pa.bool_(),
    "TINYINT": pa.int8(),
    "SMALLINT": pa.int16(),
    "INT": pa.int32(),
    "BIGINT": pa.int64(),
    "FLOAT": pa.float32(),
    "DOUBLE": pa.float64(),
    "BINARY": pa.binary(),
    "DATE": pa.date32(),
    "NULL": pa.null(),
    **dict.fromkeys(["STRING", "ARRAY", "MAP", "STRUCT"], pa.string()),
}


class Kyuubi:
    """Takes the steps of Kyuubi's JDBC driver, on the operation of a PyHive cursor."""

    def __init__(self, cursor):
        self.client, self.operation = cursor._connection.client, cursor._operationHandle
        metadata = self.client.GetResultSetMetadata(ttypes.TGetResultSetMetadataReq(self.operation))
        hints = dict(hint.split("=") for hint in metadata.status.infoMessages)
        self.format = hints["__kyuubi_operation_result_format__"]
        self.has_text_timestamps = hints["__kyuubi_operation_result_arrow_timestampAsString__"] == "true"
        self.columns = [column.typeDesc.types[0].primitiveEntry for column in metadata.schema.columns]

    def arrow_type(self, entry):
        name = ttypes.TTypeId._VALUES_TO_NAMES[entry.type].removesuffix("_TYPE")
        qualifiers = entry.typeQualifiers and entry.typeQualifiers.qualifiers
        if name == "DECIMAL":
            return pa.decimal128(qualifiers["precision"].i32Value, qualifiers["scale"].i32Value)
        if name == "TIMESTAMP":
            zone = qualifiers["session.timeZone"].stringValue
            return pa.string() if self.has_text_timestamps else pa.timestamp("us", zone)
        return TYPES[name]

    def messages(self, most=1000, orientation=ttypes.TFetchOrientation.FETCH_NEXT):
        while True:
            reply = self.client.FetchResults(ttypes.TFetchResultsReq(self.operation, orientation, most))
            if reply.status.errorMessage:
                raise RuntimeError(reply.status.errorMessage)
            if not reply.results.columns:
                return
            [message] = reply.results.columns[0].binaryVal.values
            orientation = ttypes.TFetchOrientation.FETCH_NEXT
            yield message

    def rows(self, **fetch):
        schema = pa.schema([(str(at), self.arrow_type(entry)) for at, entry in enumerate(self.columns)])
        batches = [pa.ipc.read_record_batch(pa.py_buffer(message), schema) for message in self.messages(**fetch)]
        return rows_of(pa.Table.from_batches(batches, schema))


def rows_of(table):
    table.validate(full=True)
    return [list(row) for row in zip(*(column.to_pylist() for column in table.columns), strict=True)]


def executed(cursor, sql):
    cursor.execute(sql)
    return Kyuubi(cursor)


def test_every_type_in_kyuubis_pages(server, transport):
    with pyhive_cursor(server, transport, {FORMAT: "arrow", **BERLIN}) as cursor:
        values, nulls = executed(cursor, EVERY_TYPE).rows()
        texts = ["-1-2", "1 02:03:04.500000000", "[1,null]", '{"1":"a\\"b"}', '{"a":1,"B":["x"]}', None]
        assert values == [*SCALARS, INSTANT, datetime(2024, 1, 2, 3, 4, 5, tzinfo=UTC), *texts]
        assert nulls == [None] * len(values)
        cursor.execute(f"SET {AS_TEXT}=true")
        assert executed(cursor, EVERY_TYPE).rows()[0][11:13] == ["1969-12-31 23:59:59.123456", "2024-01-02 03:04:05"]


def test_kyuubis_pages_end_rewind_and_fail_like_others(own_server):
    with pyhive_cursor(own_server, configuration={FORMAT: "arrow"}) as cursor:
        assert executed(cursor, "SELECT 1 WHERE false").rows() == []
        long = executed(cursor, "SELECT id, nullif(id % 3 = 0, true), string(id) FROM range(20000)")
        expected = [[number, False if number % 3 else None, str(number)] for number in range(20000)]
        assert long.rows(most=777) == expected
        assert long.rows(most=0, orientation=ttypes.TFetchOrientation.FETCH_FIRST) == expected
        shared = executed(cursor, "SELECT s FROM (SELECT repeat('x', 1000000) s), range(40)")
        assert max(map(len, shared.messages())) < 16_000_000
        named = executed(cursor, f"SELECT named_struct('{'x' * 15000}', id) FROM range(1500)")
        assert len(named.rows(most=0)) == 1500
        with pytest.raises(RuntimeError, match="DIVIDE_BY_ZERO"):
            list(executed(cursor, FAILS_LATE).messages(0))
        cursor.execute("CREATE TABLE t (c CHAR(3), v VARCHAR(3))")
        cursor.execute("INSERT INTO t VALUES ('a', 'b')")
        assert executed(cursor, "SELECT * FROM t").rows() == [["a  ", "b"]]


def test_catalog_calls_logs_and_later_statements_stay_thrifts(server):
    with pyhive_cursor(server, configuration={FORMAT: "arrow"}) as cursor:
        assert executed(cursor, "SELECT 1").format == "arrow"
        assert Rest(server).request("GET", f"operations/{Rest(server).statements()[0]['id']}/arrow").status_code == 403
        assert "Finished in" in cursor.fetch_logs()[-1]
        client, session = cursor._connection.client, cursor._connection.sessionHandle
        current = ttypes.TExecuteStatementReq(session, "?", {"kyuubi.operation.get.current.database": ""})
        for started in client.GetSchemas(ttypes.TGetSchemasReq(session)), client.ExecuteStatement(current):
            cursor._operationHandle = started.operationHandle
            assert (Kyuubi(cursor).format, cursor.fetchall()[0][0]) == ("thrift", "default")
            cursor._reset_state()
            cursor._state = cursor._STATE_RUNNING
        cursor.execute(f"SET {FORMAT}=thrift")
        assert (query(cursor, "SELECT 1"), Kyuubi(cursor).format) == ([(1,)], "thrift")


def test_the_terminal_client_prints_the_same_from_both_formats(server):
    def printed(*settings):
        command = [servers.binary(), "sql", "--url", server.address, "--format", "json", "-qe", EVERY_TYPE]
        settings = ["spark.sql.session.timeZone=Europe/Berlin", *settings]
        return subprocess.check_output([*command, *(f"--set={it}" for it in settings)])

    assert printed() == printed(f"{FORMAT}=thrift") == printed(f"{AS_TEXT}=true")
    assert b'"a_timestamp":"1969-12-31 23:59:59.123456"' in printed()


def stream(rest, sql, **fields):
    return rest.request("POST", "arrow", json={"statement": sql, **fields}, stream=True)


def test_every_type_in_the_stream(server):
    response = stream(Rest(server), EVERY_TYPE, configs=BERLIN)
    assert response.headers["content-type"] == "application/vnd.apache.arrow.stream"
    table = pa.ipc.open_stream(response.raw).read_all()
    values, nulls = rows_of(table)
    times = [INSTANT, datetime(2024, 1, 2, 3, 4, 5), pa.MonthDayNano([-14, 0, 0]), timedelta(1, 7384.5)]
    assert values == [*SCALARS, *times, [1, None], [(1, 'a"b')], {"a": 1, "B": ["x"]}, None]
    assert nulls == [None] * len(values)
    assert str(table.to_pandas()["a_timestamp"][0]) == "1969-12-31 23:59:59.123456+01:00"


def test_the_stream_names_any_zone_so_that_arrow_knows_it(server):
    sql = "SELECT timestamp_seconds(0), array(named_struct('a', NULL), NULL)"
    for zone, name in {"PST": "America/Los_Angeles", "GMT+8": "+08:00", "Z": "UTC", "+08:00:30": "UTC"}.items():
        sent = stream(Rest(server), sql, configs={"spark.sql.session.timeZone": zone}).content
        table = pa.ipc.open_stream(sent).read_all()
        assert table.schema[0].type.tz == name
        assert rows_of(table) == [[datetime(1970, 1, 1, tzinfo=UTC), [{"a": None}, None]]]


def test_an_operation_streams_the_rows_that_are_left(own_server):
    rest = Rest(own_server, "ana")
    operation = rest.submit(rest.open_session(), "SELECT id, array(string(id)) a FROM range(300000)")
    fetched = {row["fields"][0]["value"] for row in rest.get(f"operations/{operation}/rowset")["rows"]}
    assert len(fetched) == 100
    table = pa.ipc.open_stream(rest.request("GET", f"operations/{operation}/arrow").content).read_all()
    assert sorted(rows_of(table)) == [[number, [str(number)]] for number in range(300000) if number not in fetched]
    empty = pa.ipc.open_stream(rest.request("GET", f"operations/{operation}/arrow").content).read_all()
    assert (empty.num_rows, empty.schema) == (0, table.schema)


def test_a_failure_is_never_a_short_stream_and_the_session_goes(own_server):
    rest = Rest(own_server, "ana")
    assert "DIVIDE_BY_ZERO" in stream(rest, FAILS_WHILE_RUNNING).json()["message"]
    received = stream(rest, FAILS_LATE).content
    assert b"DIVIDE_BY_ZERO" in received[-300:]
    with pytest.raises(pa.ArrowInvalid):
        pa.ipc.open_stream(received).read_all()
    with stream(rest, "SELECT id FROM range(100000000000)") as endless:
        assert pa.ipc.open_stream(endless.raw).read_next_batch().num_rows > 0
    wait_for(lambda: rest.get("sessions") == [], lambda: "A session stayed open.")


def test_what_the_query_left_out_does_not_travel(server):
    with pyhive_cursor(server, configuration={FORMAT: "arrow"}) as cursor:
        pages = b"".join(executed(cursor, HIDDEN).messages())
    for sent in pages, stream(Rest(server), HIDDEN).content:
        assert b"shown" in sent
        assert b"SECRET" not in sent
        assert (5782994432139421011).to_bytes(8, "little") not in sent
