"""Which characters a slide can hold, and how wide they are."""

import re
import unicodedata
from functools import cache

_BREAK = re.compile("\r\n|[\r\v\f\x85\u2028\u2029]")
# Terminal colours, what XML forbids, and editors' invisible marks. Joiners stay: emoji and Persian need them.
_UNWANTED = re.compile(
    "\x1b\\[[0-9;]{0,20}m|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\ud800-\udfff\ufdd0-\ufdef\ufeff\ufffe\uffff]"
)


def clean(text: str) -> str:
    """The text in composed form, with every kind of break as a newline and nothing that XML forbids."""
    # Breaks and all that is unwanted are unprintable, and this test is far quicker than the search for them.
    if not text.replace("\n", "").isprintable():
        text = _UNWANTED.sub("", _BREAK.sub("\n", text))
    if unicodedata.is_normalized("NFC", text):
        return text
    # Macs split が in two. Only such pairs are composed: NFC would also replace the kanji variants in people's names.
    return re.sub(".[\u0300-\u036f\u1160-\u11ff\u3099\u309a]{1,4}", _composed, text)


def _composed(letter: re.Match[str]) -> str:
    return unicodedata.normalize("NFC", letter[0])


def is_wide(char: str) -> bool:
    """Whether a character takes a whole em in Japanese text, as kanji, kana, arrows and circled digits do."""
    if char < "\u1100":
        return False
    width = unicodedata.east_asian_width(char)
    return width in ("W", "F") or (width == "A" and char >= "\u2100") or char in "…‥※"


def normalise(text: str) -> str:
    """Full-width digits and marks become their plain forms, each in its own place."""
    return text if text.isascii() else "".join(map(_plain_form, text))


def folded(text: str) -> str:
    """Returns the form in which two names are compared: without case, width or spaces."""
    return "".join(normalise(text).casefold().split())


@cache
def _plain_form(char: str) -> str:
    # As plain digits, raised and circled ones would fuse with their neighbours.
    plain = unicodedata.normalize("NFKC", char)
    return plain if len(plain) == 1 and unicodedata.category(char) != "No" else char
