"""Gantt charts and flows from the ways in which they are typed, for the Markdown and JSON forms alike."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from draftdeck.deck.inline import plain
from draftdeck.deck.markdown.lines import masked
from draftdeck.deck.model import Bullets, Content, Flow, Gantt, Item, Link, Rich, Table
from draftdeck.deck.report import ReadingReport, excerpt
from draftdeck.messages import Notice

# The long vowel mark is typed for a hyphen, but it also ends words such as ユーザー.
_RIGHT = r"(?:(?<![-=－＝])[-=－＝−–—]{1,4}|(?<![ァ-ヶ])ー)[>＞]|-\.->|[→⇒⇨⟶➔➜➝➞➡]\ufe0f?"
_ARROW = re.compile(
    r"(?P<both>[<＜][-=－]{1,3}[>＞]|[↔⇔⇄⟷]\ufe0f?)|(?P<back>[<＜][-－]{1,3}(?!\d)|[←⇐⟵⬅]\ufe0f?)"
    r"|(?<=\s)--\s?(?P<within>[^-\s>][^->]{0,60})-{1,2}>"
    rf"|(?:{_RIGHT})(?:\s?\|(?P<after>[^|]{{1,60}})\|)?"
)
_OF_AN_ARROW = re.compile(r"(?<!<br)[>＞]|[←-⇿⟵-⟷➔-➡⬅＜]|<(?=[-=－])|^\||(?<!\S)-(?=-)|[`\\]")
_COLON = re.compile(r"(?<!\d)[:：](?!//)|[:：](?!\d\d|//)")
_NAMED_BOX = re.compile(r"([A-Za-z]\w{0,15})(?:\[\"?([^\[\]\"]+)\"?\]|\{\"?([^{}\"]+)\"?\})", re.ASCII)
_PERIOD = re.compile(r"(.+?)(?:\s(?:-|to|->)\s|\s?[–—〜～~→]\s?|から)(.+?)(?:まで)?")


def gantt_of(table: Table, report: ReadingReport, place: int | str) -> Gantt | Table:
    """A column of periods, such as `April – June`, gives both the start and the end."""
    header, rows = table.header, table.rows
    periods = [_PERIOD.fullmatch(row[1][:100]) for row in rows if len(header) > 1]
    if any(periods) and (len(header) == 2 or 2 * sum(map(bool, periods)) > len(rows)):
        header = [header[0], header[1], "", *header[2:]]
        rows = [
            [row[0], *(period.groups() if period else (row[1], row[1])), *row[2:]]
            for row, period in zip(rows, periods, strict=True)
        ]
    if len(header) < 3 or not rows:
        report.warn(
            place, Notice("a Gantt chart needs a row for each task with its start and end, so this is a table.")
        )
        return table
    return Gantt(header=header, rows=rows)


def has_arrows(items: Sequence[Item]) -> bool:
    """An arrow after a colon, as in `Clean: raw -> tidy`, is only part of a step's description."""
    return any(_ARROW.search(_COLON.split(masked(item.text), maxsplit=1)[0]) for item in items)


def flow_of(items: Sequence[Item], report: ReadingReport, place: int | str) -> list[Content]:
    """The flow, and after it as a list whatever joins nothing. An item that opens with an arrow goes on from above."""
    links: list[Link] = []
    unjoined = []
    last_boxes: dict[int, Rich] = {}
    for item in items:
        above = last_boxes.get(item.level - 1) or last_boxes.get(item.level, "")
        found = list(_links(item.text, above))
        if found and all(link.source and link.target for link in found):
            links += found
        else:
            unjoined.append(item.text)
        last_boxes[item.level] = found[-1].target if found else item.text
    boxes = {box for link in links for box in (link.source, link.target)}
    unjoined = [text for text in unjoined if text not in boxes]
    for text in unjoined:
        report.warn(
            place,
            Notice(
                "{excerpt} does not join two boxes as `A -> B` does, so it stands under the flow.",
                excerpt=excerpt(text),
            ),
        )
    flow: list[Content] = [Flow(links=_without_ids(links))] if links else []
    return [*flow, Bullets(items=[Item(text=text) for text in unjoined])] if unjoined else flow


def disarmed(text: Rich) -> Rich:
    """The same text, with nothing in it that would be read as an arrow, a label's colon or a box's id."""
    mask = masked(text)
    marks = {found.end() - 1 for found in _COLON.finditer(mask)}
    marks |= {found.start() for found in _OF_AN_ARROW.finditer(mask)}
    marks |= {len(text) - 1} if _NAMED_BOX.fullmatch(text) else set()
    marks |= {found.start() for found in re.finditer(r"\*", mask)} if plain(text).count("**") else set()
    return "".join(f"&#{ord(char)};" if index in marks else char for index, char in enumerate(text))


def _links(text: Rich, above: Rich) -> Iterator[Link]:
    """`A -> B: yes -> C`: a label belongs to the arrow before it."""
    arrows = list(_ARROW.finditer(masked(text)))
    edges = [0, *(edge for arrow in arrows for edge in arrow.span()), len(text)]
    parts = [text[start:end].strip() for start, end in zip(edges[::2], edges[1::2], strict=True)]
    if any(masked(part).count("**") % 2 for part in parts):  # `**A -> B:** label`
        parts = [part.replace("**", "").strip() for part in parts]
    # In `1: Order -> 2: Check` the colons are part of the names.
    names_have_colons = bool(_COLON.search(masked(parts[0])))
    boxes = [(parts[0] or above, ""), *((part, "") if names_have_colons else _labelled(part) for part in parts[1:])]
    for arrow, ((left, _), (right, label)) in zip(arrows, pairwise(boxes), strict=True):
        start, end = arrow.span("within" if arrow["within"] else "after")
        label = label or text[start:end].strip()
        if not arrow["back"]:
            yield Link(source=left, target=right, label=label)
        if arrow["back"] or arrow["both"]:
            yield Link(source=right, target=left, label=label if arrow["back"] else "")


def _labelled(part: Rich) -> tuple[Rich, Rich]:
    colon = _COLON.search(masked(part))
    if not colon:
        return part, ""
    name, label = part[: colon.start()].strip(), part[colon.end() :].strip()
    if name.count("**") % 2 and label.startswith("**"):  # `**B:** label`
        return name + "**", label[2:].strip()
    return name, label


def _without_ids(links: list[Link]) -> list[Link]:
    """Models carry over Mermaid's habit of naming a box once, as `A[Order]`, and then by its id alone."""
    boxes = {box for link in links for box in (link.source, link.target)}
    named = [found for box in sorted(boxes) if (found := _NAMED_BOX.fullmatch(box))]
    texts = {key: found[2] or found[3] for found in named for key in (found[0], found[1])}
    return [
        Link(source=texts.get(link.source, link.source), target=texts.get(link.target, link.target), label=link.label)
        for link in links
    ]
