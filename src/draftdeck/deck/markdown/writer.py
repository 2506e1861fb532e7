"""Writes the Markdown that reads back as the same deck, and that a person would want to edit."""

import json
import re

from draftdeck.deck.icons import split_icon
from draftdeck.deck.inline import escape, plain
from draftdeck.deck.kinds import WITH_A_CHOSEN_ENTRY
from draftdeck.deck.links import links_comment
from draftdeck.deck.markdown.front_matter import SETTINGS
from draftdeck.deck.markdown.lines import LINE_END, SLIDE_LABEL, masked, unbolded
from draftdeck.deck.markdown.prose import AUTHOR, ITEM, QUOTE, literal
from draftdeck.deck.markdown.replies import DECK_LANGUAGES
from draftdeck.deck.markdown.scanner import is_marked_up
from draftdeck.deck.model import (
    Alignment,
    Annotation,
    Block,
    Bullets,
    Chart,
    Code,
    Columns,
    Deck,
    Diagram,
    Entry,
    Flow,
    Gantt,
    Image,
    Item,
    Link,
    Paragraph,
    Quote,
    Rich,
    Slide,
    Table,
    Tree,
)
from draftdeck.deck.repairs import split_label
from draftdeck.deck.structures import disarmed

_DIVIDERS: dict[Alignment | None, str] = {None: "---", "left": ":--", "center": ":-:", "right": "--:"}
_ASIDE = re.compile(r"(\\[^<])|\\?<(?=!--|/?think|img\s|/div>)|(?<=!)\[|\[(?=\^|[^\[\]]*\]:)|＊(?=＊)", re.I)
_DISARMED = {"<": "&lt;", "[": "\\[", "＊": "&#xFF0A;"}
_SIGN = re.compile(r"[\[\]<>`\\*＊_~]|&(?=#?\w+;)")
_READ_SPECIALLY = re.compile(r"\||｜|\+[-=:]|(?:Table)?: |===|\[[ xX]\] |\[!")


def to_markdown(deck: Deck) -> str:
    """The deck as Markdown. A deck with only slides gives just those, so it can stand in a prompt or another deck."""
    fields = {name: value for name in SETTINGS if (value := getattr(deck, name))}
    if deck.slides and deck.slides[0].kind == "section":
        fields.setdefault("title", "")  # or the section would be read as the cover
    parts = (
        ["\n".join(["---", *(f"{name}: {_scalar(value)}" for name, value in fields.items()), "---"])] if fields else []
    )
    parts += _unseen(deck)
    for index, slide in enumerate(deck.slides):
        repeats_cover = index == 0 and plain(slide.title) == plain(deck.title)
        parts.append(slide_markdown(slide, marks_section=repeats_cover))
    return "\n\n".join(parts) + "\n"


def slide_markdown(slide: Slide, marks_section: bool = False) -> str:
    if slide.kind == "content":
        heading = _heading("##", slide.title)
    else:
        has_content = slide.blocks or slide.takeaway or slide.source
        heading = _heading("#", slide.title) + (" {.section}" if has_content or marks_section else "")
    below = [*_remark("takeaway", slide.takeaway), *_remark("source", slide.source), *_unseen(slide)]
    return "\n\n".join([heading, *_remark("lead", slide.lead), *_blocks(slide.blocks), *below])


def _remark(name: str, text: Rich) -> list[str]:
    return [f"::: {name}\n{_line(text)}\n:::"] if text.strip() else []


def _scalar(value: str) -> str:
    is_plain = value == value.strip() and re.match(r"\w", value) and not re.search(r": | #|\n|:$", value)
    return value if is_plain else json.dumps(value, ensure_ascii=False)


def _inline(rich: Rich) -> str:
    """On one line, with nothing that would be taken out of it as a comment or a picture."""
    text = LINE_END.sub("<br>", rich.strip())
    pieces = re.split(r"((?<!\\)`[^`]+`(?!`))", text)
    pieces[::2] = [_ASIDE.sub(lambda mark: mark[1] or _DISARMED[mark[0][-1]], piece) for piece in pieces[::2]]
    return "".join(pieces)


def _guarded(text: str) -> str:
    return f"\\ {text}" if literal(f"\\{text}") != text else f"\\{text}"


def _line(rich: Rich) -> str:
    text = _inline(rich)
    is_special = is_marked_up(text) or ITEM.match(text) or QUOTE.match(text) or _READ_SPECIALLY.match(text)
    return _guarded(text) if is_special or literal(text) != text else text


def _heading(marks: str, title: Rich) -> str:
    text = _inline(title)
    is_special = SLIDE_LABEL.match(text.replace("**", "")) or unbolded(text) != text or is_marked_up(f"- {text}")
    text = _guarded(text) if text and (is_special or literal(text) != text) else text
    return f"{marks} {re.sub(r'(?<![^ ])#(?=#*$)|(?<!\\)\{(?=[^{}]*\}$)', r'\\\g<0>', text)}".rstrip()


def _item(rich: Rich) -> str:
    text = _inline(rich)
    is_special = is_marked_up(f"- {text}") or _READ_SPECIALLY.match(text) or literal(text) != text
    return _guarded(text) if is_special or split_icon(text)[0] else text


def _icon(name: str) -> str:
    return f":{name}: " if name else ""


def _unseen(part: Slide | Deck) -> list[str]:
    links = [links_comment(part.links)] if part.links else []
    return [*_plain_block("notes", part.notes), *_plain_block("evidence", part.evidence), *links]


def _plain_block(name: str, content: str) -> list[str]:
    texts = [_inline(escape(text)) for text in LINE_END.split(content.strip())]
    body = "\n".join(
        _guarded(text) if text and (is_marked_up(text) or literal(text) != text) else text for text in texts
    )
    return [f"::: {name}\n{body}\n:::"] if body else []


def _blocks(blocks: list[Block]) -> list[str]:
    parts = []
    for index, block in enumerate(blocks):
        if index and isinstance(block, Bullets) and isinstance(blocks[index - 1], Bullets):
            parts.append("<!-- -->")
        parts.append(_block(block))
    return parts


def _block(block: Block) -> str:
    match block:
        case Paragraph():
            return _heading("###", block.text) if block.heading else _line(block.text)
        case Bullets():
            return _list(block.items)
        case Table():
            return _table(block.header, block.rows, block.align)
        case Chart():
            options = _names("highlight", block.highlight) + _names("warn", block.warn)
            options += "".join(map(_annotation, block.annotations))
            return f"::: chart {block.kind}{options}\n{_table(block.header, block.rows, [])}\n:::"
        case Diagram():
            axes = _option("x", block.x_axis) + _option("y", block.y_axis)
            return "\n".join([f"::: {block.kind}{axes}", *(_entry(entry, block) for entry in block.entries), ":::"])
        case Gantt():
            return f"::: gantt\n{_table(block.header, block.rows, [])}\n:::"
        case Flow():
            return "\n".join(["::: flow", *map(_link, block.links), ":::"])
        case Tree():
            return f"::: tree\n{_list(block.items)}\n:::"
        case Quote():
            text = _line(block.text)
            text = _guarded(text) if AUTHOR.match(text) else text
            return f"> {text}\n> — {_inline(block.author)}" if block.author else f"> {text}"
        case Code():
            # Backticks around Markdown are how a model wraps its reply; tildes never are.
            may_wrap = block.language.lower() in DECK_LANGUAGES or (
                not block.language and re.search("^[#-]|think", block.text, re.M)
            )
            mark = "~" if may_wrap else "`"
            fence = mark * max(3, *(len(run) + 1 for run in re.findall(f"{mark}+|$", block.text)))
            return f"{fence}{block.language}\n{block.text}\n{fence}"
        case Image():
            path = f"<{block.path}>" if re.search(r'[\s()"%]', block.path) else block.path
            alt = " ".join(block.alt.split())
            alt = _SIGN.sub(_entity, alt)
            return f"![{alt}]({path})"
        case Columns():
            columns = ["\n".join(["::: column", "\n\n".join(_blocks([*column])), ":::"]) for column in block.columns]
            return "\n".join([":::: columns", *columns, "::::"])


def _entity(sign: re.Match[str]) -> str:
    return f"&#{ord(sign[0])};"


def _option(name: str, text: Rich) -> str:
    return f" {name}={json.dumps(_inline(text).replace('\t', '&#9;'), ensure_ascii=False)}" if text else ""


def _names(option: str, names: list[str]) -> str:
    return _option(option, ", ".join(_SIGN.sub(_entity, name) for name in names))


def _annotation(annotation: Annotation) -> str:
    at, to, label = (_SIGN.sub(_entity, text) for text in (annotation.at, annotation.to, annotation.label))
    return _option(annotation.kind, at + (f" -> {to}" if to else "") + (f": {label}" if label else ""))


def _list(items: list[Item]) -> str:
    markers = ("-" if item.number is None else f"{item.number}." for item in items)
    pairs = zip(markers, items, strict=True)
    return "\n".join(f"{'    ' * item.level}{marker} {_icon(item.icon)}{_item(item.text)}" for marker, item in pairs)


def _link(link: Link) -> str:
    source, target, label = (disarmed(_inline(text)) for text in (link.source, link.target, link.label))
    return f"- {_item(f'{source} -> {target}: {label}' if label else f'{source} -> {target}')}"


def _entry(entry: Entry, diagram: Diagram) -> str:
    label = _item(entry.label)
    others = [other for other in diagram.entries if other is not entry]
    is_chosen = diagram.kind in WITH_A_CHOSEN_ENTRY and others and not any("*" in other.label for other in others)
    needs_guard = unbolded(label) != label and not (is_chosen and re.fullmatch(r"\*\*[^*:：\\]+\*\*", label))
    if len(split_label(literal(label))) > 1 or needs_guard or label.endswith("\\") or not label:
        label += "&#8203;" if not label else "\\"
    return "\n".join([f"- {_icon(entry.icon)}{label}", *(f"    - {_item(detail)}" for detail in entry.details)])


def _table(header: list[Rich], rows: list[list[Rich]], align: list[Alignment | None]) -> str:
    def row(cells: list[Rich]) -> str:
        return "| " + " | ".join(_cell(cell) for cell in cells) + " |"

    divider = "|".join(_DIVIDERS[align[index] if index < len(align) else None] for index in range(len(header)))
    return "\n".join([row(header), f"|{divider}|", *map(row, rows)])


def _cell(rich: Rich) -> str:
    """A backtick with no partner in its cell would pair with one in the next, and hide the pipe between them."""
    text = _inline(rich)
    mask = masked(text)
    text = re.sub("`", lambda tick: "\\`" if mask[tick.start()] == "`" else "`", text)
    return re.sub(r"^(?=:?-{3})", r"\\", text.replace("|", "\\|"))
