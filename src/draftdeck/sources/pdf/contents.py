"""Tells a table of contents, which is left out, from figures that follow rows of dots."""

import re
from itertools import pairwise

from draftdeck.sources.pdf.lines import as_drawn
from draftdeck.sources.pdf.page import Page
from draftdeck.sources.prose import tidy

_TITLE = re.compile(r"\W*(?:(?:tableof)?contents|index|listof(?:figures|tables)|目次|もくじ|索引)\W*", re.IGNORECASE)
_PAGE_NUMBER = re.compile(r"(?:p\.? ?)?(\d{1,4})(?:ページ|頁)?(?:, \d+)*|[ivx]{1,5}", re.IGNORECASE)


def without_contents(pages: list[Page]) -> list[Page]:
    kept = []
    follows_contents = False
    for page in pages:
        lines = as_drawn(page.runs)
        titles = [
            line
            for line in lines
            if len(line) < 3 and _TITLE.fullmatch("".join(run.text[:30] for run in line).replace(" ", ""))
        ]
        led = [line for line in lines if any(run.has_leader for run in line[:-1])]
        entries = [
            line
            for line in led or (lines if titles else [])
            if len(line) > 1 and _PAGE_NUMBER.fullmatch(tidy(line[-1].text))
        ]
        numbers = [int(number[0]) for line in entries if (number := re.search(r"\d+", line[-1].text))]
        rises = sum(a <= b for a, b in pairwise(numbers)) >= (len(numbers) - 1) * 0.85
        is_in_file = len(numbers) > 2 and max(numbers) <= len(pages)
        is_announced = bool(titles) or (follows_contents and max(numbers, default=0) <= len(pages))
        follows_contents = len(entries) > max(1, len(led) * 0.7) and (
            (is_announced and bool(led)) or (rises and (is_in_file or is_announced))
        )
        dropped = {run for line in entries + titles for run in line} if follows_contents else set()
        kept.append(page._replace(runs=[run for run in page.runs if run not in dropped]) if dropped else page)
    return kept
