"""Bytes to text, in whichever encoding a file was saved."""

import codecs
from collections.abc import Callable

from draftdeck.errors import DraftDeckError
from draftdeck.messages import Notice

_EXPECTED = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp932", "cp1252")
_OTHERS = ("euc_jis_2004", "iso2022_jp_2", "iso2022_jp_ext", "gb18030", "big5hkscs", "cp949", "cp1251", "koi8-r")
_OTHER_LATIN = ("cp1250", "cp1254", "cp1257")
# On a few short lines the scores are close, and cp932 and cp1252 are what our users' programs save.
_WEIGHTS = {"cp932": 2, "cp1252": 3, **dict.fromkeys(_OTHER_LATIN, 2.5)}


def decode(data: bytes, name: str, warn: Callable[[str], None] = lambda message: None) -> str:
    """The text of a file, with "\\n" for every line end. `warn` hears of an encoding that may be a wrong guess."""
    detected = _detected(data)
    # A few control characters make chardet call any text binary.
    encoding = detected or "utf-8"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        if not detected:
            raise DraftDeckError(
                Notice("{file} is not text in any known encoding. Save it again as UTF-8 text.", file=name)
            ) from None
        line = data[: error.start].decode(encoding, "ignore").count("\n") + 1
        raise DraftDeckError(
            Notice(
                "{file} is damaged or mixes encodings at line {line}. Save it again as UTF-8 text.",
                file=name,
                line=line,
            )
        ) from None
    # The Latin code pages share many letters, and a guess that changes none of them is no risk.
    if encoding not in _EXPECTED and not (encoding in _OTHER_LATIN and text == data.decode("cp1252", "replace")):
        warn(
            Notice(
                "{file} was read in the encoding {encoding}. If its letters look wrong, save it again as UTF-8 text.",
                file=name,
                encoding=encoding,
            )
        )
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff")


def _detected(data: bytes) -> str | None:
    import chardet

    # Chardet judges by the first few pages, and lines of plain ASCII only favour the Latin encodings.
    is_wide = b"\0" in data or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    lines = () if is_wide else (line for line in data.splitlines(keepends=True) if not line.isascii())
    guesses = chardet.detect_all(
        b"".join(lines) or data,
        ignore_threshold=True,
        include_encodings=_EXPECTED + _OTHERS + _OTHER_LATIN,
        compat_names=False,
    )
    best = max(guesses, key=lambda guess: guess["confidence"] * _WEIGHTS.get(guess["encoding"] or "", 1))
    return best["encoding"]
