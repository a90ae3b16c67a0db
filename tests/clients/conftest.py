import pytest

from connections import TRANSPORTS, pyhive_cursor
from harness import ROOT, servers

pytest.register_assert_rewrite("beeline")


@pytest.fixture(scope="session", autouse=True)
def _client_environment(tmp_path_factory):
    """Keeps the clients apart from the locale, the time zone, the proxy and the files of this user."""
    home = tmp_path_factory.mktemp("user")
    with pytest.MonkeyPatch.context() as environment:
        environment.setenv("LC_ALL", "C.UTF-8")
        environment.setenv("TZ", "UTC")
        environment.setenv("TMUX_TMPDIR", str(home))
        environment.setenv("no_proxy", f"{servers.HOST},localhost")
        # A short-lived JVM starts faster without the optimising compiler.
        environment.setenv("JDK_JAVA_OPTIONS", f"-Duser.home={home} -XX:TieredStopAtLevel=1")
        yield


@pytest.fixture(scope="session")
def server():
    """Serves the examples' shop. Tests leave its catalog as they found it."""
    with servers.tailgate("--data", ROOT / "examples/data") as server:
        yield server


@pytest.fixture
def own_server():
    """Serves the shop to one test, which may write."""
    with servers.tailgate("--data", ROOT / "examples/data") as server:
        yield server


@pytest.fixture
def own_cursor(own_server):
    with pyhive_cursor(own_server) as cursor:
        yield cursor


@pytest.fixture(params=TRANSPORTS)
def transport(request):
    return request.param
