import json

import pytest

from tests.support import hand_made as made
from tests.support.command import draftdeck
from tests.support.replay import ReplayEngine

HEADLINE = json.dumps({"headline": "We must leave", "visual": "keep", "bullets": ["The lease ends"]})


@pytest.fixture
def deck(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    made.add_slide(deck := made.new_deck(), "Why", "The lease ends")
    deck.save(path := tmp_path / "move.pptx")
    return path


@pytest.mark.parametrize(
    ("options", "output", "original"),
    [((), "move.revised.pptx", "move.pptx"), (("-o", "move.pptx", "--force"), "move.pptx", "move.bak1.pptx")],
)
def test_a_powerpoint_file_is_revised_and_never_lost(deck, options, output, original):
    before = deck.read_bytes()

    with ReplayEngine(lambda _: HEADLINE) as engine:
        result = draftdeck("revise", deck.name, "Say it", "--slide", 1, "--url", engine.url, "--json", *options)

    job = json.loads(result.stdout)
    assert (job["output"], job["changes"], job["kind"]) == (output, ['Slide 1: rewrote "We must leave".'], "revision")
    assert made.lines_of(made.opened(deck.with_name(output).read_bytes()).slides[0])[0] == "We must leave"
    assert deck.with_name(original).read_bytes() == before


def test_a_damaged_file_is_refused_before_a_model_starts(deck):
    deck.write_bytes(deck.read_bytes()[:-300])

    result = draftdeck("revise", deck.name, "Shorten it")

    [line] = result.stderr.splitlines()
    assert (result.returncode, "move.pptx" in line, "damaged" in line) == (1, True, True)
