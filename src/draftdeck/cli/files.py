"""Reads the user's files, and writes results so that nothing is half written and nothing earlier is lost."""

import errno
import os
import secrets
import shutil
import tempfile
import time
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path

from draftdeck.cli.console import say, stderr
from draftdeck.errors import DraftDeckError
from draftdeck.limits import MAX_FILE_BYTES, check_size
from draftdeck.messages import Notice

_MARKDOWN_MARK = ".deck"
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_SECONDS_BETWEEN_TRIES = 1


def read_file(path: Path) -> bytes:
    if not path.exists():
        raise DraftDeckError(f"{path} does not exist.")
    if path.is_dir():
        raise DraftDeckError(f"{path} is a folder. Name the files in it.")
    check_size(path.stat().st_size, str(path))
    with path.open("rb") as file:
        # A pipe has no size to check beforehand.
        data = file.read(MAX_FILE_BYTES + 1)
    check_size(len(data), str(path))
    return data


def check_output(output: Path, inputs: Sequence[Path], suffix: str = ".pptx") -> None:
    """Refuses, before any time is spent, a deck that could not be saved or would replace an input."""
    if output.suffix.lower() != suffix or output.is_dir():
        raise DraftDeckError(f"The output must be a file whose name ends in {suffix}, not {output}.")
    if _is_among(output, inputs):
        raise DraftDeckError(f"{output} is one of the inputs. Choose another name with -o.")
    folder = next(folder for folder in output.absolute().parents if folder.exists())
    try:
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise DraftDeckError(f"Cannot write to {folder}: {error.strerror}.") from None


def markdown_beside(output: Path, inputs: Sequence[Path]) -> Path:
    """Returns `OUT.md`, or `OUT.deck.md` where that is a source."""
    path = output.with_suffix(".md")
    while _is_among(path, inputs):
        path = path.with_suffix(f"{_MARKDOWN_MARK}.md")
    return path


def deck_beside(markdown: Path) -> Path:
    """Returns the deck that a Markdown file belongs to."""
    return markdown.with_name(f"{markdown.stem.removesuffix(_MARKDOWN_MARK)}.pptx")


def save(files: Mapping[Path, bytes], *, keep_earlier: bool) -> None:
    """Writes all files in full before any takes its name. Earlier versions are copied to `NAME.bakN.EXT` first.

    On a full disk it waits for room if someone is at the terminal to make it, since a deck may have taken minutes.
    """
    name = list(files)[-1]
    for tries in count():
        try:
            _save(files, keep_earlier)
            return
        except OSError as error:
            if error.errno not in _NO_ROOM:
                raise
        if not stderr.is_terminal:
            raise DraftDeckError(
                Notice("The disk is full, so {file} was not saved. Make room and try again.", file=name)
            )
        if not tries:
            say(f"The disk is full. Make room and {name} will be saved, or press Ctrl-C to give it up.")
        time.sleep(_SECONDS_BETWEEN_TRIES)


def _save(files: Mapping[Path, bytes], keep_earlier: bool) -> None:
    changed = {path: data for path, data in files.items() if not path.is_file() or path.read_bytes() != data}
    staged = {path: path.resolve().with_name(f".draftdeck-{secrets.token_hex(4)}.tmp") for path in changed}
    try:
        for path, staged_file in staged.items():
            staged_file.parent.mkdir(parents=True, exist_ok=True)
            with staged_file.open("xb") as file:
                file.write(changed[path])
                file.flush()
                os.fsync(file.fileno())
            if path.exists():
                shutil.copymode(path, staged_file)
        if keep_earlier:
            _back_up([path for path in changed if path.exists()])
        for path, staged_file in staged.items():
            _put_in_place(staged_file, path)
    finally:
        for staged_file in staged.values():
            staged_file.unlink(missing_ok=True)


def _put_in_place(staged_file: Path, path: Path) -> None:
    try:
        staged_file.replace(path.resolve())
    except PermissionError:
        # Windows locks a deck that is open in PowerPoint, and the new one may have taken minutes.
        other = next(name for number in count(1) if not (name := _marked(path, f"new{number}")).exists())
        staged_file.replace(other)
        say(f"{path} is in use, so the new version is {other}.")


def _back_up(paths: Sequence[Path]) -> None:
    mark = next(f"bak{n}" for n in count(1) if not any(_marked(path, f"bak{n}").exists() for path in paths))
    try:
        for path in paths:
            shutil.copy2(path, _marked(path, mark))
    except OSError:
        # Half a copy would pass for a backup.
        for path in paths:
            _marked(path, mark).unlink(missing_ok=True)
        raise
    for path in paths:
        say(f"Kept the earlier {path.name} as {_marked(path, mark).name}.")


def _marked(path: Path, mark: str) -> Path:
    return path.with_suffix(f".{mark}{path.suffix}")


def _is_among(path: Path, others: Sequence[Path]) -> bool:
    return path.exists() and any(other.exists() and path.samefile(other) for other in others)
