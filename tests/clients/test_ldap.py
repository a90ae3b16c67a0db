"""Logins against OpenLDAP's slapd."""

import socket
import subprocess
from types import SimpleNamespace

import pytest

from connections import query
from harness import servers
from harness.certificates import certificate
from harness.programs import started
from harness.servers import HOST
from logins import current_user, cursor_as, password_file, rest_as, settings

BASE = "dc=example,dc=org"
PEOPLE = f"ou=people,{BASE}"
CONFIGURATION = """
include /etc/ldap/schema/core.schema
include /etc/ldap/schema/cosine.schema
include /etc/ldap/schema/inetorgperson.schema
modulepath /usr/lib/ldap
moduleload back_mdb
allow bind_anon_dn
TLSCertificateFile {certificate}
TLSCertificateKeyFile {key}
database mdb
suffix {base}
directory {folder}
access to attrs=userPassword by * auth
access to * by * read
"""
USERS = {"ana": "ana", "ben": "ben", "finder": "finder", "a,b (c)*": r"a\,b (c)*"}
ENTRIES = [
    f"dn: {BASE}\nobjectClass: domain\ndc: example",
    f"dn: {PEOPLE}\nobjectClass: organizationalUnit\nou: people",
    f"dn: cn=ops,{BASE}\nobjectClass: groupOfNames\ncn: ops\nmember: uid=ana,{PEOPLE}",
    *(
        f"dn: uid={rdn},{PEOPLE}\nobjectClass: inetOrgPerson\nuid: {name}\ncn: x\nsn: x\nuserPassword: {name}-secret"
        for name, rdn in USERS.items()
    ),
]
BY_PATTERN = {"userDNPattern": f"uid=%s,ou=nobody,{BASE}:uid=%s,{PEOPLE}"}
BY_SEARCH = {"binddn": f"uid=finder,{PEOPLE}", "bindpw": "finder-secret"}


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ldap")
    pem, key = certificate(folder)
    file = folder / "slapd.conf"
    file.write_text(CONFIGURATION.format(certificate=pem, key=key, base=BASE, folder=folder))
    subprocess.run(["/usr/sbin/slapadd", "-f", file], input="\n\n".join(ENTRIES), text=True, check=True)
    with socket.create_server((HOST, 0)) as one, socket.create_server((HOST, 0)) as other:
        plain, tls = one.getsockname()[1], other.getsockname()[1]
    urls = f"ldap://{HOST}:{plain} ldaps://{HOST}:{tls}"
    with started("/usr/sbin/slapd", "-f", file, "-h", urls, "-d", "none") as slapd:
        slapd.expect("slapd starting")
        yield SimpleNamespace(url=f"ldap://localhost:{plain}", tls_url=f"ldaps://localhost:{tls}", certificate=pem)


def gateway(url, ldap, others=None):
    ldap = {f"hive.server2.authentication.ldap.{key}": it for key, it in {"url": url, "baseDN": BASE, **ldap}.items()}
    return servers.tailgate(*settings({"tailgate.admin.groups": "ops", **ldap, **(others or {})}))


def status_code(server, user, password=None):
    return rest_as(server, user, password).request("GET", "ping").status_code


@pytest.mark.parametrize("way", [BY_PATTERN, BY_SEARCH], ids=["pattern", "search"])
def test_users_and_groups_come_from_the_directory(directory, way):
    with gateway(
        directory.url, way, {"hive.server2.authentication": "LDAP", "tailgate.proxy.users": "ben=*"}
    ) as server:
        assert current_user(server, "ANA", "ana-secret") == "ana"
        assert current_user(server, "a,b (c)*") == "a,b (c)*"
        assert [rest_as(server, user).get("status")["isAdmin"] for user in ("ana", "ben")] == [True, False]
        assert rest_as(server, "ben").get("status", doAs="ana")["isAdmin"]
        for user in ["an*", "ana)(uid=ana", "ana ", f"ana,{PEOPLE}", "nobody"]:
            assert status_code(server, user, "ana-secret") == 401, user
        assert [status_code(server, "ana", password) for password in ("", "ben-secret")] == [401, 401]
        with cursor_as(server, "ana") as cursor:
            shown = [query(cursor, sql) for sql in ("SET -v", "SET", "SET hive.server2.authentication.ldap.bindpw")]
            assert "finder-secret" not in str(shown)


@pytest.mark.parametrize("allowed", [{"groupFilter": "ops"}, {"userFilter": "ana,cy"}])
def test_a_filter_keeps_the_rest_of_the_directory_out(directory, allowed):
    with gateway(directory.url, BY_SEARCH | allowed) as server:
        assert [status_code(server, user) for user in ("ana", "ben")] == [200, 401]


def test_the_directory_is_reached_over_tls_that_is_checked(directory, tmp_path):
    ca, start = "tailgate.authentication.ldap.ca.file", {"tailgate.authentication.ldap.starttls": "true"}
    for url, others, expected in [
        (directory.tls_url, {ca: directory.certificate}, 200),
        (directory.url, {ca: directory.certificate, **start}, 200),
        (directory.tls_url, {ca: certificate(tmp_path)[0]}, 503),
    ]:
        with gateway(url, BY_SEARCH, others) as server:
            assert status_code(server, "ana") == expected


def test_the_next_address_is_tried_and_the_password_file_comes_first(directory, tmp_path):
    file = {"tailgate.authentication.password.file": password_file(tmp_path, "ben", "local")}
    with socket.socket() as closed:
        closed.bind((HOST, 0))
        down = f"ldap://{HOST}:{closed.getsockname()[1]}"
        with gateway(f"{down} {directory.url}", BY_SEARCH, file) as server:
            assert [status_code(server, user) for user in ("ana", "local")] == [200, 200]
            assert status_code(server, "BEN", "ben-secret") == 401
        with gateway(down, BY_SEARCH, file) as server:
            assert [status_code(server, user) for user in ("ana", "local")] == [503, 200]
            assert "cannot reach the directory" in server.own_log()


def test_a_server_that_hangs_is_passed_over_and_a_proxy_user_gets_the_directorys_spelling(directory):
    with socket.create_server((HOST, 0)) as silent:
        urls = f"ldap://{HOST}:{silent.getsockname()[1]} {directory.url}"
        with gateway(urls, BY_SEARCH, {"tailgate.proxy.users": "ben=*"}) as server:
            assert current_user(server, "ben", configuration={"hive.server2.proxy.user": "ANA"}) == "ana"
