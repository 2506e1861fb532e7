"""A chart's target, events and brackets, as they are typed: `June: New line`, `A -> C: Top three`."""

import re
from collections.abc import Iterable, Iterator
from typing import get_args

from draftdeck.deck.highlights import name_key, spellings
from draftdeck.deck.inline import plain
from draftdeck.deck.model import Annotation, AnnotationKind, Chart
from draftdeck.deck.report import ReadingReport, excerpt
from draftdeck.messages import Notice
from draftdeck.text import read_quantity

ANNOTATION_NAMES: dict[str, AnnotationKind] = {kind: kind for kind in get_args(AnnotationKind)} | {
    "goal": "target", "目標": "target", "marker": "event", "イベント": "event", "合計": "sum", "gap": "difference",
    "差": "difference",
}  # fmt: skip
_COLON = re.compile("[:：]")
_JOINT = re.compile(r"->|→|[〜～~–]|\s-\s|\sto\s|から|[,、]")
_LONGEST = 300


def annotated(
    chart: Chart, typed: Iterable[tuple[AnnotationKind, str] | Annotation], report: ReadingReport, place: int | str
) -> Chart:
    """The chart with those annotations that name what its table holds."""
    categories = {key for row in chart.rows for key in spellings(plain(row[0]))}
    series = {key for name in chart.header[1:] for key in spellings(plain(name))}

    def is_sound(annotation: Annotation) -> bool:
        ends = {name_key(annotation.at), name_key(annotation.to)}
        match annotation.kind:
            case "target":
                return read_quantity(annotation.at) is not None
            case "event":
                return name_key(annotation.at) in categories
            case _:
                return len(ends) == 2 and (ends <= categories or (annotation.kind == "difference" and ends <= series))

    annotations = []
    for one in typed:
        readings = [one] if isinstance(one, Annotation) else list(_readings(*one))
        if found := next(filter(is_sound, readings), None):
            annotations.append(found)
        elif readings[0].kind == "target":
            text = excerpt(readings[0].at)
            report.warn(
                place, Notice("this chart's target {excerpt} is not a figure, so it is left out.", excerpt=text)
            )
        else:
            text = excerpt(" -> ".join(filter(None, (readings[0].at, readings[0].to))))
            report.warn(place, Notice("this chart has no categories to mark as {excerpt}.", excerpt=text))
    return chart.model_copy(update={"annotations": annotations})


def _readings(kind: AnnotationKind, text: str) -> Iterator[Annotation]:
    """A name may hold a colon or a dash itself, so every place to cut is tried."""
    text = text[:_LONGEST]
    cuts = [(text, ""), *((text[: colon.start()], text[colon.end() :]) for colon in _COLON.finditer(text))]
    if kind == "target":
        cuts += [(after, before) for before, after in cuts[1:]]
    for where, label in cuts:
        yield Annotation(kind=kind, at=_shown(where), label=_shown(label))
        for joint in _JOINT.finditer(where) if kind in ("sum", "difference") else ():
            start, end = _shown(where[: joint.start()]), _shown(where[joint.end() :])
            yield Annotation(kind=kind, at=start, to=end, label=_shown(label))


def _shown(text: str) -> str:
    return plain(text.strip())
