"""The compressed RTF in which Outlook keeps a body, most often with the mail's HTML inside (MS-OXRTFCP, MS-OXRTFEX)."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from draftdeck import limits
from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.mail.letter import Body
from draftdeck.making.sources.runs import TextRun, shown
from draftdeck.making.sources.unseen import LEFT_OUT, TINY_POINTS
from draftdeck.messages import Notice

_DICTIONARY = (
    rb"{\rtf1\ansi\mac\deff0\deftab720{\fonttbl;}{\f0\fnil \froman \fswiss \fmodern \fscript \fdecor MS Sans Serif"
    rb"SymbolArialTimes New RomanCourier{\colortbl\red0\green0\blue0"
    + b"\r\n"
    + rb"\par \pard\plain\f0\fs20\b\i\u\tab\tx"
)
_WINDOW = 4096
_TOKEN = re.compile(rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([0-9a-fA-F]{2})|\\(.)|([{}])|([^\\{}\r\n]+)", re.DOTALL)
_UNSHOWN = {b"fonttbl", b"colortbl", b"stylesheet", b"info", b"pict", b"object", b"header", b"footer", b"footnote"}
_CHARACTERS = {
    **{b"par": "\n", b"line": "\n", b"row": "\n", b"tab": "\t", b"cell": "\t", b"bullet": "•", b"~": "\xa0"},
    **{b"lquote": "‘", b"rquote": "’", b"ldblquote": "“", b"rdblquote": "”", b"endash": "–", b"emdash": "—"},
    **{b"_": "-", b"\n": "\n", b"\r": "\n"},
}
_FONT_PAGES = {128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 204: 1251, 238: 1250, 0: 1252}


class _State(NamedTuple):
    page: int
    look: TextRun = TextRun("")
    is_skipped: bool = False
    is_stand_in: bool = False
    """RTF that only imitates the HTML."""
    fallback_length: int = 1
    is_white: bool = False
    is_tiny: bool = False
    is_on_fill: bool = False


def rich_body(compressed: bytes, collector: Collector) -> Body | None:
    """None where the mail was written as plain text."""
    rtf = _decompressed(compressed, collector)
    if b"\\fromtext" in rtf[:200] or not rtf.startswith(b"{\\rtf"):
        return None
    is_html = b"\\fromhtml" in rtf[:200]
    runs = []
    for (page, look), pieces in groupby(_pieces(rtf, is_html, collector), lambda piece: piece[:2]):
        data = b"".join(piece[2] for piece in pieces)
        try:
            runs.append(look._replace(text=data.decode(f"cp{page}" if page else "utf-16-le", "replace")))
        except LookupError:
            runs.append(look._replace(text=data.decode("cp1252", "replace")))
    if is_html:
        return Body("".join(run.text for run in runs), is_html=True)
    if any(run.unseen and run.text.strip() for run in runs):
        collector.warn(LEFT_OUT)
    return Body(shown(runs).replace("\t\n", "\n"))


def _decompressed(data: bytes, collector: Collector) -> bytes:
    if data[8:12] != b"LZFu":
        return data[16:]
    # A window's worth of zeros in front stands for the part of the ring that is not written yet.
    text, at = bytearray(_WINDOW) + _DICTIONARY, 16
    start = len(text)
    while at < len(data):
        collector.pause()
        limits.check_size(len(text), Notice("The text of {file}", file=collector.name), limits.MAX_CSV_BYTES)
        flags, at = data[at], at + 1
        for bit in range(8):
            if not flags >> bit & 1:
                text += data[at : at + 1]
                at += 1
                continue
            offset, length = divmod(int.from_bytes(data[at : at + 2]), 16)
            back, at = (len(text) - offset) % _WINDOW, at + 2
            if not back or at > len(data):
                return bytes(text[start:])
            text += (text[-back : len(text) - back + length + 2] * (length + 2))[: length + 2]
    return bytes(text[start:])


def _pieces(rtf: bytes, is_html: bool, collector: Collector) -> Iterator[tuple[int, TextRun, bytes]]:
    """The text that is shown, each piece with its code page, which is 0 for UTF-16."""
    declared = re.search(rb"\\ansicpg(\d{1,5})", rtf[:200])
    usual = int(declared[1]) if declared else 1252
    fonts = re.findall(rb"\\f(\d{1,9})[^;{}]{0,100}?\\fcharset(\d{1,3})", rtf[:100_000])
    pages = {int(font): _FONT_PAGES.get(int(charset), usual) for font, charset in fonts}
    palette = re.search(rb"\\colortbl([^}]{0,20000})", rtf)
    whites = {at for at, colour in enumerate(palette[1].split(b";") if palette else ()) if colour.count(b"255") > 2}
    state, outer, to_skip, is_optional = _State(usual), list[_State](), 0, False
    for token in _TOKEN.finditer(rtf):
        collector.pause()
        word, digits, byte, symbol, brace, text = token.groups()
        number, page = int(digits or 1), state.page
        data = bytes.fromhex(byte.decode()) if byte else symbol if symbol in (b"\\", b"{", b"}") else text or b""
        data, to_skip = data[to_skip:], max(0, to_skip - len(data)) if data else 0
        if brace == b"{":
            outer.append(state)
            limits.check_count(len(outer), 10 * limits.MAX_NESTING, Notice("levels of nesting"), collector.name)
        elif brace:
            state = outer.pop() if outer else state
        elif word == b"htmltag" and is_html:
            state = state._replace(is_stand_in=False, page=usual)
        elif is_optional or word in _UNSHOWN:
            state = state._replace(is_skipped=True)
        elif word == b"u":
            page, data, to_skip = 0, (number % 65_536).to_bytes(2, "little"), state.fallback_length
        elif (word or symbol) in _CHARACTERS:
            page, data = 0, _CHARACTERS[word or symbol].encode("utf-16-le")
        elif word:
            state = _changed(state, word, number, pages.get(number, usual), number in whites)
        is_optional = symbol == b"*"
        if data and not state.is_skipped and not state.is_stand_in:
            is_unseen = state.is_tiny or (state.is_white and not state.is_on_fill)
            yield page, state.look._replace(unseen=True) if is_unseen else state.look, data


def _changed(state: _State, word: bytes, number: int, font_page: int, is_white: bool) -> _State:
    match word:
        case b"htmlrtf":
            return state._replace(is_stand_in=bool(number))
        case b"uc":
            return state._replace(fallback_length=max(number, 0))
        case b"f":
            return state._replace(page=font_page)
        case b"cf":
            return state._replace(is_white=is_white)
        case b"fs":
            return state._replace(is_tiny=number <= 2 * TINY_POINTS)
        case b"intbl" | b"highlight" | b"cbpat" | b"chcbpat":
            return state._replace(is_on_fill=word == b"intbl" or (bool(number) and not is_white))
        case b"pard":
            return state._replace(is_on_fill=False)
        case b"plain":
            return state._replace(look=TextRun(""), is_white=False, is_tiny=False)
        case b"v" | b"deleted":
            return state._replace(look=state.look._replace(hidden=bool(number)))
        case b"strike" | b"striked":
            return state._replace(look=state.look._replace(struck=bool(number)))
        case b"super" | b"sub" | b"nosupersub":
            return state._replace(look=state.look._replace(raised=word == b"super", lowered=word == b"sub"))
    return state
