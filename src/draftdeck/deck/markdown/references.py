"""Reference links and footnotes, whose targets stand elsewhere in the file."""

import re

from draftdeck.deck.markdown.lines import FENCE, NumberedLine, closes_fence, masked

_DEFINITION = re.compile(r"""\s{0,3}\[([^\[\]^]+)\]:\s+<?([^\s<>]+)>?(?:\s+["'(].*)?\s*$""")
_REFERENCE = re.compile(r"\[([^\[\]]+)\](?:\[([^\[\]]*)\])?(?![(:])")
_FOOTNOTE = re.compile(r"(?<!\\)\[\^([\w-]{1,20})\](:?)")
_LONGEST_TARGET = 2000


def with_references_resolved(lines: list[NumberedLine]) -> list[NumberedLine]:
    """Links get their targets inline, and `[^1]` reads `[1]`. A definition that nothing uses stays as text."""
    if not any("]:" in line.text for line in lines):
        return lines
    prose = _outside_code(lines)
    definitions = {index: found for index in prose if (found := _DEFINITION.match(lines[index].text))}
    targets = {found[1].lower(): found[2] for found in definitions.values() if len(found[2]) <= _LONGEST_TARGET}
    used = set()

    def inlined(reference: re.Match[str], mask: str) -> str:
        label = (reference[2] or reference[1]).lower()
        if label not in targets or mask[reference.start()] == "\0":
            return reference[0]
        used.add(label)
        return f"[{reference[1]}]({targets[label]})"

    resolved = list(lines)
    for index in prose:
        number, text = lines[index]
        if "[" in text and index not in definitions:
            mask = masked(text)
            text = _REFERENCE.sub(lambda reference: inlined(reference, mask), text)  # noqa: B023
            resolved[index] = NumberedLine(number, text if "`" in text else _FOOTNOTE.sub(r"[\1]", text))
    for index, found in definitions.items():
        if found[1].lower() in used:
            resolved[index] = NumberedLine(lines[index].number, "")
    return resolved


def _outside_code(lines: list[NumberedLine]) -> list[int]:
    indexes, marks = [], ""
    for index, (_, text) in enumerate(lines):
        if marks:
            marks = "" if closes_fence(text, marks) else marks
        elif fence := FENCE.match(text):
            marks = fence[1]
        else:
            indexes.append(index)
    return indexes
