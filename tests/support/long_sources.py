"""Mail, transcripts and the other workbooks at any size, for the readers' benchmark."""

from datetime import date

from tests.support.compound import msg
from tests.support.mails import eml
from tests.support.workbooks import Cell, ods, spreadsheet_ml, web_page, xls


def _thread(messages):
    """Each message quotes the one before it, as Outlook does."""
    for number in range(messages):
        if number:
            yield from ["From: Ann Lee <ann@example.com>", "Sent: Thursday, November 12, 2026 3:04 PM"]
            yield from ["To: Bo Chan", "Subject: RE: Price", ""]
        yield from (f"Depot {number} shipped {line} crates in March, and needs more drivers." for line in range(12))
        yield from ["", "Regards,", "Ann Lee", "Tel 03-5550-0199", ""]


def _page(messages):
    return "".join(f"<p>{line.replace('<', '&lt;') or '&nbsp;'}</p>" for line in _thread(messages))


def _captions(cues):
    lines = (
        f"{at}\n00:00:01.000 --> 00:00:04.000\n<v Speaker {at // 3 % 4}>Depot {at} is full.</v>" for at in range(cues)
    )
    return "\n\n".join(["WEBVTT", *lines]).encode()


def _ledger(rows):
    yield ["日付", "商品", "拠点", "数量", "売上", "粗利率"]
    for row in range(rows):
        day = Cell(date(2026, row % 12 + 1, row % 28 + 1), "yyyy/m/d")
        yield [day, f"P-{row}", "東京", row % 900, row * 37.5, row % 97 / 100]


SCALABLE = {
    "long.xls": (lambda rows: xls(_ledger(rows)), 2000, "rows"),
    "long.ods": (lambda rows: ods(_ledger(rows)), 2000, "rows"),
    "long-xml.xls": (lambda rows: spreadsheet_ml(_ledger(rows)), 2000, "rows"),
    "long-html.xls": (lambda rows: web_page(_ledger(rows)), 2000, "rows"),
    "long.eml": (lambda messages: eml("\n".join(_thread(messages))), 30, "messages"),
    "long.msg": (lambda messages: msg({0x1013: _page(messages).encode()}), 30, "messages"),
    "long.vtt": (_captions, 1500, "cues"),
}
"""As in `documents`."""
