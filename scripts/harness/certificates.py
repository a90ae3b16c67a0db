"""Certificates for a server on loopback, and the trust store by which Java accepts one."""

import subprocess
from pathlib import Path


def openssl(*arguments: str | Path, stdin: bytes = b"") -> bytes:
    return subprocess.run(["openssl", *arguments], input=stdin, capture_output=True, check=True).stdout


def certificate(folder: Path, name: str = "localhost") -> tuple[Path, Path]:
    """A self-signed certificate and its key, as the usual recipe makes them."""
    files = folder / f"{name}.pem", folder / f"{name}.key"
    names = "-subj", f"/CN={name}", "-addext", f"subjectAltName=DNS:{name}"
    openssl("req", "-x509", "-newkey", "rsa:2048", "-nodes", *names, "-out", files[0], "-keyout", files[1])
    return files


def jdbc_trust(pem: Path) -> str:
    """The part of a JDBC URL that trusts the certificate."""
    path = pem.with_suffix(".jks")
    store: list[str | Path] = ["-keystore", path, "-storepass", "changeit", "-storetype", "JKS"]
    subprocess.run(["keytool", "-importcert", "-noprompt", "-file", pem, *store], capture_output=True, check=True)
    return f";sslTrustStore={path};trustStorePassword=changeit"
