"""The catalogue holds every message of the source, and nothing else."""

import json
import re
from collections import Counter
from typing import get_args

import pytest

from draftdeck.deck.model import ChartKind, DiagramKind
from draftdeck.japanese import in_japanese
from draftdeck.japanese.entries import FIELD, MESSAGE, kind_of, parts
from draftdeck.making.writer.quick.qualifiers import recurrences_named
from draftdeck.serving.engine import EngineState
from tests.support.literals import excuses, literals, messages, not_messages, reads_as_english, skeleton

ENTRIES = [
    (part, name, english, japanese)
    for part, tables in parts().items()
    for name, table in tables.items()
    for english, japanese in table.items()
]
TABLES = {name: {english for _, own, english, _ in ENTRIES if own == name} for _, name, _, _ in ENTRIES}


def test_every_message_has_its_japanese():
    known = {skeleton(english) for _, _, english, _ in ENTRIES}

    missing = [
        f'{json.dumps(one.text, ensure_ascii=False)} = ""  # {one.path}:{one.line}'
        for one in messages()
        if one.text not in known
    ]

    assert not missing, "\n".join(
        [
            "Add these to src/draftdeck/japanese/catalogue, with a name in each pair of braces.",
            "List what neither the page nor Dify shows in tests/japanese/not_messages.toml.",
            *missing,
        ]
    )


def test_no_entry_is_dead():
    written = {one.text.lower() for one in literals()}

    dead = [
        f"{part}: {english}"
        for part, _, english, _ in ENTRIES
        if skeleton(english).lower() not in written
        and part != "released.toml"
        and re.search("[A-Za-z]", skeleton(english))
    ]

    assert not dead, "\n".join(["Remove these, or move them to released.toml if a release stored them.", *dead])


def test_no_line_of_what_is_not_a_message_is_dead():
    used = {line for one in literals() if reads_as_english(one) for line in excuses(one)}

    assert {line for lines in not_messages().values() for line in lines} - used == set()


def test_no_entry_stands_twice():
    counts = Counter((name, skeleton(english)) for _, name, english, _ in ENTRIES)

    assert [entry for entry, count in counts.items() if count > 1] == []


def test_a_translation_has_the_same_fields_and_no_other_braces():
    for _, _, english, japanese in ENTRIES:
        fields = FIELD.findall(english)

        assert sorted(fields) == sorted(set(fields)) == sorted(FIELD.findall(japanese)), english
        assert not re.search(r"\{\w*\}", FIELD.sub("…", english + japanese)), english


def test_a_translation_keeps_every_flag_and_variable():
    for _, _, english, japanese in ENTRIES:
        for name in re.findall(r"--[a-z-]+|\b[A-Z]+_[A-Z_]+", english):
            assert name in japanese, english


@pytest.mark.parametrize(
    ("table", "names"),
    [
        ("kind", [*get_args(ChartKind), *get_args(DiagramKind)]),
        ("state", list(EngineState)),
        ("period", recurrences_named("yearly, monthly, weekly, daily, hourly")),
    ],
)
def test_single_words_that_messages_name_have_their_japanese(table, names):
    assert TABLES[table] == set(names)


def example(english, japanese):
    """An entry filled with a message of ours where it takes one, and with what looks like one where it does not."""
    for number, field in enumerate(FIELD.findall(english), 1):
        table = kind_of(field)
        inner = next((entry[2:] for entry in ENTRIES if entry[1] == table and "{" not in entry[2]), None)
        if table == MESSAGE:
            inner = "time ran out", "制限時間に達しました"
        elif table == "outcome":
            inner = "1.5 s", "1.5 秒"
        own = {"n": f"{number},250.5", "word": f"w{number}.x"}.get(table, f"time ran out {number}")
        english = english.replace(f"{{{field}}}", inner[0] if inner else own)
        japanese = japanese.replace(f"{{{field}}}", inner[1] if inner else own)
    return english, japanese


@pytest.mark.parametrize(
    "before", [("", ""), ("Slide 3: ", "スライド 3："), ("a, b.md, line 4: ", "a, b.md の 4 行目：")]
)
def test_no_entry_is_taken_for_another(before):
    for _, name, *entry in ENTRIES:
        english, japanese = example(*entry)
        if name == MESSAGE:
            assert in_japanese(before[0] + english).replace(" ", "") == (before[1] + japanese).replace(" ", "")
