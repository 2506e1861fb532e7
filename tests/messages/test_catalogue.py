"""The catalogue holds every message and label of the source, and nothing else."""

import ast
import re
import tomllib
from functools import cache
from string import Formatter
from typing import get_args

import polib

from draftdeck.deck import ChartKind, DiagramKind
from draftdeck.making.render import ROLES, THEMES
from draftdeck.making.writer.quick.qualifiers import recurrences_named
from draftdeck.measuring.insights.timeline import Phase
from draftdeck.serving.engine import EngineState
from draftdeck.serving.jobs import Status
from draftdeck_dashboard.words import Words
from tests.support.places import ROOT

CATALOGUE = polib.pofile(ROOT / "src/draftdeck/messages/ja.po")
JAPANESE = {entry.msgid: entry.msgstr for entry in CATALOGUE}
# Where what is raised or warned of reaches the page or Dify. The rest speaks only to a terminal, in English.
SHOWN = re.compile(r"tools/|provider/|.*/(making|deck|limits|text|pipeline|workbench|network|gateway)/")
TELLS = re.compile(r"(?<!Assertion)(?<!Value)(?<!Type)(?<!Key)(?<!NotImplemented)Error$|warn$|warnings\.append$")


@cache
def calls():
    paths = [path for folder in ("src", "dashboard", "tools", "provider") for path in (ROOT / folder).rglob("*.py")]
    return [
        (path.relative_to(ROOT).as_posix(), ast.unparse(node.func), node)
        for path in paths
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call) and node.args
    ]


def templates():
    written = {
        call.args[0].value for _, name, call in calls() if name == "Notice" and isinstance(call.args[0], ast.Constant)
    }
    page = "".join(path.read_text("utf-8") for kind in ("*.py", "*.html") for path in (ROOT / "dashboard").rglob(kind))
    labels = re.findall(r'(?:\b_?t|\bself)\(\s*((?:"[^"]*"\s*)+)', page)
    return written - {"{sentence:no_stop}"} | {"".join(re.findall(r'"([^"]*)"', label)) for label in labels}


def terms():
    """What is looked up by a value, not by a literal."""
    profiles = tomllib.loads((ROOT / "src/draftdeck/serving/engine/profiles.toml").read_text("utf-8"))
    statuses = (*Status, *EngineState, *ROLES, *THEMES, *set(get_args(Phase.__value__)) - {"queue"})
    return {
        *get_args(ChartKind),
        *get_args(DiagramKind),
        *EngineState,
        *recurrences_named("yearly, monthly, weekly, daily, hourly"),
        *(profile["description"] for profile in profiles.values()),
        *(Words("en").status(name) for name in (*statuses, "stopping", "thinking")),
        *("footer", "date", "EMZ or WMZ", "one call", "writer", "replay"),
    }


def fields(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


def test_every_message_has_its_japanese():
    assert sorted(text for text in templates() | terms() if not JAPANESE.get(text)) == []


def test_no_entry_is_dead_or_stands_twice():
    assert sorted(set(JAPANESE) - templates() - terms()) == []
    assert len(JAPANESE) == len(CATALOGUE)


def test_what_a_user_is_told_is_a_notice():
    plain = [
        f"{path}:{call.lineno}"
        for path, name, call in calls()
        if SHOWN.match(path) and TELLS.search(name) and isinstance(last := call.args[-1], ast.Constant | ast.JoinedStr)
        if " " in ast.unparse(last)
    ]

    assert plain == []


def test_a_notice_is_given_just_the_fields_of_its_template():
    for path, name, call in calls():
        if name == "Notice" and isinstance(call.args[0], ast.Constant):
            assert fields(call.args[0].value) == {keyword.arg for keyword in call.keywords}, f"{path}:{call.lineno}"


def test_a_translation_keeps_every_field_flag_and_variable():
    for english, japanese in JAPANESE.items():
        assert fields(english) == fields(japanese), english
        for name in re.findall(r"--[a-z-]+|\b[A-Z]+_[A-Z_]+", english):
            assert name in japanese, english
