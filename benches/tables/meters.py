"""What a server spends: its process's CPU time, and the time for which its clients wait."""

import os
import select
import socket
import socketserver
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from harness.servers import HOST, Server


def cpu_seconds(server: Server) -> float:
    """With that of its children, since Spark starts `chmod` for each file that it writes."""
    fields = Path(f"/proc/{server.pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


@contextmanager
def timed(server: Server) -> Iterator[tuple[Server, list[float]]]:
    """A relay to `server`, and the seconds from the end of each request to the start of its reply.

    A clock in the client would mostly time Python: its decoding, and its threads' waits for one another.
    """
    waits: list[float] = []

    class Relay(socketserver.BaseRequestHandler):
        def handle(self) -> None:
            with socket.create_connection((HOST, server.port)) as upstream:
                relay(self.request, upstream, waits)

    with socketserver.ThreadingTCPServer((HOST, 0), Relay) as listener:
        listener.daemon_threads = True
        threading.Thread(target=listener.serve_forever).start()
        try:
            yield replace(server, port=listener.server_address[1]), waits
        finally:
            listener.shutdown()


def relay(client: socket.socket, server: socket.socket, waits: list[float]) -> None:
    for end in (client, server):
        end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    asked_at = None
    while data := (source := select.select([client, server], [], [])[0][0]).recv(1 << 18):
        if source is client:
            asked_at = time.perf_counter()
        elif asked_at is not None:
            waits.append(time.perf_counter() - asked_at)
            asked_at = None
        (server if source is client else client).sendall(data)
