"""A paragraph as one line with marks for its formats, so that words can move and take their formats along.

`<s1>…</s1>` stands around words that are set otherwise than the rest, `<f1/>` for a field such as the slide's number,
and `↵` for a line break.
"""

import re
from collections import Counter
from collections.abc import Iterator
from copy import deepcopy
from itertools import groupby

from draftdeck.making.editing.markup import Element, find, first, insert_before, likeness, made, remove, tag
from draftdeck.text import clean

BREAK = "↵"
_MARK = re.compile(rf"(</?s\d+>|<f\d+/>|{BREAK})")
_RUN, _FIELD, _BREAK = map(tag, ("a:r", "a:fld", "a:br"))
# PowerPoint parts runs by these, and a reader sees no difference.
_UNSEEN = {"lang", "altLang", "dirty", "err", "noProof", "smtClean", "smtId"}
_USUAL = ""


class StyledText:
    """An `a:p`, as it was when this was made."""

    def __init__(self, paragraph: Element) -> None:
        self.element, self._was = paragraph, deepcopy(paragraph)
        self._models: dict[str, Element] = {}
        self._words: dict[str, str] = {}
        marked = ""
        for name, own in groupby(self._named(), key=lambda piece: piece[0]):
            words = "".join(text for _, text in own)
            self._words.setdefault(name, words.strip())
            marked += f"<{name}>{words}</{name}>" if name.startswith("s") else words
        self.text = marked.strip()
        self._indent = marked[: len(marked) - len(marked.lstrip())] if self.text else ""

    def rebuilt(self, text: str) -> Element:
        """Returns a copy of the paragraph with this text."""
        paragraph = deepcopy(self._was)
        for piece in list(paragraph.iterchildren(_RUN, _FIELD, _BREAK)):
            remove(piece)
        name = _USUAL
        for token in filter(None, _MARK.split(self._indent + self._with_old_formats(clean(text)))):
            if token == BREAK:
                piece = made("<a:br/>")
                piece.extend(find(self._run(name, ""), "a:rPr[not(a:hlinkClick)]"))
            elif not _MARK.fullmatch(token):
                piece = self._run(name, token)
            elif token[1:-2] in self._models and token.endswith("/>"):
                piece = deepcopy(self._models[token[1:-2]])
            else:
                name = token[1:-1] if token[1:-1] in self._models else _USUAL
                continue
            insert_before(paragraph, piece, ("endParaRPr",))
        return paragraph

    def lost(self, text: str) -> list[str]:
        """Returns the marks of the fields and links that a new text lacks."""
        text = self._with_old_formats(text)
        needed = {name for name, model in self._models.items() if model.tag == _FIELD or (name and _is_a_link(model))}
        marks = (f"<{name}/>" if name.startswith("f") else f"<{name}>" for name in sorted(needed))
        return [mark for mark in marks if mark not in text]

    def _named(self) -> Iterator[tuple[str, str]]:
        runs = find(self._was, "a:r")
        lengths = Counter[bytes]()
        for run in runs:
            lengths[_look(run)] += len(_text(run).strip())
        usual = max(
            runs, key=lambda run: (bool(_text(run).strip()), not _is_a_link(run), lengths[_look(run)]), default=None
        )
        names = {} if usual is None else {_look(usual): _USUAL}
        self._models |= {} if usual is None else {_USUAL: usual}
        name, fields = _USUAL, 0
        for piece in self._was.iterchildren(_RUN, _FIELD, _BREAK):
            if piece.tag == _FIELD:
                fields += 1
                self._models[f"f{fields}"] = piece
                yield (name := _USUAL), f"<f{fields}/>"
            elif piece.tag == _BREAK:
                yield (name := _USUAL), BREAK
            else:
                is_blank = not _text(piece).strip() and _look(piece) not in names
                name = name if is_blank else names.setdefault(_look(piece), f"s{len(names)}")
                self._models.setdefault(name, piece)
                yield name, _text(piece).replace("\n", " ")

    def _with_old_formats(self, text: str) -> str:
        """Words whose marks were left out get them back, if they are still there."""
        for name, words in self._words.items():
            if name and words and f"<{name}>" not in text:
                unmarked = rf"<s\d+>.*?</s\d+>|<f\d+/>|((?<![A-Za-z\d]){re.escape(words)}(?![A-Za-z\d]))"
                if found := next((one for one in re.finditer(unmarked, text) if one[1]), None):
                    text = f"{text[: found.start()]}<{name}>{words}</{name}>{text[found.end() :]}"
        return text

    def _run(self, name: str, text: str) -> Element:
        run = made("<a:r><a:t/></a:r>")
        run[0].text = text
        look = first(self._models[name], "a:rPr") if name in self._models else first(self._was, "*/a:rPr|a:endParaRPr")
        if look is not None:
            run.insert(0, deepcopy(look))
            run[0].tag, run[0].tail = tag("a:rPr"), None
            run[0].attrib.pop("err", "")
        return run


def unmarked(text: str) -> str:
    """Returns the words alone."""
    return " ".join(_MARK.sub(lambda mark: "" if "s" in mark[0] else " ", text).split())


def _text(run: Element) -> str:
    return run.findtext(tag("a:t")) or ""


def _is_a_link(run: Element) -> bool:
    return bool(find(run, "a:rPr/a:hlinkClick"))


def _look(run: Element) -> bytes:
    settings = [pair for look in find(run, "a:rPr") for pair in sorted(look.items()) if pair[0] not in _UNSEEN]
    return repr(settings).encode() + likeness(find(run, "a:rPr/*[not(self::a:ea or self::a:cs or self::a:extLst)]"))
