"""Keeps a slide's animations on what they were made for, when paragraphs or shapes come and go."""

from collections.abc import Sequence

from draftdeck.making.editing.markup import Element, find, first, remove

_EFFECT = "(ancestor::p:par[p:cTn/@presetClass]|ancestor::p:seq|ancestor::p:video|ancestor::p:audio)[last()]"
_EMPTY_STEPS = "p:timing//*[self::p:par or self::p:seq][p:cTn/p:childTnLst[not(*)]]"


def follow_paragraphs(shape: Element, origins: Sequence[int]) -> None:
    """`origins` gives each paragraph's old index. One that was added has that of the one that it appears with."""
    for span in [one for target in _targets(shape) for one in find(target, "p:txEl/p:pRg")]:
        old = range(int(span.get("st", 0)), int(span.get("end", 0)) + 1)
        if places := [place for place, origin in enumerate(origins) if origin in old]:
            span.attrib.update({"st": str(places[0]), "end": str(places[-1])})
        else:
            _drop(span)
    _tidy(shape)


def remove_shape(shape: Element) -> None:
    """With its animations. Connectors that ended on it stay where they are."""
    for target in _targets(shape):
        _drop(target)
    _tidy(shape)
    for end in find(shape, "//a:stCxn|//a:endCxn"):
        if end.get("id") == _id(shape):
            remove(end)
    while len(find(shape, "parent::p:grpSp/*[*/p:cNvPr]")) == 1:
        shape = first(shape, "..")
    remove(shape)


def is_animated(slide: Element) -> bool:
    return bool(find(slide, "p:timing//p:spTgt"))


def _id(shape: Element) -> str:
    return str(first(shape, "(.//p:cNvPr)[1]/@id", ""))


def _targets(shape: Element) -> list[Element]:
    return [one for one in find(shape, "/*/p:timing//p:spTgt") if one.get("spid") == _id(shape)]


def _drop(target: Element) -> None:
    for effect in find(target, _EFFECT):
        remove(effect)


def _tidy(shape: Element) -> None:
    """A click that no longer shows anything goes too."""
    slide = shape.getroottree().getroot()
    while empty := find(slide, _EMPTY_STEPS):
        for step in empty:
            remove(step)
    for build in () if _targets(shape) else find(slide, "p:timing/p:bldLst/*"):
        if build.get("spid") == _id(shape):
            remove(build)
    for unused in find(slide, "p:timing/p:bldLst[not(*)]|p:timing[p:tnLst[not(*)]]"):
        remove(unused)
