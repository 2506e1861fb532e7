"""Puts together what is set apart but read as one: a bullet and its item, a sign and its figure."""

import re
from bisect import bisect

from draftdeck.making.sources.pdf.lines import as_one, follows, is_dash, is_number
from draftdeck.making.sources.pdf.page import PageContent, Rule, Run
from draftdeck.making.sources.runs import raised

_LINE_POINTS = 8
_MARKER = re.compile(
    r"[・•‣◦▪■□◆◇➢➤►▶*\uf020-\uf0ff①-⑳]|※\d?|[(（]?(?:\d{1,2}|[a-z]|[ivx]{1,4})[)）]|(?:\d{1,3}|[a-z])[.．]"
)
_BULLET_OR_RATING = re.compile(r"[●○◎✓✔☐☑☒–-]")
_CURRENCY = re.compile(r"[$¥￥€£₹]\(?")
_SIGN = re.compile(r"[△▲(（+]")
_SUFFIX = re.compile(r"[%％]?[)）]?")


def with_parts_joined(page: PageContent) -> PageContent:
    runs: list[Run] = []
    for run in _in_place(page):
        last = runs[-1] if runs else None
        if last and follows(last, run) and not _is_walled(last, run, page.verticals):
            starts_line = len(runs) < 2 or not follows(runs[-2], last)
            separator = _separator(last, run, starts_line)
            if separator is not None:
                runs[-1] = as_one([last, run], last.text + separator + run.text)
                continue
        runs.append(run)
    return page._replace(runs=runs)


def _separator(last: Run, run: Run, starts_line: bool) -> str | None:
    """What stands between two runs that belong together."""
    ems = (run.left - last.right) / run.size
    if len(last.text) > 5 and len(run.text) > 2:
        return None
    if _CURRENCY.fullmatch(last.text) or (_SIGN.fullmatch(last.text) and ems < 2.5):
        return "" if is_number(run) else None
    if _SUFFIX.fullmatch(run.text) and ems < 1.5:
        return "" if last.text[-1].isdigit() else None
    is_marker = _MARKER.fullmatch(last.text) and not is_dash(last)
    if (is_marker and ems < 3.5) or (starts_line and _BULLET_OR_RATING.fullmatch(last.text) and ems < 2.5):
        is_label = starts_line or not is_number(last)
        return " " if is_label and not is_number(run) and len(run.text) > 1 else None
    return " " if last.text in ("☐", "☑") and ems < 1.2 else None


def _is_walled(last: Run, run: Run, verticals: list[Rule]) -> bool:
    between = verticals[bisect(verticals, (last.centre,)) : bisect(verticals, (run.left + 1,))]
    return not run.turns and any(rule.start < run.middle < rule.end for rule in between)


def _in_place(page: PageContent) -> list[Run]:
    """A footnote mark or a corrected figure that was drawn after its line goes where it stands in the line."""
    groups: list[list[Run]] = []
    ends: dict[tuple[int, int], list[Run]] = {}
    for run in page.runs:
        is_late = len(run.text) < 20 and groups and not follows(groups[-1][-1], run)
        x, y = round(run.left / _LINE_POINTS), round(run.baseline / _LINE_POINTS)
        near = (ends.get((x + dx, y + dy)) for dx in (-1, 0, 1) for dy in (-1, 0, 1)) if is_late else ()
        group = next((group for group in near if group and _touches(group[-1], run, page)), None)
        if group is None:
            groups.append(group := [run])
        elif run.size < group[-1].size * 0.9 and run.baseline < group[-1].baseline - group[-1].size * 0.15:
            group[-1] = group[-1]._replace(text=group[-1].text + raised(run.text), right=run.right)
        else:
            group.append(run)
        ends[round(run.right / _LINE_POINTS), y] = group
    return [run for group in groups for run in group]


def _touches(last: Run, run: Run, page: PageContent) -> bool:
    is_next = follows(last, run) and -0.2 < (run.left - last.right) / last.size < 0.6
    return is_next and not _is_walled(last, run, page.verticals)
