"""The Hive JDBC driver. The checks are in JdbcChecks.java, and share one JVM."""

import re
import subprocess
from pathlib import Path

import pytest

from connections import jdbc_url
from harness import PEER
from statements import ENDLESS, EVERY_TYPE, FAILS_WHILE_RUNNING, LIVE_PROGRESS

SOURCE = Path(__file__).with_name("JdbcChecks.java")


@pytest.fixture(scope="module")
def jvm():
    command = [PEER, "java", SOURCE, EVERY_TYPE, ENDLESS, FAILS_WHILE_RUNNING, LIVE_PROGRESS]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as jvm:
        yield jvm
        jvm.kill()


@pytest.mark.parametrize("check", re.findall(r"public void (\w+)\(\)", SOURCE.read_text()))
def test_jdbc(jvm, server, transport, check):
    request = f"{check} {jdbc_url(server, transport)}"
    print(request, file=jvm.stdin, flush=True)
    try:
        verdict = jvm.stdout.readline().rstrip()
    except pytest.fail.Exception:
        # This check has timed out, and the later ones would each wait behind it.
        jvm.kill()
        raise
    if verdict != f"{request} passed":
        pytest.fail(verdict.replace("\f", "\n") or "The JVM has exited.", pytrace=False)
