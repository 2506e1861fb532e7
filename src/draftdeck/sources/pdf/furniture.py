"""Running headers, footers, page numbers and logos."""

import re
from collections import Counter

from draftdeck.sources.pdf.page import Page, Run
from draftdeck.sources.prose import tidy

_MARGIN = 0.11
_PAGE_NUMBER = re.compile(
    r"[-–—\s]*(?:page|p\.)?\s*(?:\d{1,4}|[ivx]{1,5})\s*(?:(?:/|of)\s*\d+)?\s*(?:ページ|頁)?[-–—\s]*", re.I
)


def without_furniture(pages: list[Page]) -> list[Page]:
    sizes = Counter(run.size for page in pages for run in page.runs)
    body_size = max(sizes, key=sizes.__getitem__, default=0)
    marginal = [{run: _keys(run, number) for run in _marginal(page, body_size)} for number, page in enumerate(pages)]
    repeats = Counter(key for runs in marginal for key in set[str]().union(*runs.values()))
    logos = Counter(image.data for page in pages for image in set(page.images) if image.top < page.height * _MARGIN)
    kept: list[Page] = []
    for page, runs in zip(pages, marginal, strict=True):
        # Chapters have headers of their own, so three pages are enough in a document of any length.
        dropped = {
            run for run, keys in runs.items() if max(map(repeats.__getitem__, keys)) >= (2 if len(pages) < 6 else 3)
        }
        dropped |= {run for run in runs if _PAGE_NUMBER.fullmatch(tidy(run.text)[:40])}
        # Papers set their page number far from the edge.
        dropped |= {run for run in page.runs[-1:] if run.text == str(len(kept) + 1) and _stands_apart(run, page)}
        images = [image for image in page.images if logos[image.data] < 2]
        kept.append(page._replace(runs=[run for run in page.runs if run not in dropped], images=images))
    return kept


def _marginal(page: Page, body_size: float) -> list[Run]:
    """The runs in the top and bottom margins that a gap parts from the body, and no table's border encloses."""
    found: list[Run] = []
    for edge in (0, page.height):
        depths = {run: abs(run.middle - edge) for run in page.runs}
        ordered = sorted(depths, key=depths.__getitem__)
        outside = 0
        for count, run in enumerate(ordered[:8], 1):
            is_in_table = any(
                rule.start < run.middle < rule.end and rule.end - rule.start < page.height * 0.85
                for rule in page.verticals
            )
            if depths[run] > page.height * _MARGIN or run.size > body_size * 1.15 or is_in_table:
                break
            if count == len(ordered) or depths[ordered[count]] - depths[run] > run.size * 1.5:
                outside = count
        found += ordered[:outside]
    return found


def _stands_apart(run: Run, page: Page) -> bool:
    return all(other is run or other.baseline < run.baseline - run.size * 2 for other in page.runs)


def _keys(run: Run, page_number: int) -> set[str]:
    """What a run has in common with its twins on other pages: its place, and its text but for the page number."""
    text = tidy(run.text)[:200]
    counted = (
        f"{text[: number.start()]}<{int(number[0]) - page_number}>{text[number.end() :]}"
        for number in re.finditer("[0-9]+", text)
    )
    return {f"{round(run.baseline / 4)} {key}" for key in (text, *counted)}
