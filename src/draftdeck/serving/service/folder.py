"""What the processes of one data folder share: keys, the engine's lock, and where `serve` listens."""

import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from draftdeck.errors import DraftDeckError
from draftdeck.messages import Notice
from draftdeck.serving.settings import Settings


class Address(BaseModel):
    """A gateway's base URL, and its control API with the key that only this machine's user can read."""

    url: str
    key: str
    control_url: str
    control_key: str
    pid: int


def data_folder() -> Path:
    folder = Settings().home
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def new_key() -> str:
    return f"dd-{secrets.token_urlsafe(32)}"


def key_file(name: str) -> Path:
    return data_folder() / f"{name}.key"


def stored_key(name: str) -> str:
    """The key in `NAME.key` in the data folder, made on first use. Only its owner can read the file."""
    path = key_file(name)
    if not path.exists():
        # A link fails where the file exists, so two processes end up with the same key.
        with _private_file(f"{new_key()}\n") as unfinished, suppress(FileExistsError):
            path.hardlink_to(unfinished)
    if path.stat().st_mode & 0o077:
        path.chmod(0o600)
    key = path.read_bytes().decode(errors="replace").strip()
    if not (key and key.isascii() and key.isprintable()):
        raise DraftDeckError(Notice("{path} holds no usable key. Delete the file, and a new key is made.", path=path))
    return key


class EngineLock:
    """Held by the one process that may run an engine. The system frees it when that process dies."""

    def __init__(self) -> None:
        self._lock = FileLock(data_folder() / "engine.lock", thread_local=False)
        self._address_file = data_folder() / "serve.json"

    def acquire(self, wait_seconds: float) -> bool:
        try:
            self._lock.acquire(timeout=wait_seconds)
        except Timeout:
            return False
        self._address_file.unlink(missing_ok=True)
        return True

    def release(self) -> None:
        self._address_file.unlink(missing_ok=True)
        self._lock.release()

    def publish(self, address: Address) -> None:
        """Lets other commands find this `serve`."""
        with _private_file(address.model_dump_json()) as unfinished:
            unfinished.replace(self._address_file)

    def published(self) -> Address | None:
        """The address of a `serve` that is alive."""
        if not self._address_file.exists():
            return None
        if self.acquire(0):
            self.release()
            return None
        try:
            return Address.model_validate_json(self._address_file.read_bytes())
        except (FileNotFoundError, ValidationError):
            return None


@contextmanager
def _private_file(content: str) -> Iterator[Path]:
    descriptor, name = tempfile.mkstemp(dir=data_folder(), prefix=".unfinished-")
    try:
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            file.write(content)
        yield Path(name)
    finally:
        Path(name).unlink(missing_ok=True)
