"""The parts of an .eml file. They are cut from the bytes, since the standard parser holds every line apart."""

import binascii
import re
from collections.abc import Iterator
from email.message import Message
from email.parser import BytesHeaderParser
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

from draftdeck import limits
from draftdeck.errors import DraftDeckError
from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.mail.charsets import decoded, from_base64, header_text
from draftdeck.making.sources.mail.letter import MOST_NESTED, MOST_PARTS, Attachment, Body, Letter
from draftdeck.messages import Notice

_HEADERS = re.compile(rb"(?:From .*\n)?(?:[!-9;-~]{1,100}:.*\n?(?:[ \t].*\n?)*+)*+")
_PARAMETER = re.compile(r';\s*+([\w-]{1,40})(?:\*(\d{1,3}))?(\*)?\s*+=\s*+(?:"([^"]*+)"|([^;]*+))')
_LONGEST_HEADER = 4000
_MOST_HEADER_BYTES = limits.MEGABYTE
_UNSEEN_KINDS = re.compile(r"application/(?:x-)?(?:pkcs7-signature|pgp-signature)|message/(?!rfc822|global$).*")


class Part(NamedTuple):
    headers: Message
    body: memoryview

    @property
    def kind(self) -> str:
        return self.header("content-type").partition(";")[0].strip().lower() or "text/plain"

    @property
    def data(self) -> bytes:
        encoding = self.header("content-transfer-encoding").strip().lower()
        if encoding == "base64":
            return from_base64(bytes(self.body))
        return binascii.a2b_qp(self.body) if encoding == "quoted-printable" else bytes(self.body)

    def header(self, name: str) -> str:
        return next((value for key, value in self.headers.raw_items() if key.lower() == name), "")

    def parameter(self, header: str, name: str, collector: Collector) -> str:
        """A long one is cut into numbered pieces, and may name its charset."""
        found = [match for match in _PARAMETER.finditer(self.header(header)) if match[1].lower() == name]
        found = sorted([match for match in found if match[2]], key=lambda match: int(match[2])) or found[-1:]
        value = "".join((match[5] or "").strip() if match[4] is None else match[4] for match in found)
        if found and found[0][3] and value.count("'") > 1:
            charset, _, value = value.split("'", 2)
            return decoded(unquote_to_bytes(value.encode("utf-8", "surrogateescape")), charset, collector)
        return header_text(value, collector)

    def text(self, collector: Collector) -> str:
        data = self.data
        limits.check_size(len(data), Notice("The text of {file}", file=collector.name), limits.MAX_CSV_BYTES)
        text = decoded(data, self.parameter("content-type", "charset", collector), collector)
        collector.check_lines(text)
        return text

    def parts(self, collector: Collector) -> Iterator["Part"]:
        boundary = re.escape(self.parameter("content-type", "boundary", collector)[:200].encode())
        cuts = []
        for cut in re.finditer(rb"(?m)^--" + boundary + rb"(--)?[ \t]*\r?(?:\n|\Z)", self.body):
            cuts.append(cut)
            limits.check_count(len(cuts), MOST_PARTS, Notice("parts"), collector.name)
            if cut[1]:
                break
        for start, end in pairwise([*cuts, None]):
            collector.pause()
            if start and not start[1]:
                body = self.body[start.end() : end.start() if end else None]
                yield part_of(body[: -2 if bytes(body[-2:]) == b"\r\n" else -1] if end else body)
        if not cuts or not cuts[-1][1]:
            collector.warn(Notice("it ends too early, so some of it may be missing. Save it again."))


def part_of(data: bytes | memoryview) -> Part:
    view = memoryview(data)
    headers = _HEADERS.match(view[:_MOST_HEADER_BYTES])
    end = headers.end() if headers else 0
    gap = re.match(rb"\r*\n", view[end:])
    return Part(BytesHeaderParser().parsebytes(bytes(view[:end])), view[end + (gap.end() if gap else 0) :])


def read_letter(data: bytes, collector: Collector, depth: int = 0) -> Letter:
    root = part_of(data)
    sender, sent, subject = (
        header_text(root.header(name)[:_LONGEST_HEADER], collector) for name in ("from", "date", "subject")
    )
    letter = Letter(sender, sent, subject)
    _gather(root, letter, collector, depth)
    return letter


def _gather(part: Part, letter: Letter, collector: Collector, depth: int) -> None:
    limits.check_count(depth, MOST_NESTED, Notice("levels of nesting"), collector.name)
    kind = part.kind
    name = part.parameter("content-disposition", "filename", collector)
    name = name or part.parameter("content-type", "name", collector)
    is_attached = bool(name) or part.header("content-disposition").lower().startswith("attachment")
    if kind == "multipart/encrypted" or kind.endswith("pkcs7-mime"):
        raise encrypted(collector.name)
    if kind == "multipart/alternative":
        # The last form is the one that is shown. A plain one may hold what the other hides or strikes out.
        before = len(letter.bodies)
        for form in reversed(list(part.parts(collector))):
            if not any(body.text.strip() for body in letter.bodies[before:]):
                _gather(form, letter, collector, depth + 1)
    elif kind.startswith("multipart/"):
        for inner in part.parts(collector):
            _gather(inner, letter, collector, depth + 1)
    elif kind in ("message/rfc822", "message/global"):
        letter.enclosed.append(read_letter(part.data, collector, depth + 1))
    elif kind == "text/html" and not is_attached:
        letter.bodies.append(Body(part.text(collector), is_html=True))
    elif kind == "text/plain" and not is_attached:
        text = part.text(collector)
        if part.parameter("content-type", "format", collector).lower() == "flowed":
            text = _unflowed(text, part.parameter("content-type", "delsp", collector).lower() == "yes")
        letter.bodies.append(Body(text))
    elif not _UNSEEN_KINDS.fullmatch(kind) and (is_attached or not kind.startswith("text/")):
        letter.attachments.append(Attachment(name, part.data, part.header("content-id").strip().strip("<>")))


def encrypted(name: str) -> DraftDeckError:
    return DraftDeckError(
        Notice("{file} is an encrypted mail. Open it in your mail program and save its text as .txt.", file=name)
    )


def _unflowed(text: str, deletes_space: bool) -> str:
    """A line that ends in a space goes on in the next, where that is quoted as often."""
    pieces: list[str] = []
    open_quotes = None
    for line in text.split("\n"):
        words = line.lstrip(">")
        quotes, words = line[: len(line) - len(words)], words.removeprefix(" ")
        if quotes != open_quotes:
            pieces.append(f"\n{quotes} " if quotes else "\n")
        open_quotes = quotes if words.endswith(" ") and words.strip() not in ("", "--") else None
        pieces.append(words[:-1] if open_quotes is not None and deletes_space else words)
    return "".join(pieces)
