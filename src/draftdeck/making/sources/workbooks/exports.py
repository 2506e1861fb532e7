"""What web systems export under the name .xls: a web page, Excel's XML or delimited text."""

import re

from draftdeck import limits
from draftdeck.errors import DraftDeckError
from draftdeck.making.sources import delimited, html
from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.formats import opening_text
from draftdeck.making.sources.mail.charsets import decoded
from draftdeck.making.sources.mail.mime import read_letter
from draftdeck.making.sources.office.excel.workbook import HIDDEN_SHEETS
from draftdeck.making.sources.workbooks.spreadsheet_ml import collect_spreadsheet
from draftdeck.messages import Notice
from draftdeck.text import clean

_SPREADSHEET = re.compile(r"<(?:\w+:)?Workbook\s[^>]*urn:schemas-microsoft-com:office:spreadsheet")
_ARCHIVED_PAGE = re.compile(r"^content-type:\s*multipart/related", re.IGNORECASE | re.MULTILINE)
_PAGE = re.compile(r"\A<|<(?:html|table)\b", re.IGNORECASE)


def read(data: bytes, collector: Collector) -> None:
    limits.check_size(len(data), collector.name, limits.MAX_CSV_BYTES)
    start = opening_text(data)
    if _SPREADSHEET.search(start):
        collect_spreadsheet(_markup(data, start, collector), collector)
    elif _ARCHIVED_PAGE.search(start):
        _collect_archived(data, collector)
    elif re.search(r"(?i)<frameset|<x:WorksheetSource", start):
        raise DraftDeckError(
            Notice(
                "{file} only points to sheets in a folder beside it. Open it in Excel and save it as .xlsx.",
                file=collector.name,
            )
        )
    elif _PAGE.search(start):
        collector.allow_records(data.count(b"<tr") + data.count(b"<TR"))
        html.collect_html(_markup(data, start, collector), collector)
    else:
        delimited.read(data, collector)


def _markup(data: bytes, start: str, collector: Collector) -> str:
    """Amid so much markup, a few Japanese labels are too little to guess the encoding by."""
    declared = re.search(r"""(?i)(?:charset|encoding)=["']?([\w-]{1,30})""", start[:4096])
    is_marked = data.startswith((b"\xff\xfe", b"\xfe\xff"))
    return clean(decoded(data, "utf-16" if is_marked else declared[1] if declared else "", collector))


def _collect_archived(data: bytes, collector: Collector) -> None:
    """A page that is saved as one file has a part for each sheet, after one that lists them."""
    pages = [body.text for body in read_letter(data.lstrip(b"\xef\xbb\xbf \r\n"), collector).bodies if body.is_html]
    for page in pages:
        if re.search(r"<x:Visible>Sheet\w*Hidden", page):
            collector.warn(HIDDEN_SHEETS)
        elif not re.search(r"(?i)<frameset|<body[^>]*>\s*<table[^>]*>\s*<tr>\s*<td[^>]*><b><small>", page):
            html.collect_html(clean(page), collector)
