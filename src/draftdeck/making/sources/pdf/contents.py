"""Tells a table of contents or an index, which is left out, from figures that follow rows of dots."""

import re
from itertools import pairwise

from draftdeck.making.sources.pdf.lines import PdfLine, as_drawn
from draftdeck.making.sources.pdf.page import PageContent
from draftdeck.making.sources.prose import tidy

_TITLE = re.compile(r"\W*(?:(?:tableof)?contents|listof(?:figures|tables)|目次|もくじ)\W*", re.IGNORECASE)
_INDEX_TITLE = re.compile(r".{0,24}(?:index|索引)", re.IGNORECASE)
_PAGE_NUMBER = re.compile(r"(?:p\.? ?)?\d{1,4}(?:ページ|頁)?(?:, \d+)*|[ivx]{1,5}", re.IGNORECASE)
_FRONT_PAGES = 3


def without_contents(pages: list[PageContent]) -> list[PageContent]:
    kept: list[PageContent] = []
    is_contents = False
    for page in pages:
        lines = as_drawn(page.runs)
        titles, index_titles = _matching(lines, _TITLE), _matching(lines, _INDEX_TITLE)
        led = [line for line in lines if any(run.has_leader for run in line[:-1])]
        candidates = led or (lines if titles else [])
        entries = [line for line in candidates if len(line) > 1 and _PAGE_NUMBER.fullmatch(tidy(line[-1].text))]
        numbers = [int(number[0]) for line in entries if (number := re.search(r"\d+", line[-1].text))]
        rises = sum(a <= b for a, b in pairwise(numbers)) >= (len(numbers) - 1) * 0.85
        is_in_file = max(numbers, default=0) <= len(pages)
        is_at_front = len(kept) < max(_FRONT_PAGES, len(pages) / 10)
        is_expected = is_contents or bool(index_titles) or (rises and is_at_front and len(numbers) > 2)
        is_contents = (bool(titles) and (rises or bool(led))) or (is_expected and is_in_file)
        is_contents &= len(entries) > max(1, len(led) * 0.7)
        if is_contents:
            dropped = {run for line in entries + titles for run in line}
            page = page._replace(runs=[run for run in page.runs if run not in dropped])
        kept.append(page)
    return kept


def _matching(lines: list[PdfLine], title: re.Pattern[str]) -> list[PdfLine]:
    short = (line for line in lines if len(line) < 3 and len(line[0].text) < 40)
    return [line for line in short if title.fullmatch("".join(run.text for run in line).replace(" ", ""))]
