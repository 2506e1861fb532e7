"""Bytes to text, in whichever encoding a file was saved."""

import codecs
import re

from draftdeck.errors import DraftDeckError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAMPLE = 65_536
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_KANA = re.compile("[ぁ-んァ-ン]")
_APART_FROM_LATIN = re.compile("(?<![A-Za-z])[^\x00-\xff](?![A-Za-z])")
_LINE_END = re.compile("\r+\n|\r")
_CURE = "Save it again as UTF-8 text."


def decode(data: bytes, name: str) -> str:
    """The text of a file, with "\\n" for every line end. `name` is for the error when it is not text."""
    encoding = _encoding(data)
    try:
        text = data.decode(encoding) if encoding else None
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding or "ascii", "ignore").count("\n") + 1
        raise DraftDeckError(f"{name} is damaged or mixes encodings at line {line}. {_CURE}") from None
    if text is None or len(_CONTROL.findall(text[:_SAMPLE])) > 8 + min(len(text), _SAMPLE) // 50:
        raise DraftDeckError(f"{name} is not text in any known encoding. {_CURE}")
    return _LINE_END.sub("\n", re.sub("\r{3,}", lambda run: "\n" * len(run[0]), text)).lstrip("\ufeff")


def _encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if b"\0" in data and (unmarked := _unmarked_utf16(data)):
        return unmarked
    if b"\x1b$B" in data and _attempt(data, "iso2022_jp_ext"):
        return "iso2022_jp_ext"
    if _is_utf8(data):
        return "utf-8"
    # Detectors mistake short Japanese texts, so the two Japanese encodings are tried by hand first.
    if _KANA.search(_attempt(data, "euc_jp")):
        return "euc_jp"
    if _is_cp932(data):
        return "cp932"
    import chardet

    start = max(0, next(re.finditer(b"[\x80-\xff]", data)).start() - 1000)
    guess = chardet.detect(data[start : start + _SAMPLE])["encoding"]
    return guess if guess and _attempt(data, guess) else "cp1252" if guess and _attempt(data, "cp1252") else None


def _attempt(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except (UnicodeError, LookupError):
        return ""


def _unmarked_utf16(data: bytes) -> str | None:
    """Line ends, spaces and digits put a zero on the same side of every pair of bytes."""
    sample = data[:_SAMPLE]
    ascii_units = {
        encoding: len(re.findall("[\n\r -~]", sample.decode(encoding, "ignore")))
        for encoding in ("utf-16-le", "utf-16-be")
    }
    best = max(ascii_units, key=ascii_units.__getitem__)
    is_plain_utf8 = bool(_attempt(data, "utf-8")) and sample.count(0) * 8 < len(sample)
    return best if ascii_units[best] * 100 >= len(sample) and not is_plain_utf8 and _attempt(data, best) else None


def _is_utf8(data: bytes) -> bool:
    """Also true of UTF-8 with a few broken bytes, which any other encoding would turn into nonsense."""
    text = data.decode("utf-8", "replace")
    broken = text.count("\ufffd") - data.count("\ufffd".encode())
    return broken * 4 <= len(text) - len(text.encode("ascii", "ignore"))


def _is_cp932(data: bytes) -> bool:
    """Western accents and quotes also decode as cp932, but to rare kanji or in the middle of Latin words."""
    text = data.decode("cp932", "replace")
    if broken := text.count("\ufffd"):
        return len(_KANA.findall(text)) > broken * 10
    return any(
        "\x81" <= chr(char[0].encode("cp932", "replace")[0]) <= "\x98" for char in _APART_FROM_LATIN.finditer(text)
    )
