"""Bearer tokens, signed here with OpenSSL."""

import base64
import hmac
import json
import time

import pytest

import beeline
from connections import jdbc_url
from harness import servers
from harness.certificates import openssl
from harness.rest import Rest
from logins import current_user, impyla_user, refusal_to_start, settings, tailgate

JWT = "tailgate.authentication.jwt"


def encoded(data):
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()


def token(key, algorithm="RS256", kid=None, **changes):
    claims = {"sub": "tia", "iss": "issuer", "aud": "tailgate", "exp": int(time.time()) + 3600, **changes}
    parts = ({name: it for name, it in part.items() if it} for part in ({"alg": algorithm, "kid": kid}, claims))
    message = ".".join(encoded(json.dumps(part).encode()) for part in parts)
    if algorithm == "HS256":
        return f"{message}.{encoded(hmac.digest(key.read_bytes(), message.encode(), 'sha256'))}"
    if algorithm == "none":
        return f"{message}."
    return f"{message}.{encoded(openssl('dgst', f'-sha{algorithm[2:]}', '-sign', key, stdin=message.encode()))}"


def options(key_file, algorithms="RS256"):
    values = {"key.file": key_file, "issuer": "issuer", "audience": "tailgate", "algorithms": algorithms}
    return settings({"tailgate.admin.groups": "ops"} | {f"{JWT}.{key}": value for key, value in values.items()})


def status(server, bearer):
    return Rest(server).request("GET", "status", headers={"Authorization": f"Bearer {bearer}"})


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    keys = tmp_path_factory.mktemp("keys")
    for name in ["private", "other"]:
        openssl("genrsa", "-out", keys / name, "2048")
    openssl("rsa", "-in", keys / "private", "-pubout", "-out", keys / "public")
    return keys


@pytest.fixture(scope="module")
def server(keys):
    with servers.tailgate(*options(keys / "public")) as server:
        yield server


def test_every_client_can_present_a_token(server, keys):
    good, me = token(keys / "private"), "SELECT current_user() AS me"
    url = f"{jdbc_url(server, 'http')};http.header.Authorization=Bearer%20{good}"
    assert beeline.tables(url, [me]) == [[["me"], ["tia"]]]
    assert impyla_user(server, auth_mechanism="JWT", jwt=good, use_http_transport=True) == "tia"
    assert current_user(server, "tia", good) == "tia"
    assert (
        tailgate("sql", "--url", server.address, "-e", me, "--format", "csv", TAILGATE_TOKEN=good).stdout == "me\ntia\n"
    )
    with pytest.raises(Exception, match="another user's"):
        current_user(server, "root", good)


def test_a_claim_gives_the_groups(server, keys):
    tokens = (token(keys / "private", groups=groups) for groups in (None, ["a"], ["a", "ops"], "ops"))
    assert [status(server, it).json()["isAdmin"] for it in tokens] == [False, False, True, True]


def test_any_fault_in_a_token_refuses_it(server, keys):
    key, now = keys / "private", int(time.time())
    for bad, expected in [
        (token(key, exp=now - 2), "has expired"),
        (token(key, nbf=now + 600), "not valid yet"),
        (token(key, iss="other"), "another issuer"),
        (token(key, aud="other"), "another audience"),
        *((token(key, **{claim: None}), f"has no {claim}") for claim in ("exp", "iss", "aud", "sub")),
        (token(keys / "other"), "signature is wrong"),
        (token(key, "RS512"), "algorithm"),
        (token(keys / "public", "HS256"), "algorithm"),
        (token(key, "none"), "The token"),
        ("a.b", "malformed"),
    ]:
        response = status(server, bad)
        assert (response.status_code, expected in response.text) == (401, True), response.text


def test_a_key_set_is_rotated_without_a_restart(keys, tmp_path):
    def publish(*names):
        moduli = {name: openssl("rsa", "-in", keys / name, "-noout", "-modulus").decode()[8:] for name in names}
        listed = [
            {"kty": "RSA", "kid": name, "e": "AQAB", "n": encoded(bytes.fromhex(n))} for name, n in moduli.items()
        ]
        (tmp_path / "jwks.json").write_text(json.dumps({"keys": listed}))

    def statuses():
        return [status(server, token(keys / name, kid=name)).status_code for name in ("private", "other")]

    publish("private", "other")
    with servers.tailgate(*options(tmp_path / "jwks.json")) as server:
        assert statuses() == [200, 200]
        publish("other")
        assert statuses() == [401, 200]


def test_a_shared_secret_must_be_one(keys, tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("short")
    assert "at least 32 bytes" in refusal_to_start(tmp_path, *options(secret, "HS256"))
    assert "holds no key" in refusal_to_start(tmp_path, *options(keys / "public", "HS256"))
    assert "one kind of key" in refusal_to_start(tmp_path, *options(keys / "public", "RS256,HS256"))
    secret.write_text("long enough " * 3)
    with servers.tailgate(*options(secret, "HS256")) as server:
        assert status(server, token(secret, "HS256")).json()["user"] == "tia"
