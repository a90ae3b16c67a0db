"""Users, passwords and certificates for a server under test. A user's password is their name and `-secret`."""

import os
import subprocess
from contextlib import closing, contextmanager

import impala.dbapi
from pyhive import hive

from connections import query
from harness import servers
from harness.rest import Rest
from harness.servers import HOST


def tailgate(*arguments, stdin="", **environment):
    command, environment = [servers.binary(), *arguments], os.environ | environment
    return subprocess.run(command, input=stdin, env=environment, capture_output=True, text=True, check=False)


def password_file(folder, *users):
    for user in users:
        tailgate("passwd", folder / "passwords", user, stdin=f"{user}-secret\n").check_returncode()
    return folder / "passwords"


def settings(values):
    """The arguments for these settings, and for failed logins that are answered at once."""
    values = {"tailgate.authentication.failure.delay": "0", **values}
    return [argument for key, value in values.items() for argument in ("--set", f"{key}={value}")]


def refusal_to_start(home, *arguments):
    done = tailgate("serve", "--port", "0", "--home", home, *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1), done.stderr
    return done.stderr


def rest_as(server, user, password=None):
    return Rest(server, user, f"{user}-secret" if password is None else password)


@contextmanager
def cursor_as(server, user, password=None, configuration=None):
    login = {"auth": "LDAP", "username": user, "password": password or f"{user}-secret"}
    with closing(hive.connect(HOST, server.port, configuration=configuration, **login)) as connection:
        yield connection.cursor()


def current_user(server, user, password=None, configuration=None):
    with cursor_as(server, user, password, configuration) as cursor:
        return query(cursor, "SELECT current_user()")[0][0]


def impyla_user(server, **options):
    connection = impala.dbapi.connect("localhost", server.port, retries=1, **options)
    # Outside the block, because closing an HTTP connection that was refused raises another error.
    cursor = connection.cursor()
    with connection, cursor:
        return query(cursor, "SELECT current_user()")[0][0]
