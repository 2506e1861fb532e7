"""A title as the name of a file that any system can save, and that still means the same."""

import re

from draftdeck.text.characters import clean

_MOST_CHARACTERS = 80
_MOST_BYTES = 240
# Windows forbids these, but not their full-width forms. A hyphen or a space would turn 1/2 and 10:30 into other things.
_LOOKALIKES = str.maketrans('\\/:*?<>|"', "＼／：＊？＜＞｜'")
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_DEVICE = re.compile(r"(?i)^(con|prn|aux|nul|com\d|lpt\d)(?= *\.|$)")


def file_name(title: str, suffix: str) -> str:
    """`Budget v2.5: Q3/Q4 R&D` gives `Budget v2.5 - Q3／Q4 R&D.pptx`. A title that ends in `suffix` gets no second."""
    stem = " ".join(_DIRECTION_MARKS.sub("", clean(title)).split())
    stem = re.sub(rf"(?i){re.escape(suffix)}$", "", stem)
    stem = re.sub(" ?: ", " - ", stem).lstrip(" ./\\").translate(_LOOKALIKES)
    stem = stem[:_MOST_CHARACTERS]
    while len(stem.encode()) > _MOST_BYTES:
        stem = stem[:-1]
    return _DEVICE.sub(r"\1_", stem.rstrip(" .") or "deck") + suffix
