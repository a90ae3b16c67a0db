"""How each client connects over each transport."""

from contextlib import closing, contextmanager

import impala.dbapi
from pyhive import hive

from harness.servers import HOST

JDBC_OPTIONS = {"sasl": "", "nosasl": ";auth=noSasl", "http": ";transportMode=http;httpPath=cliservice"}
PYHIVE_OPTIONS = {"sasl": {}, "nosasl": {"auth": "NOSASL"}, "http": {"scheme": "http"}}
IMPYLA_OPTIONS = {
    "sasl": {"auth_mechanism": "PLAIN", "user": "ana"},
    "nosasl": {},
    "http": {"auth_mechanism": "PLAIN", "use_http_transport": True, "user": "ana", "password": "unchecked"},
}
TRANSPORTS = list(JDBC_OPTIONS)


def jdbc_url(server, transport="sasl"):
    return server.jdbc_url + JDBC_OPTIONS[transport]


@contextmanager
def pyhive_cursor(server, transport="sasl", configuration=None):
    options = PYHIVE_OPTIONS[transport]
    connection = hive.connect(HOST, server.port, username="ana", configuration=configuration, **options)
    with closing(connection), connection.cursor() as cursor:
        yield cursor


@contextmanager
def impyla_cursor(server, transport="sasl", configuration=None):
    connection = impala.dbapi.connect(HOST, server.port, "default", **IMPYLA_OPTIONS[transport])
    with connection, connection.cursor("ana", configuration) as cursor:
        yield cursor


def query(cursor, sql, parameters=None):
    cursor.execute(sql, parameters)
    return cursor.fetchall()


def running_ids(server, sql):
    """The ids under which another session sees `sql` at work."""
    with pyhive_cursor(server) as cursor:
        return [process[0] for process in query(cursor, "SHOW PROCESSLIST") if process[-1] == sql]


def kill(server, statement_id):
    with pyhive_cursor(server) as cursor:
        cursor.execute("KILL QUERY %s", (statement_id,))
