"""The lines with which mail programs introduce a quoted or forwarded message, and its sender and date in them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from draftdeck.making.sources.mail.letter import Line
from draftdeck.making.sources.prose import tidy
from draftdeck.text.calendar_words import MONTH_NAME, month_number

ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+", re.ASCII)
_FIELDS = {
    "sender": "from|差出人|送信者|送信元|発信者|von|de|发件人",
    "sent": "sent|date|送信日時|送信日|日時|日付|gesendet|datum|envoyé|发送时间",
    "subject": "subject|件名|題名|タイトル|betreff|objet|主题",
    "other": "to|b?cc|reply-to|organization|importance|attachments?"
    "|宛先|送信先|返信先|重要度|添付ファイル|an|à|收件人|抄送",
}
_FIELD = re.compile(rf"\*?(?:{'|'.join(f'(?P<{key}>{names})' for key, names in _FIELDS.items())}) ?[:：]\*? ?", re.I)
_SEPARATOR = re.compile(
    r"[-_= ]*(?:(?:begin )?(?:original|forwarded) message(?: follows)?"
    r"|(?:元の|転送(?:された)?|オリジナル ?)(?:メッセージ|メール)"
    r"|メッセージを転送"
    r"|(?<=-- )(?:forwarded by|message from) .{1,150}?|ursprüngliche nachricht)[-_=:： ]*",
    re.IGNORECASE,
)
_DAY = re.compile(
    r"(?P<year>\d{4}) ?[年/.-] ?(?P<month>\d\d?) ?[月/.-] ?(?P<day>\d\d?)日?"
    rf"|(?P<name>{MONTH_NAME})\.? (?P<day2>\d\d?),? (?P<year2>\d{{4}})"
    rf"|(?P<day3>\d\d?)\.? (?P<name3>{MONTH_NAME})\.?,? (?P<year3>\d{{4}})"
    r"|\d\d?[/.]\d\d?[/.]\d\d(?:\d\d)?",
    re.IGNORECASE,
)
_CLOCK = re.compile(
    r"(午前|午後)? ?(\d\d?)[:時](\d\d)(?::\d\d|分)?(?: ?([AP])\.?M\b\.?)?"
    r"(?: ?(?:GMT|UTC)?[+-]\d\d?:?(?:\d\d)?| (?:JST|GMT|UTC|[ECMP][SD]T)\b)?",
    re.IGNORECASE,
)
_WROTE = re.compile(
    r"(?:\bwrote|\bwrites|のメール|のメッセージ|(?:さん)?[はが]書きました|\bschrieb|a écrit|写道) ?[:：]$"
)
_LONGEST_LINE = 400


class Opening(NamedTuple):
    sender: str
    sent: str
    length: int
    """In lines."""
    subject: str = ""
    quotes_next: bool = False
    """It is a line of the reply, and the message is quoted below it."""


def opening_at(lines: Sequence[Line], start: int) -> Opening | None:
    if not lines[start].text.strip() or lines[start].draw:
        return None
    return _header_block(lines, start) or _attribution(lines, start)


def sender_name(sender: str) -> str:
    """The name that a mail program shows, which is the address only where there is no other."""
    address = ADDRESS.search(sender)
    name = re.sub(r"[<\[＜(](?:mailto:)?[^\s<>]{1,64}@.*", "", sender)
    name = ADDRESS.sub("", name).strip(" \"',、<>")
    return re.sub(r"^\((.*)\)$", r"\1", name).replace("\\", "") or (address[0] if address else "")


def when(sent: str) -> str:
    """`2026-11-13 10:12` on the clock of whoever wrote it. A date whose order is not sure stays as it is typed."""
    day = _DAY.search(sent)
    if not day:
        return ""
    parts = [part for part in day.groups() if part]
    if day["name"] or day["name3"]:
        parts = [parts[2], str(month_number(day["name"] or day["name3"])), day["day2"] or day["day3"]]
    date = "{}-{:0>2}-{:0>2}".format(*parts) if parts else day[0]
    if not (clock := _CLOCK.search(sent, day.end())):
        return date
    hour, half = int(clock[2]), (clock[1] or clock[4] or "").upper()
    if half and hour <= 12:
        hour = hour % 12 + (12 if half in ("午後", "P") else 0)
    # Some servers stamp every mail in UTC, where it may be another day than at the sender's.
    zone = " UTC" if clock[0].endswith(("+0000", "UTC", "GMT")) else ""
    return f"{date} {hour:02}:{clock[3]}{zone}"


def _header_block(lines: Sequence[Line], start: int) -> Opening | None:
    first = tidy(lines[start].text[:_LONGEST_LINE])
    is_announced = bool(_SEPARATOR.fullmatch(first))
    if not is_announced and not _FIELD.match(first):
        return None
    fields: dict[str, str] = {}
    key, end, depth = "", start + is_announced, None
    for index in range(end, min(len(lines), start + 60)):
        line = lines[index]
        text = tidy(line.text[:_LONGEST_LINE])
        if not text:
            if {"sender", "sent", "subject"} <= fields.keys():
                break
            continue
        if depth not in (None, line.depth):
            break
        if (field := _FIELD.match(text)) and (field.lastgroup == "other" or field.lastgroup not in fields):
            key, depth = field.lastgroup or "", line.depth
            fields[key] = text[field.end() :]
        # A long list of people, or a long subject, is wrapped.
        elif index == end and key and _goes_on(key, text, lines[index + 1 : index + 3]):
            fields[key] += f" {text}"
        else:
            break
        end = index + 1
    sender, sent = fields.get("sender", ""), fields.get("sent", "")
    # An itinerary also has a From, a To and a Date.
    is_mail = "subject" in fields or ADDRESS.search(sender)
    if is_announced or (sender and is_mail and (when(sent) or len(fields) == len(_FIELDS))):
        return Opening(sender, sent, end - start, fields.get("subject", ""), depth not in (None, lines[start].depth))
    return None


def _goes_on(key: str, text: str, following: Sequence[Line]) -> bool:
    is_address = bool(ADDRESS.search(text)) and text.endswith((">", ";", ",", "]", "<"))
    return is_address or (key != "subject" and any(_FIELD.match(tidy(line.text[:40])) for line in following[:1]))


def _attribution(lines: Sequence[Line], start: int) -> Opening | None:
    """Such as `On 3 May 2026, Ann wrote:` or `2026年5月3日(日) 9:10 山田 <y@example.jp>:`, on up to three lines."""
    text = ""
    for length, line in enumerate(lines[start : start + 3], 1):
        if line.depth != lines[start].depth or len(line.text) > _LONGEST_LINE or not line.text.strip():
            return None
        text = tidy(f"{text} {line.text}")
        day = _DAY.search(text)
        is_dated = day is not None and bool(
            re.fullmatch(r"(?:On |At |Am |Le |\()?(?:\w{2,9}\.?,? )?", text[: day.start()])
        )
        if not is_dated and length > 1:
            return None
        if not text.endswith((":", "：")):
            if not is_dated or (day and length == 1 and _is_dated(lines[start + 1 : start + 2])):
                return None
            continue
        wrote = _WROTE.search(text)
        following = next((one for one in lines[start + length : start + length + 4] if one.text.strip()), line)
        is_quoted = following.depth > line.depth
        clock = _CLOCK.search(text, day.end()) if day else None
        has_address = bool(ADDRESS.search(text))
        if not (
            (wrote and is_quoted)
            or (is_dated and clock and (wrote or (has_address and text[:-1].rstrip().endswith(">"))))
        ):
            return None
        cut = (clock or day).end() if day and is_dated else 0
        return Opening(text[cut : wrote.start() if wrote else -1].strip(" ,、)"), text[:cut], length, "", is_quoted)
    return None


def _is_dated(lines: Sequence[Line]) -> bool:
    return any(_DAY.search(line.text[:40]) for line in lines)
