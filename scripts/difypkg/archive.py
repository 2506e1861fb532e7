"""The `.difypkg` format: a zip with a checksum, signed as Dify's plugin daemon verifies it."""

import base64
import io
import json
import os
import time
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

import yaml
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding, rsa

from draftdeck.errors import DraftDeckError

MAX_BYTES = 52_428_800
_VERIFICATION = {".verification.dify.json": b'{"authorized_category":"community"}'}


@dataclass(frozen=True)
class Package:
    """`identifier` is `author/name:version@checksum`, by which a workflow names what it depends on."""

    identifier: str
    data: bytes = field(repr=False)


def signed_package(files: Mapping[str, bytes], key: rsa.RSAPrivateKey) -> Package:
    entries = dict(sorted(files.items())) | _VERIFICATION
    manifest = yaml.safe_load(entries["manifest.yaml"])
    now = int(time.time())
    signed = b"".join(sha256(content).digest() for content in entries.values()) + str(now).encode()
    signature = base64.b64encode(key.sign(signed, padding.PKCS1v15(), hashes.SHA256())).decode()

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
        archive.comment = json.dumps({"signature": signature, "time": now}).encode()

    size = max(buffer.tell(), sum(map(len, entries.values())))
    if size > MAX_BYTES:
        raise DraftDeckError(f"{manifest['name']} would be {size:,} bytes; Dify takes at most {MAX_BYTES:,}.")
    identifier = f"{manifest['author']}/{manifest['name']}:{manifest['version']}@{_checksum(entries)}"
    return Package(identifier, buffer.getvalue())


def _checksum(entries: Mapping[str, bytes]) -> str:
    by_path = sorted((name.encode(), content) for name, content in entries.items())
    return sha256(b"".join(sha256(name).digest() + sha256(content).digest() for name, content in by_path)).hexdigest()


def signing_key(path: Path) -> rsa.RSAPrivateKey:
    """Returns the key in this file, which is made on first use for its owner only."""
    if not path.exists():
        pem = rsa.generate_private_key(public_exponent=65537, key_size=4096).private_bytes(
            serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption()
        )
        path.parent.mkdir(parents=True, exist_ok=True)
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            file.write(pem)
    try:
        key = serialization.load_pem_private_key(path.read_bytes(), password=None)
    except (ValueError, TypeError):
        key = None
    if not isinstance(key, rsa.RSAPrivateKey):
        raise DraftDeckError(f"{path} is not an unencrypted RSA private key. Restore it, or name a new file in --key.")
    return key


def public_pem(key: rsa.RSAPrivateKey) -> bytes:
    """Returns the public key as PKCS#1, the only form that the daemon reads."""
    return key.public_key().public_bytes(serialization.Encoding.PEM, serialization.PublicFormat.PKCS1)
