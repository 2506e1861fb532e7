"""True and false figures about short sources, which are model-written and model-labelled."""

import json

import pytest

from draftdeck.pipeline import Upload, check_deck
from tests.support.places import DATA

CASES, PAIRS = (
    [json.loads(line) for line in (DATA / name).read_text(encoding="utf-8").splitlines()]
    for name in ("figures.jsonl", "figure_pairs.jsonl")
)


def audited(source, slide, title="Results"):
    return check_deck(Upload("deck.md", f"## {title}\n\n{slide}".encode()), [Upload("source.md", source.encode())])


@pytest.mark.parametrize("case", CASES, ids=[case["kind"] for case in CASES])
def test_a_false_figure_is_unsupported_and_a_true_one_is_not(case):
    assert (audited(case["source"], case["slide"]).counts["unsupported"] == 0) == case["true"]


def refused(source, slide):
    text = slide if slide.startswith(("|", ":")) else f"- {slide}"
    return [claim.reason for claim in audited(source, text).claims if claim.verdict == "unsupported"]


@pytest.mark.parametrize("case", PAIRS, ids=[case["true"][:40] for case in PAIRS])
def test_each_kind_of_false_figure_is_told_from_the_true_one(case):
    assert refused(case["source"], case["true"]) == []
    assert [slide for slide in case["false"] if not refused(case["source"], slide)] == []
