"""The text of a mail's bytes. Japanese programs send Windows' characters, such as ①㈱髙, under the standard names."""

import binascii
import codecs
import re
from contextlib import suppress

from draftdeck.making.sources.collector import Collector
from draftdeck.text import decode

_SUPERSETS = {
    **dict.fromkeys(("shiftjis", "sjis", "xsjis", "windows31j", "mskanji", "csshiftjis", "xmscp932"), "cp932"),
    **dict.fromkeys(("iso88591", "latin1"), "cp1252"),
    **dict.fromkeys(("gb2312", "gbk"), "gb18030"),
    **dict.fromkeys(("euckr", "ksc56011987"), "cp949"),
    "windows874": "cp874",
}
_CHARSET = re.compile(r"utf-(?:8|7|16.*)|cp\d+|iso8859-\d+|iso2022_kr|koi8-.|big5.*|gb18030|tis-620|.*_jis_2004")
_SHIFT = re.compile(rb"(\x1b\$\(?[@-Q]|\x1b\([BHIJ]|[\x0e\x0f])")
_EUC_PAIRS = re.compile(rb"((?:[\xa1-\xfe]{2})+|\x8e.|\x8f..)", re.DOTALL)
_WORD = r"=\?([\w.:-]{1,40})(?:\*[\w-]{1,20})?\?([BbQq])\?([^?]{0,2000})\?="
_WORDS = re.compile(rf"{_WORD}(?:\s*{_WORD})*")


def decoded(data: bytes, charset: str, collector: Collector) -> str:
    """With "\\n" for every line end. The bytes count for more than the name, which is often wrong or missing."""
    return re.sub(r"\r+\n?", "\n", _text(data, charset.lower(), collector)).lstrip("\ufeff")


def header_text(raw: str, collector: Collector) -> str:
    """A header as a mail program shows it, from the parser's text, in which other bytes than ASCII are escaped."""
    text = decoded(raw.encode("utf-8", "surrogateescape"), "", collector)
    return " ".join(_WORDS.sub(lambda words: _joined_words(words[0], collector), text).split())


def _joined_words(words: str, collector: Collector) -> str:
    """A character may be cut between two encoded words."""
    runs: list[tuple[str, bytes]] = []
    for charset, kind, payload in re.findall(_WORD, words):
        data = payload.encode()
        data = from_base64(data) if kind in "Bb" else binascii.a2b_qp(data, header=True)
        runs.append((charset, runs.pop()[1] + data if runs and runs[-1][0] == charset else data))
    return "".join(decoded(data, charset, collector) for charset, data in runs)


def from_base64(data: bytes) -> bytes:
    """As much as can be read: padding is often missing."""
    for padding in (b"", b"==", b"A=="):
        with suppress(binascii.Error):
            return binascii.a2b_base64(data + padding)
    return b""


def _text(data: bytes, charset: str, collector: Collector) -> str:
    name = re.sub("[^a-z0-9]", "", charset)
    is_wide = name == "utf7" or (name.startswith("utf16") and b"\0" in data)
    if not is_wide and re.search(rb"\x1b\$\(?[@-Q]|\x1b\(I", data):
        return _from_iso_2022(data, collector)
    with suppress(UnicodeError):
        if not is_wide:
            return data.decode()
    if name in ("eucjp", "xeucjp"):
        return "".join(map(_from_euc, _EUC_PAIRS.split(data)))
    with suppress(UnicodeError, LookupError, ValueError):
        codec = codecs.lookup(_SUPERSETS.get(name, charset)).name
        if _CHARSET.fullmatch(codec) and (is_wide or not codec.startswith("utf-16")):
            return data.decode(codec)
    return decode(data, collector.name, collector.keep_warning)


def _from_iso_2022(data: bytes, collector: Collector) -> str:
    pieces = _SHIFT.split(data)
    texts = []
    for shift, run in zip([b"", *pieces[1::2]], pieces[::2], strict=True):
        collector.pause()
        if shift in (b"\x1b$B", b"\x1b$@"):
            texts += [_from_rows(piece) if piece > b" " else piece.decode() for piece in re.split(rb"([\0- ])", run)]
        elif shift in (b"\x1b(I", b"\x0e"):
            texts.append(bytes(byte | 0x80 if byte > 0x20 else byte for byte in run).decode("cp932", "replace"))
        elif shift.startswith(b"\x1b$"):
            texts.append((shift + run).decode("iso2022_jp_2004" if shift[-1:] in b"OPQ" else "iso2022_jp_2", "replace"))
        else:
            texts.append(run.decode("cp932", "replace"))
    return "".join(texts)


def _from_euc(run: bytes) -> str:
    return _from_rows(bytes(byte & 0x7F for byte in run)) if run[:1] > b"\xa0" else run.decode("euc_jp", "replace")


def _from_rows(pairs: bytes) -> str:
    """JIS rows and cells through Shift_JIS, where Python knows the rows that Windows adds."""
    shifted = bytearray()
    for row, cell in zip(pairs[::2], pairs[1::2], strict=False):
        shifted.append(((row + 1) // 2 + (0x70 if row < 0x5F else 0xB0)) & 0xFF)
        shifted.append((cell + (0x1F + (cell >= 0x60) if row % 2 else 0x7E)) & 0xFF)
    return shifted.decode("cp932", "replace")
