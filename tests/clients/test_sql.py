"""Replays `tests/sql`: statements with the answers that Spark gave."""

import pytest

from conformance import cases
from conformance.answers import Verdict, session
from harness import ROOT, servers

FOLDER = ROOT / "tests/sql"


@pytest.fixture(scope="module")
def port():
    with servers.tailgate() as server:
        yield server.port


@pytest.mark.parametrize("name", sorted(str(file.relative_to(FOLDER)) for file in FOLDER.rglob("*.sql")))
def test_answers_are_sparks(port, name):
    with session(port) as tailgate:
        answered = [(case, case.ask(tailgate)) for case in cases.read(FOLDER / name)]
    different = [cases.report(case, actual) for case, actual in answered if case.judge(actual) != Verdict.SAME]
    assert not different, "\n".join(different)
