"""Mail: each message of a thread under its sender and date, oldest first, and then the attached files."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from pathlib import PureWindowsPath

from draftdeck import limits
from draftdeck.errors import CancelledError, DraftDeckError
from draftdeck.limits.archives import OLE_SIGNATURE
from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.formats import collect_file
from draftdeck.making.sources.mail.letter import MOST_NESTED, MOST_PARTS, Attachment, Body, Letter, Line
from draftdeck.making.sources.mail.lines import lines_of
from draftdeck.making.sources.mail.mime import read_letter
from draftdeck.making.sources.mail.openings import sender_name, when
from draftdeck.making.sources.mail.outlook import read_outlook_letter
from draftdeck.making.sources.mail.threads import Message, messages_of
from draftdeck.making.sources.prose import starts_block, tidy
from draftdeck.making.sources.repeats import message_key
from draftdeck.making.sources.typed_text import collect_text
from draftdeck.messages import Notice

_REPLY_MARKS = re.compile(
    r"^(?:(?:re|fwd?|aw|tr|返信|転送)(?:\[\d+\]|\^?\d+)? ?[:：] ?|\[ext(?:ernal)?\] ?)+", re.IGNORECASE
)
_PICTURE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8")
_MID_SENTENCE = re.compile("(?:、|[^ぁ-ん][をにはがのでとへも]|[しっいれ]て|ので|ため|から|より)$")


def read(data: bytes, collector: Collector) -> None:
    collect_letter(_opened(data, collector), collector)


def collect_saved_text(text: str, collector: Collector) -> None:
    """A mail that Outlook saved as text has its headers in the form of a quoted message's."""
    collect_letter(Letter(bodies=[Body(text)]), collector)


def collect_letter(letter: Letter, collector: Collector) -> None:
    collector.sections_are_messages = True
    letters = list(_letters(letter, collector, 0))
    messages = [message for one in letters for message in _messages(one, collector)]
    limits.check_count(len(messages), 5 * MOST_PARTS, Notice("parts"), collector.name)
    subject = letter.subject or next((message.subject for message in reversed(messages)), "")
    collector.fallback_title = subject = _REPLY_MARKS.sub("", tidy(subject))
    for message in _once_only(messages, collector):
        collector.section(_heading(message))
        if (own := _REPLY_MARKS.sub("", tidy(message.subject))).replace(" ", "") not in subject.replace(" ", ""):
            collector.literal(own)
            subject += own
        elif not any(line.text.strip() for line in message.lines):
            collector.literal(own)
        _add_lines(message.lines, collector)
    attachments = {
        file.data: file for one in letters for file in one.attachments if not (file.is_hidden or _is_in_body(file, one))
    }
    limits.check_count(len(attachments), MOST_PARTS, Notice("parts"), collector.name)
    names: set[str] = set()
    for attachment in attachments.values():
        _add_attachment(attachment, names, collector)
    if not messages and not attachments:
        collector.literal(collector.fallback_title)


def _opened(data: bytes, collector: Collector, depth: int = 0) -> Letter:
    if data.startswith(OLE_SIGNATURE):
        return read_outlook_letter(data, collector, depth)
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        data = collector.decode(data).encode()
    if b"\n" not in data[:4096]:
        data = data.replace(b"\r", b"\n")
    return read_letter(data.removeprefix(b"\xef\xbb\xbf").lstrip(), collector, depth)


def _letters(letter: Letter, collector: Collector, depth: int) -> Iterator[Letter]:
    """The attached mails, which are older, and then the mail itself."""
    limits.check_count(depth, MOST_NESTED, Notice("levels of nesting"), collector.name)
    mails = [file for file in letter.attachments if file.name.lower().endswith((".eml", ".msg"))]
    letter.attachments = [file for file in letter.attachments if file not in mails]
    for file in mails:
        try:
            letter.enclosed.append(_opened(file.data, collector, depth + 1))
        except CancelledError:
            raise
        except DraftDeckError:
            letter.attachments.append(file)
    for enclosed in sorted(letter.enclosed, key=lambda one: when(one.sent)):
        yield from _letters(enclosed, collector, depth + 1)
    yield letter


def _messages(letter: Letter, collector: Collector) -> list[Message]:
    pictures = {file.content_id: file.data for file in letter.attachments if file.content_id}
    lines = [line for body in letter.bodies for line in (*lines_of(body, pictures, collector), Line(""))]
    return messages_of(letter, lines, collector)


def _heading(message: Message) -> str:
    return ", ".join(filter(None, [sender_name(message.sender), when(message.sent)]))


def _once_only(messages: list[Message], collector: Collector) -> Iterator[Message]:
    seen: set[tuple[str, str]] = set()
    for message in messages:
        collector.pause()
        words, _ = key = message_key("".join(line.text for line in message.lines), _heading(message))
        if key not in seen or not words:
            yield message
        seen.add(key)


def _add_lines(lines: list[Line], collector: Collector) -> None:
    for draw, group in groupby(lines, lambda line: line.draw):
        if draw:
            draw()
            continue
        pieces, before = [], ""
        for line in group:
            # Japanese mail breaks its lines at any pause in a sentence.
            runs_on = _MID_SENTENCE.search(before[-4:]) and line.text.strip() and not starts_block(before.strip())
            pieces.append(
                line.text.strip() if runs_on and not starts_block(tidy(line.text)) else f"\n{line.text}".rstrip(" ")
            )
            before = line.text
        collect_text("".join(pieces), collector)


def _is_in_body(attachment: Attachment, letter: Letter) -> bool:
    """Such a picture is read where it stands, and so not at all in a signature."""
    is_picture = attachment.content_id and _PICTURE.match(attachment.data)
    return (
        bool(is_picture)
        and any(body.is_html for body in letter.bodies)
        and any(attachment.content_id.partition("@")[0] in body.text for body in letter.bodies)
    )


def _add_attachment(attachment: Attachment, names: set[str], collector: Collector) -> None:
    if _PICTURE.match(attachment.data):
        collector.picture(attachment.data)
        return
    path = PureWindowsPath(tidy(attachment.name)[-200:] or collector.name)
    name = path.name if path.name not in names else f"{path.stem} ({len(names) + 1}){path.suffix}"
    names.add(name)
    try:
        collector.enclose(name, partial(collect_file, attachment.data))
    except CancelledError:
        raise
    except DraftDeckError as error:
        collector.pause()
        collector.warn(Notice("an attachment was left out. {message}", message=error))
