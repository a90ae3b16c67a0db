"""Tailgate and Spark Thrift Server, each on a free loopback port with a temporary home."""

import os
import socket
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import PEER, ROOT, TARGET
from harness.programs import started
from harness.waiting import wait_for

HOST = "127.0.0.1"


@dataclass(frozen=True)
class Server:
    port: int
    pid: int
    monitor_url: str = ""
    own_log: Callable[[], str] = str

    @property
    def address(self) -> str:
        return f"{HOST}:{self.port}"

    @property
    def jdbc_url(self) -> str:
        return f"jdbc:hive2://{self.address}/default"


def build_release() -> None:
    """Makes `tailgate` start the release build, unless $TAILGATE_BINARY names another."""
    if "TAILGATE_BINARY" not in os.environ:
        subprocess.run(["cargo", "build", "--locked", "--release"], cwd=ROOT, check=True)
        os.environ["TAILGATE_BINARY"] = str(TARGET / "release/tailgate")


def binary() -> str:
    """$TAILGATE_BINARY, or else Cargo's dev build."""
    return os.environ.get("TAILGATE_BINARY", str(TARGET / "debug/tailgate"))


@contextmanager
def tailgate(*arguments: str | Path, home: Path | None = None) -> Iterator[Server]:
    """`tailgate serve`, which is killed at the end of the block."""
    with (
        TemporaryDirectory(prefix="tailgate-home-") as temporary,
        started(binary(), "serve", "--port", "0", "--home", home or temporary, *arguments) as program,
    ):
        lines = program.expect(r"is listening at jdbc:hive2://localhost:(\d+)\S*\n(?:Its monitor is at (\S+)\n)?")
        yield Server(int(lines[1]), program.process.pid, lines[2], lambda: program.stderr)


@contextmanager
def history(*arguments: str | Path) -> Iterator[Server]:
    with started(binary(), "history", "--web-port", "0", *arguments) as program:
        line = program.expect(r"is serving the history at (\S+:(\d+))\n")
        yield Server(int(line[2]), program.process.pid, line[1], lambda: program.stderr)


@contextmanager
def spark() -> Iterator[Server]:
    with socket.create_server((HOST, 0)) as placeholder:
        port = placeholder.getsockname()[1]
    with TemporaryDirectory(prefix="spark-home-") as home, started(PEER, "serve", str(port), home) as program:

        def is_listening() -> bool:
            if program.process.poll() is not None:
                raise ChildProcessError(complaint())
            with socket.socket() as probe:
                return probe.connect_ex((HOST, port)) == 0

        def complaint() -> str:
            return f"Spark Thrift Server did not start:\n{program.output}"

        wait_for(is_listening, complaint)
        yield Server(port, program.process.pid)
        # Spark removes its scratch folders only when it is asked to stop.
        program.process.terminate()
        program.process.wait()
