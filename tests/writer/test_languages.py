"""A language that we cannot tell is the source's own, never English."""

import io
import re
import zipfile

import pytest

from draftdeck.errors import DraftDeckError
from draftdeck.pipeline import Brief, Model, Reply, Upload, make_deck, plan_deck, revise_deck
from tests.support.planned import MEMO
from tests.support.scripted import scripted_model

POLISH = """# Raport kwartalny

## Sprzedaż

Sprzedaż wzrosła we wrześniu o 12% i to dobry znak. Zarząd chce, by zespół otworzył nowy magazyn w Łodzi.
Koszty transportu spadły po zmianie przewoźnika. Klienci częściej zamawiają przez internet.

## Wyniki

| Miasto | Sprzedaż |
|---|--:|
| Łódź | 55 |
| Kraków | 30 |
"""
SOURCE = Upload("raport.md", POLISH.encode())


def instructions(job):
    requests = []
    model = Model(lambda request: requests.append(request) or Reply("?"), context_tokens=131_072)
    try:
        job(model)
    except DraftDeckError:
        assert requests
    return "\n".join(request.messages[0].content for request in requests)


def test_a_polish_source_gives_a_polish_deck_with_no_english_marks():
    outcome = make_deck(Brief([SOURCE]), scripted_model())
    file = zipfile.ZipFile(io.BytesIO(outcome.pptx))
    parts = [file.read(name).decode() for name in file.namelist() if re.match(r"ppt/(slides|charts)/\w+\.xml", name)]

    assert (outcome.model_slides, outcome.warnings, outcome.deck.lang) == (1, (), "")
    assert outcome.deck.slides[1].title == "Wyniki"
    assert set(re.findall(r' lang="([^"]*)"', "".join(parts))) == {"x-none"}
    assert "lang:" not in plan_deck(Brief([SOURCE]), scripted_model()).markdown


@pytest.mark.parametrize(
    ("job", "words"),
    [
        (lambda model: make_deck(Brief([SOURCE], "Results for the board"), model), "the language of the source"),
        (lambda model: make_deck(Brief([SOURCE], plan="## Sprzedaż"), model), "the language of the source"),
        (lambda model: make_deck(Brief([SOURCE], writer="quick"), model), "the language of the text"),
        (lambda model: make_deck(Brief(topic="Raport kwartalny", writer="quick"), model), "the language of the topic"),
    ],
    ids=["storyline", "slide", "quick", "topic"],
)
def test_no_prompt_orders_english(job, words):
    said = instructions(job)

    assert (words in said, "in English" in said) == (True, False)


def test_a_polish_deck_is_not_revised_into_the_language_of_its_sources():
    def ask(request):
        said.append(request.messages[0].content)
        return Reply('{"slides": [{"from": "2", "change": "Shorten it"}, {"from": "3", "change": ""}]}')

    said = []
    with pytest.raises(DraftDeckError):
        revise_deck(POLISH, None, "Shorten it", Model(ask, context_tokens=131_072), sources=[MEMO], kind="report")

    assert "all in the language of the deck" in said[-1]


def test_english_can_still_be_asked_for():
    assert "a slide in English" in instructions(
        lambda model: make_deck(Brief([SOURCE], language="en", writer="quick"), model)
    )
