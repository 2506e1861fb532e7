"""A larger model's recorded replies for a model-written meeting note and sales export, whose figures are invented.

A reply is filed under what it answers and not under the prompt's bytes, so rewording a prompt needs no new recording.
"""

import json
import re

from draftdeck.pipeline import Brief, Model, Reply, Upload
from tests.support.places import DATA
from tests.support.planned import numbered_lines, slide_number

FOLDER = DATA / "recorded" / "monthly-review-ja"
SOURCES = [Upload(name, (FOLDER / name).read_bytes()) for name in ("月次会議メモ.docx", "売上明細_9-11月.xlsx")]
ASKED = {
    "topic": "11月度の営業実績レビューと今後の対応",
    "audience": "経営会議（社長・役員）",
    "slides": 8,
    "language": "ja",
}
BRIEF = Brief(SOURCES, **ASKED)


def key_of(request):
    subject = (
        re.sub(r" <.*?>", "", numbered_lines(request)[0])
        if request.purpose == "review"
        else slide_number(request) or ""
    )
    return f"{request.purpose} {subject}".strip()


def replies():
    return json.loads((FOLDER / "replies.json").read_text(encoding="utf-8"))


def recorded_model():
    """Raises `KeyError` for a call that the recorded run did not make."""
    recorded = {_unspelled(key): reply for key, reply in replies().items()}
    return Model(lambda request: Reply(recorded[_unspelled(key_of(request))]), 131_072)


def _unspelled(key):
    """A review is found by its first line, however house style rounds the figures in that."""
    return re.sub(r"\d[\d.,]*", "#", key) if key.startswith("review") else key
