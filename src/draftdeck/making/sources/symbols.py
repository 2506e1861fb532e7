"""Fonts that draw symbols in place of letters: `m` in Symbol is μ, and `o` in Wingdings an empty box."""

import re
from functools import lru_cache

UNKNOWN = "\ufffd"

# Office stores a symbol either as its letter or in the private use area, from here on.
_PRIVATE_USE = 0xF000
# For each font, the characters from a code on. Pictures that say nothing in a report are not listed.
_FONTS = {
    "symbol": {
        0x21: "!∀#∃%&∋()*+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
        0xA1: "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…│─↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑",
        0xF1: "⟩∫",
    },
    "wingdings": {
        0x21: "✏✂✁",
        0x28: "☎✆✉✉",
        0x36: "⌛⌨",
        0x3E: "✇✍✍✌👌👍👎☜☞☝☟✋☺😐☹💣☠⚐⚑✈☼💧❄",
        0x6C: "●❍■☐◻❑❒⬧⧫◆❖⬥☒",
        0x80: "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿",
        0x9E: "·•▪○○○◉◎○▪☐",
        0xAA: "✦★✶✴✹✵",
        0xD7: "◄➢▲▼",
        0xDF: "←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⬄⇳⬁⬀⬃⬂",
        0xFB: "✗✓☒☑",
    },
    "wingdings2": {
        0x4F: "✗✓☒☑☒☒",
        0x69: "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿",
        0x95: "•●●●○○○○◉◉▪■■■☐☐☐☐",
    },
    "wingdings3": {
        0x21: "←→↑↓↖↗↙↘",
        0x66: "←→↑↓↖↗↙↘↔↕▲▼△▽◀▶◁▷",
        0x7C: "◀▶▲",
        0x80: "▼▲▼◀▶",
    },
    "webdings": {0x33: "◀▶▲▼", 0x3C: "■●", 0x61: "✓", 0x63: "☐", 0x67: "■", 0x6E: "●", 0x72: "✗"},
}
_NAME = re.compile(r"(?:[a-z]{6}\+)?(symbol|wingdings[23]?|webdings)(?:mt|regular)?")


def is_symbol_font(font: str) -> bool:
    return bool(_table(font))


def in_unicode(text: str, font: str) -> str:
    """What the font draws for the text, with `UNKNOWN` for a symbol that is not listed. Other fonts change nothing."""
    table = _table(font)
    return text.translate(table) if table else text


def bullet_box(bullet: str, font: str) -> str:
    """The check box that a list has for a bullet; empty for any other bullet."""
    drawn = in_unicode(bullet, font)
    return drawn if drawn in ("☐", "☑", "☒") else ""


@lru_cache(maxsize=256)
def _table(font: str) -> dict[int, str]:
    name = _NAME.fullmatch(re.sub(r"""[-\s"']""", "", font.lower()))
    if not name:
        return {}
    table = dict.fromkeys(range(0x21, 0x100), UNKNOWN) | {0x20: " ", 0xA0: " "}
    for first, characters in _FONTS[name[1]].items():
        table.update(enumerate(characters, first))
    return table | {_PRIVATE_USE + code: character for code, character in table.items()}
