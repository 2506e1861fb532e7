"""Where decks are kept: `decks/BROWSER/ADDRESS/` in the data folder, for their owner's eyes only."""

import errno
import hashlib
import json
import logging
import os
import re
import secrets
import shutil
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from pydantic import BaseModel

from draftdeck.errors import DraftDeckError
from draftdeck.messages import Notice
from draftdeck.serving.settings import Settings
from draftdeck.workbench.records import FORMAT, KeptDeck, Version

_ADDRESS = re.compile(r"[0-9a-f]{32}")
_HOUR = 3600
_DAY = 24 * _HOUR


class NoSuchDeckError(DraftDeckError):
    def __init__(self) -> None:
        super().__init__(
            Notice("There is no deck at this address. It may have been deleted, or kept for its full time.")
        )


def not_saved(error: OSError) -> str:
    """Names the cause, and no path."""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return Notice("The server's disk is full.")
    return Notice("The server could not save this: {cause}.", cause=error.strerror or type(error).__name__)


@dataclass(frozen=True)
class DeckFolder:
    """Every file takes its name only once it is whole, so reading needs no lock."""

    path: Path

    @property
    def address(self) -> str:
        return self.path.name

    @property
    def changed_at(self) -> float:
        try:
            return self._record.stat().st_mtime
        except FileNotFoundError:
            raise NoSuchDeckError from None

    def read(self) -> KeptDeck:
        try:
            fields = json.loads(self._record.read_bytes())
            if fields["format"] > FORMAT:
                raise DraftDeckError(Notice("This deck was kept by a later DraftDeck. Upgrade to open it."))
            deck = KeptDeck.model_validate(fields)
            if deck.format == 1 and deck.plan and not deck.plan.is_uploaded:
                deck.plan.asked, deck.plan.sources = deck.form.model_copy(), deck.source_digests
            return deck
        except FileNotFoundError:
            raise NoSuchDeckError from None
        except (ValueError, LookupError, TypeError):
            raise DraftDeckError(
                Notice("This deck's record is damaged. Restore the data folder from a backup.")
            ) from None

    @contextmanager
    def changing(self) -> Iterator[KeptDeck]:
        """Yields the record to one caller at a time, and saves what the block changed unless it raises."""
        with self.lock("deck"):
            deck = self.read()
            before = deck.model_copy(deep=True)
            yield deck
            if deck != before:
                self.write(deck)

    def write(self, deck: KeptDeck) -> None:
        _write(self._record, _json(deck.model_copy(update={"format": FORMAT})))

    def lock(self, name: str) -> FileLock:
        """A second dashboard may be running on the same data folder."""
        if not self._record.exists():
            raise NoSuchDeckError
        return FileLock(self.path / f"{name}.lock", mode=0o600)

    def put(self, data: bytes) -> str:
        digest = hashlib.sha256(data).hexdigest()
        _write(self.path / "files" / digest, data)
        return digest

    def get(self, digest: str) -> bytes:
        return (self.path / "files" / digest).read_bytes()

    def remove_unused_files(self, deck: KeptDeck) -> None:
        """Versions keep their design and their pictures, so that each can be had back, but not their sources."""
        versions = self.versions(deck)
        files = [*deck.sources, *deck.earlier_sources, *filter(None, [deck.checked]), *deck.design.files]
        files += [file for version in versions for file in version.design.files]
        used = {digest for file in files for digest in (file.digest, file.transcript)}
        used |= {digest for version in versions for digest in version.pictures.values()}
        if deck.sums:
            used.add(deck.sums.digest)
        for path in (self.path / "files").glob("*"):
            if path.name not in used:
                path.unlink()

    def version(self, number: int) -> Version:
        try:
            return Version.model_validate_json((self._version_folder(number) / "version.json").read_bytes())
        except FileNotFoundError:
            raise DraftDeckError(Notice("This deck has no version {number}.", number=number)) from None

    def versions(self, deck: KeptDeck) -> list[Version]:
        return [self.version(number) for number in range(1, deck.latest + 1)]

    def add_version(self, deck: KeptDeck, version: Version, pptx: bytes) -> None:
        """Numbers it, and makes it the deck's latest."""
        version.number = deck.latest + 1
        _write(self.pptx(version.number), pptx)
        self.write_version(version)
        deck.latest, deck.title = version.number, version.title

    def write_version(self, version: Version) -> None:
        _write(self._version_folder(version.number) / "version.json", _json(version))

    def pptx(self, version: int) -> Path:
        return self._version_folder(version) / "deck.pptx"

    def previews(self, version: int) -> Path:
        """The folder of the slides' pictures, which exists once they are all drawn."""
        return self._version_folder(version) / "previews"

    def delete(self) -> None:
        with self.lock("deck"):
            self._record.unlink(missing_ok=True)
        shutil.rmtree(self.path, ignore_errors=True)

    @property
    def _record(self) -> Path:
        return self.path / "deck.json"

    def _version_folder(self, number: int) -> Path:
        return self.path / "versions" / str(number)


class DeckStore:
    """`browser` is a secret that one browser holds. An address is all that it takes to open a deck."""

    def __init__(self) -> None:
        settings = Settings()
        self.retention_days = settings.deck_retention_days
        self._folder = settings.home.resolve() / "decks"

    def create(self, browser: str, deck: KeptDeck) -> DeckFolder:
        self._folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        for path in (self._folder, self._folder_of(browser)):
            path.mkdir(mode=0o700, exist_ok=True)
        folder = DeckFolder(self._folder_of(browser) / secrets.token_hex(16))
        for path in (folder.path, folder.path / "versions"):
            path.mkdir(mode=0o700)
        folder.write(deck)
        return folder

    def find(self, address: str) -> DeckFolder:
        if _ADDRESS.fullmatch(address):
            for folder in self._unexpired(self._folder.glob(f"*/{address}")):
                return folder
        raise NoSuchDeckError

    def decks(self, browser: str | None) -> Iterator[tuple[DeckFolder, KeptDeck]]:
        """Those of one browser, or with None of all."""
        paths = self._folder.glob("*/*") if browser is None else self._folder_of(browser).glob("*")
        for folder in self._unexpired(paths):
            with suppress(DraftDeckError):
                yield folder, folder.read()

    def expires_at(self, folder: DeckFolder) -> float:
        return folder.changed_at + self.retention_days * _DAY

    def delete_expired(self) -> None:
        for folder in map(DeckFolder, self._folder.glob("*/*")):
            try:
                if self.expires_at(folder) <= time.time():
                    folder.delete()
            except NoSuchDeckError:
                # A deletion was cut short. A folder that is younger may be a deck that is being created.
                with suppress(FileNotFoundError):
                    if folder.path.stat().st_mtime < time.time() - _HOUR:
                        shutil.rmtree(folder.path, ignore_errors=True)

    def keep_deleting_expired(self) -> None:
        """Now and every hour, in a thread that ends with the process."""

        def sweep() -> None:
            while True:
                try:
                    self.delete_expired()
                except OSError as error:
                    logging.getLogger(__name__).warning("Expired decks could not be deleted: %s", error.strerror)
                time.sleep(min(_HOUR, max(1, self.retention_days * _DAY / 10)))

        threading.Thread(target=sweep, name="deck-retention", daemon=True).start()

    def _unexpired(self, paths: Iterator[Path]) -> Iterator[DeckFolder]:
        for folder in map(DeckFolder, paths):
            with suppress(NoSuchDeckError):
                if self.expires_at(folder) > time.time():
                    yield folder

    def _folder_of(self, browser: str) -> Path:
        return self._folder / hashlib.sha256(browser.encode()).hexdigest()[:32]


def _json(record: BaseModel) -> bytes:
    return json.dumps(record.model_dump(), ensure_ascii=False, indent=1).encode(errors="replace")


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(mode=0o700, exist_ok=True)
    descriptor, unfinished = tempfile.mkstemp(dir=path.parent, prefix=".unfinished-")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        Path(unfinished).replace(path)
    finally:
        Path(unfinished).unlink(missing_ok=True)
