"""A notice is its English to a program, and keeps what translates it wherever it travels."""

import copy
import json

import pytest

from draftdeck.errors import DraftDeckError
from draftdeck.messages import Notice, in_file, joined, on_slide, renumbered, translated, without_stop
from draftdeck.messages.records import KeepsNotices, Said
from draftdeck.messages.transport import packed, unpacked
from provider.notices import attached, detached

LATE = Notice("time ran out")
WARNING = on_slide(3, Notice('"{text}" was left out: {message}.', text="time ran out {0}", message=LATE))
JAPANESE = "スライド 3：「time ran out {0}」は除外しました。理由：制限時間に達しました。"


class Record(KeepsNotices):
    warnings: list[Said]


def test_a_program_gets_the_english_with_its_slide_and_file():
    assert WARNING == 'Slide 3: "time ran out {0}" was left out: time ran out.'
    assert (WARNING.slide, WARNING.file) == (3, None)
    assert in_file(Notice("{file}, {place}", file="a: b.md", place="x"), LATE).file == "a: b.md"
    assert renumbered(WARNING, 12).startswith('Slide 12: "time')


def test_our_words_are_translated_and_a_users_are_not():
    assert translated(WARNING, "ja-JP") == JAPANESE
    assert translated(WARNING, "de") == WARNING
    assert translated("Slide 3: an engine's own words", "ja") == "Slide 3: an engine's own words"


def test_messages_stay_translated_when_they_are_joined_or_lose_their_stop():
    both = joined([without_stop(WARNING), LATE], "; ")

    assert both == f"{WARNING[:-1]}; time ran out"
    assert translated(both, "ja") == f"{JAPANESE}制限時間に達しました"
    assert translated(WARNING + " " + LATE, "ja") == f"{JAPANESE}制限時間に達しました"


@pytest.mark.parametrize(
    "trip",
    [
        lambda notice: str(DraftDeckError(notice)),
        copy.deepcopy,
        lambda notice: unpacked(json.loads(json.dumps(packed({"warnings": [notice]}))))["warnings"][0],
        lambda notice: Record.model_validate_json(Record(warnings=[notice]).model_dump_json()).warnings[0],
        lambda notice: detached(json.dumps({"message": json.dumps(attached(notice))})),
    ],
    ids=["error", "copy", "json", "pydantic", "dify"],
)
def test_a_notice_outlasts(trip):
    assert translated(trip(WARNING), "ja") == JAPANESE


@pytest.mark.parametrize(
    "value", [7, {"template": "{"}, {"template": "{a.__class__}", "fields": {"a": ""}}, {"template": "b", "fields": {}}]
)
def test_a_clients_notice_that_is_not_its_english_is_ignored(value):
    assert type(unpacked({"error": "a", "notices": {"a": value}})["error"]) is str
