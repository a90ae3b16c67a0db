"""TLS on every port."""

import pytest
import requests
from thrift.transport.TTransport import TTransportException

import beeline
from connections import jdbc_url
from harness import servers
from harness.certificates import certificate, jdbc_trust
from harness.waiting import wait_for
from logins import current_user, impyla_user, password_file, refusal_to_start, rest_as, settings, tailgate

ONLY_TLS = "This port takes only TLS"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("tls")


@pytest.fixture(scope="module")
def options(folder):
    pem, key = certificate(folder)
    users = "--password-file", password_file(folder, "ana"), *settings({"tailgate.admin.users": "ana"})
    return ["--tls-cert", pem, "--tls-key", key, *users]


@pytest.fixture(scope="module")
def server(folder, options):
    with servers.tailgate("--data", folder, *options) as server:
        yield server


@pytest.fixture(scope="module")
def trust_store(folder, options):
    return jdbc_trust(folder / "localhost.pem")


def sql(server, *arguments, statement="SELECT current_user() AS me", url="localhost:{}", **environment):
    arguments = "--url", url.format(server.port), "-u", "ana", "--format", "csv", "-e", statement, *arguments
    return tailgate("sql", *arguments, TAILGATE_PASSWORD="ana-secret", **environment)


def test_jdbc(server, trust_store, transport):
    url = f"{jdbc_url(server, transport).replace(servers.HOST, 'localhost')};ssl=true{trust_store}"
    assert beeline.tables(url, ["SELECT current_user() AS me"], "-p", "ana-secret") == [[["me"], ["ana"]]]


@pytest.mark.parametrize("http", [False, True])
def test_impyla(server, folder, http):
    login = {"auth_mechanism": "LDAP", "user": "ana", "password": "ana-secret", "use_http_transport": http}
    assert impyla_user(server, use_ssl=True, ca_cert=str(folder / "localhost.pem"), **login) == "ana"


def test_tailgate_sql_checks_the_certificate(server, folder, tmp_path):
    pem = folder / "localhost.pem"
    assert sql(server, url="jdbc:hive2://localhost:{}/;ssl=true", SSL_CERT_FILE=str(pem)).stdout == "me\nana\n"
    many = sql(server, "--tls-ca", pem, statement="SELECT id, repeat('x', 200) FROM range(50000)")
    assert many.stdout.count("\n") == 50001
    assert "UnknownIssuer" in sql(server, "--tls-ca", certificate(tmp_path)[0]).stderr
    assert "not valid for name" in sql(server, "--tls-ca", pem, url="127.0.0.1:{}").stderr
    key = sql(server, "--tls-ca", pem, statement=f"SELECT * FROM csv.`{folder}/localhost.key`")
    assert "INSUFFICIENT_PRIVILEGE" in key.stderr


def test_the_monitors_are_https_alone(server, folder, options):
    with servers.history("--archive-dir", folder, *options) as history:
        for it in [server, history]:
            rest = rest_as(it, "ana")
            rest.http.verify = folder / "localhost.pem"
            assert rest.url.startswith("https://localhost:")
            assert rest.get("status")["user"] == "ana"
            rest.url = rest.url.replace("https", "http")
            with pytest.raises(requests.HTTPError, match=f"400 {ONLY_TLS}"):
                rest.get("/health")


def test_a_plain_client_is_told_why_it_is_refused(server):
    assert ONLY_TLS in sql(server).stderr
    with pytest.raises(TTransportException, match=ONLY_TLS):
        current_user(server, "ana")
    wait_for(lambda: ONLY_TLS in server.own_log(), server.own_log)


def test_a_key_must_fit_its_certificate(tmp_path):
    (pem, key), (_, other) = certificate(tmp_path), certificate(tmp_path, "other")
    assert "needs both" in refusal_to_start(tmp_path, "--tls-cert", pem)
    assert "cannot use the key" in refusal_to_start(tmp_path, "--tls-cert", pem, "--tls-key", other)
    assert "holds no PEM certificate" in refusal_to_start(tmp_path, "--tls-cert", key, "--tls-key", key)
