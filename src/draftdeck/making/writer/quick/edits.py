"""Puts a small model's plain lines back into a slide, which keeps its links, emphasis, lists and columns."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from draftdeck.deck import Block, Bullets, Columns, Content, Item, Paragraph, Slide, Span, escape, plain, spans
from draftdeck.making.writer.quick.words import as_line


def with_points(slide: Slide, old: Sequence[str], new: Sequence[str]) -> Slide:
    """`old` are the slide's paragraphs and items, in order and as plain lines."""
    successors = iter(successors_of(old, new))

    def edited(blocks: Sequence[Content]) -> Iterator[Content]:
        for block in blocks:
            if isinstance(block, Paragraph):
                yield from (block.model_copy(update={"text": _text(line, block.text)}) for line in next(successors))
            elif isinstance(block, Bullets):
                items = [
                    item.model_copy(update={"text": _text(line, item.text)})
                    for item in block.items
                    for line in next(successors)
                ]
                yield from (
                    [Bullets(items=_renumbered(items) if len(items) != len(block.items) else items)] if items else []
                )
            else:
                yield block

    blocks: list[Block] = []
    for block in slide.blocks:
        blocks += (
            [Columns(columns=[list(edited(one)) for one in block.columns])]
            if isinstance(block, Columns)
            else edited([block])
        )
    return slide.model_copy(update={"blocks": blocks})


def restyled(line: str, old: str) -> str:
    """Returns a line in which the words that had a style or a link in the old text have it again."""
    pieces, rest = [], line
    for span in spans(old):
        words = span.text.strip()
        position = rest.lower().find(words.lower()) if words and span != Span(span.text) else -1
        if position >= 0 and words != span.link:
            pieces += [escape(rest[:position]), _styled(rest[position : position + len(words)], span)]
            rest = rest[position + len(words) :]
    return "".join([*pieces, escape(rest)])


def _styled(words: str, span: Span) -> str:
    marks = "".join(mark for mark, is_on in (("~~", span.strike), ("**", span.bold), ("*", span.italic)) if is_on)
    text = marks + (f"`{words}`" if span.code else escape(words)) + marks[::-1]
    return f"[{text}](<{span.link}>)" if span.link else text


def _text(line: str, old: str) -> str:
    return old if line == as_line(plain(old)) else restyled(line, old)


def successors_of(old: Sequence[str], new: Sequence[str]) -> list[list[str]]:
    """Returns the lines that take each old one's place. A new line goes to the old one that it is most like."""
    found: list[list[str]] = [[] for _ in old]
    for _, start, end, first, last in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        at = start if start < end else max(0, start - 1)
        for offset, line in enumerate(new[first:last]):
            if end - start == last - first:
                at = start + offset
            elif start < end:
                at = max(range(at, end), key=lambda index: SequenceMatcher(None, old[index], line).ratio())
            found[at].append(line)
    return found


def _renumbered(items: Sequence[Item]) -> list[Item]:
    numbered, last = [], dict[int, int]()
    for item in items:
        last = {level: number for level, number in last.items() if level <= item.level}
        if item.number is not None:
            last[item.level] = last.get(item.level, 0) + 1
        numbered.append(item.model_copy(update={"number": item.number and last[item.level]}))
    return numbered
