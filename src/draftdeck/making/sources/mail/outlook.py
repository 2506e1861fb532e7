"""Outlook's .msg files, whose properties are streams named by number (MS-OXMSG)."""

import re
import struct
from datetime import UTC, datetime, timedelta

from draftdeck import limits
from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.compound import CompoundFile
from draftdeck.making.sources.mail.charsets import decoded, header_text
from draftdeck.making.sources.mail.letter import MOST_NESTED, MOST_PARTS, Attachment, Body, Letter
from draftdeck.making.sources.mail.mime import encrypted, part_of, read_letter
from draftdeck.making.sources.mail.rich_text import rich_body
from draftdeck.messages import Notice

_CLASS, _SUBJECT, _HEADERS, _BODY, _RICH_BODY, _HTML = 0x1A, 0x37, 0x7D, 0x1000, 0x1009, 0x1013
_SENDER_NAMES, _SENDER_ADDRESSES, _TIMES = (0x42, 0xC1A), (0x5D02, 0x5D01, 0x65, 0xC1F), (0x39, 0xE06)
_CODE_PAGE, _INTERNET_CODE_PAGE = 0x3FFD, 0x3FDE
_DATA, _FILE_NAMES, _CONTENT_ID, _IS_HIDDEN = 0x3701, (0x3707, 0x3704, 0x3001), 0x3712, 0x7FFE
_CHARSETS = {65001: "utf-8", 51932: "euc-jp", 20932: "euc-jp", 28591: "latin1", 1200: "utf-16", 50220: "cp932"}
_EPOCH = datetime(1601, 1, 1, tzinfo=UTC)
_ENCLOSED = "__substg1.0_3701000d/"


class _Properties:
    """Those of a mail or an attachment. Its numbers stand in one stream, after `head` bytes."""

    def __init__(self, file: CompoundFile, folder: str, head: int, collector: Collector, charset: str = "") -> None:
        self._file, self._folder, self._collector = file, folder, collector
        table = file.read(f"{folder}__properties_version1.0")[head:]
        self.numbers: dict[int, int] = {
            name: value & {0x03: 0xFFFFFFFF, 0x0B: 0xFF}.get(kind, -1)
            for kind, name, value in struct.iter_unpack("<HH4xQ", table[: len(table) // 16 * 16])
        }
        self.charset = self.charset_in(_CODE_PAGE) or self.charset_in(_INTERNET_CODE_PAGE) or charset

    def charset_in(self, name: int) -> str:
        page = self.numbers.get(name, 0)
        return _CHARSETS.get(page, f"cp{page}") if page else ""

    def data(self, name: int, kind: int = 0x102) -> bytes:
        return self._file.read(f"{self._folder}__substg1.0_{name:04x}{kind:04x}")

    def text(self, *names: int) -> str:
        """The first of these that is there."""
        for name in names:
            if wide := self.data(name, 0x1F).decode("utf-16-le", "replace").rstrip("\0"):
                return re.sub(r"\r+\n?", "\n", wide)
            if narrow := self.data(name, 0x1E).rstrip(b"\0"):
                return decoded(narrow, self.charset, self._collector)
        return ""


def read_outlook_letter(data: bytes, collector: Collector, depth: int) -> Letter:
    return _letter(CompoundFile(data, collector), "", collector, depth)


def _letter(file: CompoundFile, folder: str, collector: Collector, depth: int) -> Letter:
    limits.check_count(depth, MOST_NESTED, Notice("levels of nesting"), collector.name)
    mail = _Properties(file, folder, 24 if folder else 32, collector)
    # Within Exchange, an address is a path in its directory.
    address = next((text for name in _SENDER_ADDRESSES if "@" in (text := mail.text(name))), "")
    sender = f"{mail.text(*_SENDER_NAMES)} {f'<{address}>' if address else ''}".strip()
    letter = Letter(sender, _sent(mail, collector), mail.text(_SUBJECT))
    pattern = re.compile(re.escape(folder) + "__attach_version1.0_#[0-9a-f]{8}/")
    folders = sorted({found[0] for path in file.paths if (found := pattern.match(path))})
    limits.check_count(len(folders), MOST_PARTS, Notice("parts"), collector.name)
    for own in folders:
        attachment = _Properties(file, own, 8, collector, mail.charset)
        name, content_id = attachment.text(*_FILE_NAMES), attachment.text(_CONTENT_ID)
        if mail.text(_CLASS).lower().startswith("ipm.note.smime"):
            return _signed(letter, attachment.data(_DATA), collector, depth)
        if name.endswith(".rpmsg"):
            raise encrypted(collector.name)
        if f"{own}{_ENCLOSED}__properties_version1.0" in file.paths:
            letter.enclosed.append(_letter(file, own + _ENCLOSED, collector, depth + 1))
        elif content_id or not attachment.numbers.get(_IS_HIDDEN):
            is_hidden = bool(attachment.numbers.get(_IS_HIDDEN))
            letter.attachments.append(Attachment(name, attachment.data(_DATA), content_id, is_hidden))
    letter.bodies.append(_body(mail, collector))
    return letter


def _sent(mail: _Properties, collector: Collector) -> str:
    """Only a mail that was received from outside tells the time on its sender's clock."""
    if date := header_text(part_of(mail.text(_HEADERS).lstrip().encode()).header("date"), collector):
        return date
    ticks = next(filter(None, map(mail.numbers.get, _TIMES)), 0)
    return f"{_EPOCH + timedelta(microseconds=ticks // 10):%Y-%m-%d %H:%M} UTC" if 0 < ticks < 1 << 58 else ""


def _body(mail: _Properties, collector: Collector) -> Body:
    """The plain form comes last, since it holds what the others hide or strike out."""
    if html := mail.text(_HTML) or decoded(mail.data(_HTML), mail.charset_in(_INTERNET_CODE_PAGE), collector):
        return Body(html, is_html=True)
    rich = rich_body(data, collector) if (data := mail.data(_RICH_BODY)) else None
    return rich or Body(mail.text(_BODY))


def _signed(letter: Letter, content: bytes, collector: Collector, depth: int) -> Letter:
    """A signed mail is kept whole, as it was sent, in its only attachment."""
    if not part_of(content).header("content-type"):
        raise encrypted(collector.name)
    inner = read_letter(content, collector, depth + 1)
    inner.sender, inner.sent, inner.subject = letter.sender, letter.sent, letter.subject
    return inner
