"""Running headers, footers, page numbers and logos."""

import re
from collections import Counter

from draftdeck.making.sources.pdf.lines import by_height, has_amounts
from draftdeck.making.sources.pdf.page import PageContent, Run
from draftdeck.making.sources.prose import tidy

_MARGIN = 0.11
_STAMP = re.compile(r"\d[/.-]\d+,? \d\d?:\d\d|^(?:(?:https?|file)://|about:)\S+$")
_PAGE_NUMBER = re.compile(
    r"[-–—\s]*(?:page|p\.)?\s*(?:\d{1,4}|[ivx]{1,5})\s*(?:(?:/|of)\s*\d+)?\s*(?:ページ|頁)?[-–—\s]*", re.I
)


def without_furniture(pages: list[PageContent]) -> list[PageContent]:
    sizes = Counter(run.size for page in pages for run in page.runs)
    body_size = max(sizes, key=sizes.__getitem__, default=0)
    marginal = [{run: _keys(run, number) for run in _marginal(page, body_size)} for number, page in enumerate(pages)]
    repeats = Counter(key for runs in marginal for key in set[str]().union(*runs.values()))
    logos = Counter(image.data for page in pages for image in set(page.images) if image.top < page.height * _MARGIN)
    kept: list[PageContent] = []
    for page, runs, far_numbers in zip(pages, marginal, _far_page_numbers(pages, body_size), strict=True):
        # Chapters have headers of their own, so three pages are enough in a document of any length.
        dropped = {
            run for run, keys in runs.items() if max(map(repeats.__getitem__, keys)) >= (2 if len(pages) < 6 else 3)
        }
        numbers = {run for run in runs if _PAGE_NUMBER.fullmatch(tidy(run.text)[:40])}
        dropped |= {run for run in numbers if not (run.text.isdigit() and _has_label(run, set(runs) - dropped))}
        dropped |= far_numbers
        stamps = [run for run in runs if _STAMP.search(run.text) and _is_at_edge(run, page)]
        dropped |= {run for run in runs if any(abs(run.baseline - stamp.baseline) < 2 for stamp in stamps)}
        images = [image for image in page.images if logos[image.data] < 2]
        kept.append(page._replace(runs=[run for run in page.runs if run not in dropped], images=images))
    return kept


def _marginal(page: PageContent, body_size: float) -> list[Run]:
    """The runs in the top and bottom margins that a gap parts from the body, and no table's border encloses."""
    found: list[Run] = []
    for edge in (0, page.height):
        depths = {run: abs(run.middle - edge) for run in page.runs if not run.turns}
        ordered = sorted(depths, key=depths.__getitem__)
        outside = 0
        for count, run in enumerate(ordered[:8], 1):
            is_in_table = any(
                rule.start < run.middle < rule.end and rule.end - rule.start < page.height * 0.85
                for rule in page.verticals
            )
            if depths[run] > page.height * _MARGIN or run.size > body_size * 1.15 or is_in_table:
                break
            if _is_in_row(run, ordered[:60]):
                break
            if count == len(ordered) or depths[ordered[count]] - depths[run] > run.size * 1.5:
                outside = count
        found += ordered[:outside]
    return found


def _is_in_row(run: Run, nearby: list[Run]) -> bool:
    """Whether a run's line has the cells of the next one, which holds figures."""
    lines = by_height(nearby)
    index = next(index for index, line in enumerate(lines) if run in line)
    line = lines[index]
    return len(line) > 1 and any(
        has_amounts(other)
        and abs(other[0].baseline - run.baseline) < run.size * 3.5
        and abs(len(other) - len(line)) < 2
        and abs(other[-1].centre - line[-1].centre) < run.size * 4
        for other in lines[max(0, index - 1) : index] + lines[index + 1 : index + 2]
    )


def _has_label(number: Run, others: set[Run]) -> bool:
    return any(abs(run.baseline - number.baseline) < 2 and 0 < number.left - run.right < 100 for run in others)


def _far_page_numbers(pages: list[PageContent], body_size: float) -> list[set[Run]]:
    """Papers and books set their page number far from the edge, and an excerpt starts at any number."""
    found = [_last_number(page, body_size) for page in pages]
    offsets = Counter(int(run.text) - number for number, run in enumerate(found, 1) if run)

    def counts_pages(run: Run, number: int, page: PageContent) -> bool:
        offset = int(run.text) - number
        is_centred = abs(run.centre - page.width / 2) < 15 and run.baseline > page.height * 0.85
        return not offset or offsets[offset] > 1 or (is_centred and len(pages) == 1)

    return [
        {run} if run and counts_pages(run, number, page) else set()
        for number, (run, page) in enumerate(zip(found, pages, strict=True), 1)
    ]


def _last_number(page: PageContent, body_size: float) -> Run | None:
    lowest = sorted((run for run in page.runs if not run.turns), key=lambda run: -run.baseline)[:2]
    if not lowest or not re.fullmatch(r"\d{1,4}", lowest[0].text) or lowest[0].size > body_size * 1.3:
        return None
    last, *others = lowest
    return last if all(other.baseline < last.baseline - last.size * 1.9 for other in others) else None


def _is_at_edge(run: Run, page: PageContent) -> bool:
    """Where a browser or a printer stamps the time and the address."""
    return min(run.middle, page.height - run.middle) < page.height * 0.04


def _keys(run: Run, page_number: int) -> set[str]:
    """What a run has in common with its twins on other pages: its place, and its text but for the page number."""
    text = tidy(run.text)[:200]
    counted = (
        f"{text[: number.start()]}<{int(number[0]) - page_number}>{text[number.end() :]}"
        for number in re.finditer("[0-9]+", text)
    )
    return {f"{round(run.baseline / 4)} {key}" for key in (text, *counted)}
