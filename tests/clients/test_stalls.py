"""Connections that stop halfway, or never log in, cost nobody else."""

import socket
import struct
from contextlib import ExitStack, suppress
from urllib.parse import urlsplit

import pytest
from TCLIService import ttypes

from connections import pyhive_cursor, query
from harness import servers
from harness.certificates import certificate
from harness.rest import Rest
from harness.waiting import PATIENCE_SECONDS, wait_for
from logins import current_user, cursor_as, password_file, rest_as

SHORT = "--set", "tailgate.connection.stall.timeout=1s"
LOGIN = b"\1\0\0\0\5PLAIN\2\0\0\0\6\0ana\0x"
POST = b"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/x-thrift\r\nContent-Length: %d\r\n\r\n"


def start_of_call(length):
    """A call, up to the start of a string of this length."""
    return b"\x80\1\0\1\0\0\0\x0bOpenSession\0\0\0\1\x0b\0\1" + struct.pack(">I", length)


@pytest.fixture
def send():
    with ExitStack() as connections:

        def send(port, data):
            connection = connections.enter_context(socket.create_connection((servers.HOST, port), PATIENCE_SECONDS))
            with suppress(ConnectionError):
                connection.sendall(data)
            return connection

        yield send


def until_closed(connection):
    received = b""
    with suppress(ConnectionError):
        while more := connection.recv(1 << 20):
            received += more
    return received


def web_port(server):
    return urlsplit(server.monitor_url).port


def test_a_stalled_connection_is_closed_and_an_idle_one_is_not(send):
    with servers.tailgate(*SHORT) as server, pyhive_cursor(server) as idle:
        idle_http, empty_post = send(server.port, POST % 0), POST % 0
        assert b"200 OK" in idle_http.recv(4096)
        http = [b"", b"POST / HT", POST % 9 + b"half"]
        stalled = [send(server.port, it) for it in [*http, LOGIN[:7], start_of_call(9), LOGIN + b"\0\0"]]
        stalled += [send(web_port(server), it) for it in http]
        assert b"tailgate.connection.stall.timeout" in b"".join(map(until_closed, stalled))
        assert query(idle, "SELECT 1") == [(1,)]
        idle_http.sendall(empty_post)
        assert b"200 OK" in idle_http.recv(4096)
        idle_http.sendall(empty_post[:20])
        assert until_closed(idle_http) == b""


def test_a_tls_handshake_has_the_same_limit(send, tmp_path):
    pem, key = certificate(tmp_path)
    options = *SHORT, "--tls-cert", pem, "--tls-key", key
    with servers.tailgate(*options) as server, servers.history("--archive-dir", tmp_path, *options) as history:
        stalled = [send(port, b"\x16\3\1\1\0") for port in (server.port, web_port(server), history.port)]
        assert list(map(until_closed, stalled)) == [b""] * 3


def test_a_client_that_never_reads_loses_its_session():
    with servers.tailgate(*SHORT) as server, suppress(Exception), pyhive_cursor(server) as cursor:
        cursor.execute("SELECT id, repeat('x', 1000) FROM range(100000000)")
        for _ in range(20):
            cursor._connection.client.send_FetchResults(ttypes.TFetchResultsReq(cursor._operationHandle, maxRows=9999))
        wait_for(lambda: Rest(server).get("sessions/count")["openSessionCount"] == 0, server.own_log)
        log = server.own_log()
    assert "does not read its reply" in log


def test_strangers_cannot_keep_users_out(send, tmp_path):
    options = "--password-file", password_file(tmp_path, "ana"), "--set", "tailgate.connection.max.pending=8"
    with servers.tailgate(*options) as server, cursor_as(server, "ana") as earlier:
        for port in [server.port, web_port(server)]:
            strangers = [send(port, b"") for _ in range(50)]
            assert list(map(until_closed, strangers[:42])) == [b""] * 42
        assert current_user(server, "ana") == rest_as(server, "ana").get("status")["user"] == "ana"
        assert query(earlier, "SELECT 1") == [(1,)]
        assert b"Before its login" in until_closed(send(server.port, start_of_call(1 << 20) + bytes(1 << 19)))


def test_half_sent_large_requests_share_one_budget(send):
    with servers.tailgate() as server:
        stalled = [send(server.port, start_of_call(15 << 20) + bytes(14 << 20)) for _ in range(12)]
        wait_for(lambda: "Too many large requests" in server.own_log(), server.own_log)
        with pyhive_cursor(server) as cursor:
            assert query(cursor, "SELECT 1") == [(1,)]
            for connection in stalled:
                with suppress(OSError):
                    connection.shutdown(socket.SHUT_WR)
                until_closed(connection)
            assert query(cursor, f"SELECT 1 /* {'x' * (1 << 20)} */") == [(1,)]
