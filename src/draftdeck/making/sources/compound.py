"""The container of .xls and .msg files, which holds named streams in folders."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

import olefile

from draftdeck import limits
from draftdeck.errors import DraftDeckError
from draftdeck.making.sources.collector import Collector
from draftdeck.messages import Notice

_MOST_READINGS = 4


class _MeteredFile(io.BytesIO):
    """A damaged file's chains of sectors may run in circles, and the library follows them."""

    def __init__(self, data: bytes, collector: Collector) -> None:
        super().__init__(data)
        self._collector = collector
        self._bytes_left = _MOST_READINGS * len(data) + limits.MEGABYTE

    def read(self, size: int | None = -1, /) -> bytes:
        self._collector.pause()
        data = super().read(size)
        self._bytes_left -= max(len(data), 512)
        if self._bytes_left < 0:
            raise limits.damaged(self._collector.name)
        return data


@contextmanager
def damage_explained(collector: Collector) -> Iterator[None]:
    """Around a library that meets a damaged file with whatever error comes of it."""
    try:
        yield
    except DraftDeckError:
        raise
    except Exception:
        # The library may have turned the caller's own interruption into another error.
        collector.pause()
        raise limits.damaged(collector.name) from None


class CompoundFile:
    """Paths are in lower case, parted by slashes."""

    def __init__(self, data: bytes, collector: Collector) -> None:
        self._collector = collector
        # Only sectors of 512 and 4096 bytes exist.
        if data[30:34] not in (b"\x09\0\x06\0", b"\x0c\0\x06\0"):
            raise limits.damaged(collector.name)
        with damage_explained(collector):
            self._file = olefile.OleFileIO(_MeteredFile(data, collector))
            self.paths = {"/".join(path).lower() for path in self._file.listdir()}
        limits.check_count(len(self.paths), limits.MAX_ARCHIVE_MEMBERS, Notice("parts"), collector.name)

    def read(self, path: str) -> bytes:
        """Empty where there is no such stream."""
        if path not in self.paths:
            return b""
        with damage_explained(self._collector):
            limits.check_size(self._file.get_size(path), self._collector.name)
            return bytes(self._file.openstream(path).getvalue())
