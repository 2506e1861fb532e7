"""Recent calls with their text, kept in files that only the owner of the data folder can read."""

import hashlib
import json
import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from draftdeck.errors import DraftDeckError
from draftdeck.messages import Notice
from draftdeck.serving.jobs.database import StoreError
from draftdeck.serving.settings import Settings

_DAY_SECONDS = 86400
# Making some room at once spares a sweep after every call.
_SHARE_AFTER_SWEEP = 0.9


class KeptCall(BaseModel):
    """One answered call. Times are seconds since the epoch. Keys that a later release adds are ignored."""

    model_config = ConfigDict(frozen=True)

    version: Literal[1] = 1
    id: str
    job: str
    purpose: str | None = None
    language: str | None = None
    started_at: float
    ended_at: float
    gateway_queue_seconds: float = 0
    request: dict[Any, Any]
    """The body as the client sent it."""
    shares_prompt: bool = False
    """It came with `X-DraftDeck-Share-Prompt`."""
    reply: dict[str, Any]
    """The assistant's message, put together if it was streamed."""
    finish_reason: str | None = None
    completion_tokens: int | None = None


class KeptCalls:
    """A folder for each job, and in it a file for each call, named after the time at which it expires."""

    def __init__(self, settings: Settings | None = None) -> None:
        self._settings = settings or Settings()
        self.folder = self._settings.home / "kept-calls"

    def of(self, job: str) -> list[KeptCall]:
        """The job's calls in the order in which they began; none if none are kept."""
        calls = filter(None, map(self._read, self._job_folder(job).glob("*.json")))
        return sorted(calls, key=lambda call: call.started_at)

    def jobs(self) -> list[str]:
        """The jobs that have kept calls, the latest first."""
        latest = (max(folder.glob("*.json"), default=None) for folder in self.folder.glob("*"))
        calls = [call for path in latest if path and (call := self._read(path))]
        return [call.job for call in sorted(calls, key=lambda call: call.ended_at, reverse=True)]

    def add(self, call: KeptCall, days: float) -> int:
        """Returns the bytes written."""
        folder = self._job_folder(call.job)
        for private in (self.folder.parent, self.folder, folder):
            private.mkdir(mode=0o700, parents=True, exist_ok=True)
        content = json_line(call.model_dump())
        expires_at = int(call.ended_at + days * _DAY_SECONDS)
        # Named like the others, so that what a crash leaves behind expires too.
        with NamedTemporaryFile(dir=folder, prefix=f"{expires_at}-", suffix=".part", delete_on_close=False) as file:
            file.write(content)
            file.close()
            Path(file.name).rename(folder / f"{expires_at}-{call.id}.json")
        return len(content)

    def delete(self, jobs: Iterable[str]) -> None:
        for job in jobs if self.folder.is_dir() else ():
            try:
                shutil.rmtree(self._job_folder(job))
            except FileNotFoundError:
                continue
            except OSError as error:
                raise StoreError(
                    Notice("Cannot delete the kept calls in {path}: {error}.", path=self.folder, error=error.strerror)
                ) from None

    def sweep(self) -> int:
        """Deletes the calls that have expired, and the oldest beyond the size limit. Returns the bytes left."""
        files = []
        for path in self.folder.glob("*/*"):
            with suppress(FileNotFoundError):
                if self._has_expired(path):
                    path.unlink()
                else:
                    status = path.stat()
                    files.append((status.st_mtime, status.st_size, path))
        total = sum(size for _, size, _ in files)
        # A command that keeps no calls does not know the limit under which `serve` does.
        is_too_large = self._settings.keep_calls_days and total > self.max_bytes
        for _, size, path in sorted(files) if is_too_large else ():
            if total > self.max_bytes * _SHARE_AFTER_SWEEP:
                path.unlink(missing_ok=True)
                total -= size
        for folder in self.folder.glob("*"):
            with suppress(OSError):
                folder.rmdir()
        return total

    @property
    def max_bytes(self) -> float:
        return self._settings.keep_calls_mib * 2**20

    def _job_folder(self, job: str) -> Path:
        # Any text can be a job's key.
        return self.folder / hashlib.sha256(job.encode(errors="replace")).hexdigest()[:32]

    def _has_expired(self, path: Path) -> bool:
        """By the retention under which it was kept, or by today's if that is shorter."""
        expires_at, days = path.name.partition("-")[0], self._settings.keep_calls_days
        if days and path.stat().st_mtime + days * _DAY_SECONDS < time.time():
            return True
        return expires_at.isdecimal() and int(expires_at) < time.time()

    def _read(self, path: Path) -> KeptCall | None:
        try:
            return None if self._has_expired(path) else KeptCall.model_validate(json.loads(path.read_bytes()))
        except FileNotFoundError:
            return None
        except (OSError, ValueError) as error:
            if isinstance(error, ValidationError) and error.errors()[0]["loc"] == ("version",):
                raise DraftDeckError(
                    Notice("{path} was written by a newer release of DraftDeck. Upgrade DraftDeck.", path=path)
                ) from None
            raise DraftDeckError(Notice("Cannot read the kept call {path}. Delete the file.", path=path)) from None


def json_line(value: object) -> bytes:
    """UTF-8 in which Japanese stays readable, and half of a surrogate pair is an escape."""
    return f"{json.dumps(value, ensure_ascii=False)}\n".encode(errors="backslashreplace")
