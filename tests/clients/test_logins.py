"""The password file behind every door, and who sees what."""

import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from pyhive import exc, hive
from TCLIService import TCLIService, ttypes
from thrift.protocol.TBinaryProtocol import TBinaryProtocol
from thrift.transport import TSocket, TTransport

import beeline
import terminal
from connections import jdbc_url, query
from harness import servers
from harness.rest import Rest
from harness.waiting import wait_for
from logins import current_user, cursor_as, impyla_user, password_file, refusal_to_start, rest_as, settings, tailgate
from statements import ENDLESS

WRONG = "The user name or the password is wrong"
PROXY = "hive.server2.proxy.user"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("logins")


@pytest.fixture(scope="module")
def options(folder):
    roles = {"tailgate.groups": "ops=root", "tailgate.admin.groups": "ops", "tailgate.proxy.users": "hue=ana;ana=cy"}
    return ["--password-file", password_file(folder, "ana", "ben", "cy", "hue", "root"), *settings(roles)]


@pytest.fixture(scope="module")
def server(folder, options):
    with servers.tailgate("--data", folder, *options, home=folder / "home") as server:
        yield server


def test_jdbc_needs_the_password_on_every_transport(server, transport):
    url = jdbc_url(server, transport)
    assert beeline.tables(url, ["SELECT current_user() AS me"], "-p", "ana-secret") == [[["me"], ["ana"]]]
    with beeline.run(url, "-p", "ben-secret", "-e", "SELECT 1") as refused:
        assert ("401" if transport == "http" else WRONG) in refused.output


@pytest.mark.parametrize("http", [False, True])
def test_impyla_logs_in(server, http):
    options = {"auth_mechanism": "LDAP", "use_http_transport": http, "user": "ben"}
    assert impyla_user(server, password="ben-secret", **options) == "ben"
    with pytest.raises(Exception, match=f"401|{WRONG}"):
        impyla_user(server, password="ana-secret", **options)


def test_nosasl_is_no_way_around(server):
    with pytest.raises(exc.OperationalError, match=WRONG):
        hive.connect(servers.HOST, server.port, username="root", auth="NOSASL")
    socket = TTransport.TBufferedTransport(TSocket.TSocket(servers.HOST, server.port))
    with cursor_as(server, "ana") as cursor, closing(socket):
        socket.open()
        request = ttypes.TExecuteStatementReq(cursor._connection.sessionHandle, "SELECT 1")
        assert TCLIService.Client(TBinaryProtocol(socket)).ExecuteStatement(request).status.sqlState == "28000"


def test_only_health_is_open_and_an_unknown_user_is_like_a_wrong_password(server):
    assert Rest(server).get("/health") == {"status": "ok"}
    for path in ["/", "/assets/main.js", "/metrics", "/openapi.json", "status", "statements", "sessions", "nothing"]:
        response = Rest(server).request("GET", path)
        assert (response.status_code, response.headers["WWW-Authenticate"][:5]) == (401, "Basic")
    attempts = [("ana", "guess"), ("ana", ""), ("nobody", "guess"), ("a\nb", "guess")]
    answers = {(it.status_code, it.text) for it in (rest_as(server, *it).request("GET", "ping") for it in attempts)}
    assert [status for status, _ in answers] == [401]
    assert 'failed login of "a\\nb" from 127.0.0.1' in server.own_log()
    assert "guess" not in server.own_log()


def test_a_change_to_the_file_takes_effect_at_once(server, folder):
    file, old, new = password_file(folder, "dee"), rest_as(server, "dee"), rest_as(server, "dee", "with: spaces ")
    assert old.get("status")["user"] == "dee"
    tailgate("passwd", file, "dee", stdin="with: spaces \r\n")
    assert [it.request("GET", "ping").status_code for it in (old, new)] == [401, 200]
    tailgate("passwd", "--delete", file, "dee")
    assert new.request("GET", "ping").status_code == 401
    assert file.stat().st_mode & 0o777 == 0o600
    assert file.read_text().startswith("ana:$argon2id$")

    ana = rest_as(server, "ana")
    ana.get("status")
    hidden = file.rename(folder / "hidden")
    assert ana.request("GET", "ping").status_code == 503
    hidden.rename(file)
    assert ana.get("status")["user"] == "ana"


def test_a_removed_user_opens_no_more_sessions_on_a_socket(server, folder):
    file = password_file(folder, "gone")
    with cursor_as(server, "gone") as cursor:
        tailgate("passwd", "--delete", file, "gone").check_returncode()
        assert cursor._connection.client.OpenSession(ttypes.TOpenSessionReq()).status.sqlState == "28000"


def test_passwd_refuses_what_the_file_cannot_hold(tmp_path):
    for user, password in [("a:b", "x"), ("#a", "x"), ("a\nb", "x"), ("", "x"), ("ana", "")]:
        assert tailgate("passwd", tmp_path / "file", user, stdin=password).returncode == 1
    assert list(tmp_path.iterdir()) == []
    users = [f"user{number}" for number in range(6)]
    with ThreadPoolExecutor(6) as pool:
        file, *_ = pool.map(lambda user: password_file(tmp_path, user), users)
    assert sorted(line.split(":")[0] for line in file.read_text().splitlines()) == users


def test_passwords_are_asked_for_in_a_terminal(server, folder):
    connect = f"--url {server.address} -u eve -e 'SELECT upper(current_user())'"
    script = f'"$0" passwd "$1" eve && "$0" sql {connect}; cat'
    with terminal.opened("sh", "-c", script, servers.binary(), folder / "passwords") as screen:
        for prompt in ["New password for eve:", "Again:", "\nPassword for eve:"]:
            screen.expect(prompt)
            screen.enter("typed-secret")
        screen.expect("EVE")


def test_guesses_are_slowed_and_shut_nobody_out(folder, options):
    slow = ["--set", "tailgate.authentication.failure.delay=1h"]
    with ThreadPoolExecutor(60) as pool, servers.tailgate(*options, *slow) as server:
        names = ["ana"] * 20 + [f"nobody{number}" for number in range(40)]
        guesses = [pool.submit(rest_as(server, name, "guess").get, "status") for name in names]
        assert [current_user(server, user) for user in ("ben", "ana")] == ["ben", "ana"]
        wait_for(lambda: server.own_log().count("failed login") == len(names), server.own_log)
        assert not any(guess.done() for guess in guesses)


def test_a_proxy_user_needs_a_grant(server):
    assert current_user(server, "hue", configuration={PROXY: "ana"}) == "ana"
    assert current_user(server, "ben", configuration={PROXY: "ben"}) == "ben"
    over_http = {"auth_mechanism": "LDAP", "use_http_transport": True, "user": "hue", "password": "hue-secret"}
    assert impyla_user(server, http_path="cliservice?doAs=ana", **over_http) == "ana"
    with pytest.raises(Exception, match="may not act as"):
        impyla_user(server, http_path="cliservice?doAs=root", **over_http)
    for key in ["kyuubi.session.proxy.user", f"set:hiveconf:{PROXY}"]:
        assert current_user(server, "hue", configuration={key: "ana"}) == "ana"
    chained = rest_as(server, "hue").request("POST", "sessions?doAs=ana", json={"configs": {PROXY: "cy"}})
    assert chained.status_code == 403
    for user, other in [("hue", "ben"), ("ben", "ana"), ("root", "ana")]:
        with pytest.raises(exc.OperationalError, match="may not act as"):
            current_user(server, user, configuration={PROXY: other})
        rest = rest_as(server, user)
        assert rest.request("POST", "sessions", json={"configs": {PROXY: other}}).status_code == 403
        assert rest.request("GET", "statements", params={"doAs": other}).status_code == 403


@pytest.mark.parametrize("user", ["ben", "root"])
def test_a_handle_is_of_no_use_to_another_user(server, user):
    with cursor_as(server, "ana") as mine, cursor_as(server, user) as theirs:
        mine.execute("SELECT 7")
        session, operation, client = mine._connection.sessionHandle, mine._operationHandle, theirs._connection.client
        replies = [
            client.ExecuteStatement(ttypes.TExecuteStatementReq(session, "SELECT 1")),
            client.GetSchemas(ttypes.TGetSchemasReq(session)),
            client.CloseSession(ttypes.TCloseSessionReq(session)),
            client.GetOperationStatus(ttypes.TGetOperationStatusReq(operation)),
            client.FetchResults(ttypes.TFetchResultsReq(operation, maxRows=1)),
            client.CancelOperation(ttypes.TCancelOperationReq(operation)),
        ]
        assert [reply.status.sqlState for reply in replies] == ["08003"] * 3 + ["HY010"] * 3
        client.CloseOperation(ttypes.TCloseOperationReq(operation))
        assert mine.fetchall() == [(7,)]


def test_users_see_and_stop_only_their_own_work(server):
    ana, cy, root = (rest_as(server, user) for user in ("ana", "cy", "root"))
    session = ana.open_session()
    running = ana.submit(session, ENDLESS, runAsync=True)
    body = {"json": {"action": "cancel", "statement": "SELECT 1"}}
    routes = {
        session: ["GET sessions/{}", "GET sessions/{}/operations", "POST sessions/{}/operations/statement",
                  "POST sessions/{}/operations/catalogs", "DELETE sessions/{}"],
        running: ["GET statements/{}", "GET statements/{}/log", "GET statements/{}/events", "GET operations/{}/event",
                  "GET operations/{}/log", "GET operations/{}/rowset", "PUT operations/{}"],
    }  # fmt: skip
    for real, requests in routes.items():
        for request in requests:
            answers = {it: cy.request(*request.format(it).split(), **body) for it in (real, str(uuid.uuid4()))}
            [(status, _)] = {(answer.status_code, answer.text.replace(it, "")) for it, answer in answers.items()}
            assert status == 404, request
    for request in ["GET admin/sessions", "GET admin/operations", f"DELETE admin/operations/{running}"]:
        assert cy.request(*request.split()).status_code == 403
    assert cy.statements() == cy.statements(user="ana") == cy.statements(search=running) == cy.get("sessions") == []
    assert cy.get("activity")["total"]["load"] == 0
    assert (cy.get("status")["archives"], len(root.get("status")["archives"])) == ([], 1)
    with cursor_as(server, "cy") as cursor:
        assert {process[1] for process in query(cursor, "SHOW PROCESSLIST")} <= {"cy"}
        with pytest.raises(exc.OperationalError, match="No running statement has the id"):
            cursor.execute(f"KILL QUERY '{running}'")

    assert session in [it["identifier"] for it in root.get("admin/sessions")]
    assert root.request("POST", f"sessions/{session}/operations/statement", **body).status_code == 403
    assert root.request("GET", f"operations/{running}/rowset").status_code == 403
    assert root.get(f"statements/{running}")["state"] == "RUNNING"
    with cursor_as(server, "root") as cursor:
        assert running in [process[0] for process in query(cursor, "SHOW PROCESSLIST")]
        cursor.execute(f"KILL QUERY '{running}'")
    assert ana.get(f"statements/{running}")["state"] == "CANCELED"


def test_the_history_server_has_the_same_logins(server, folder, options):
    ana, mark = rest_as(server, "ana"), str(time.time_ns())
    statement = ana.submit(ana.open_session(), f"SELECT {mark}")
    with servers.history("--archive-dir", folder / "home/archive", *options) as history:
        for user in ["ana", "root"]:
            rest_as(history, user).wait_for_statements(1, search=mark)
        assert rest_as(history, "ben").statements(search=mark) == []
        assert rest_as(history, "ben").request("GET", f"statements/{statement}/log").status_code == 404
        assert str(folder) not in rest_as(history, "ben").request("GET", "status").text
        assert Rest(history).request("GET", "statements").status_code == 401


def test_sql_reaches_no_secret(server, folder):
    with cursor_as(server, "root") as cursor:
        with pytest.raises(exc.OperationalError, match="INSUFFICIENT_PRIVILEGE"):
            cursor.execute(f"SELECT * FROM csv.`{folder}/passwords`")
        with pytest.raises(exc.OperationalError, match="a setting of the server"):
            cursor.execute("SET tailgate.admin.users=ben")
        assert query(cursor, "SET tailgate.proxy.users") == [("tailgate.proxy.users", "<undefined>")]
        assert "hue=ana" not in str(query(cursor, "SET -v"))


def test_a_server_does_not_start_open_by_mistake(tmp_path):
    (tmp_path / "plain").write_text("ana:secret\n")
    methods, file = "hive.server2.authentication", password_file(tmp_path, "ana")
    for arguments, expected in [
        (["--bind", "0.0.0.0"], f"{methods}=NONE"),
        (["--bind", "0.0.0.0", "--set", f"{methods}=NOSASL"], "takes NONE, or any of"),
        (["--set", f"{methods}=LDAP"], "which needs hive.server2.authentication.ldap.url"),
        (["--set", f"{methods}=none", "--password-file", file], "does not name PASSWORD"),
        (["--password-file", tmp_path / "missing"], "cannot read"),
        (["--password-file", tmp_path / "plain"], "line 1 is not a user and an Argon2 hash"),
    ]:
        assert expected in refusal_to_start(tmp_path, *arguments)
    assert f"{methods}=NONE" in tailgate("history", "--archive-dir", tmp_path, "--bind", "0.0.0.0").stderr
