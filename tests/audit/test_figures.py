"""True and false figures about short sources, which are model-written and model-labelled."""

import json

import pytest

from draftdeck.pipeline import Upload, check_deck
from tests.support.places import DATA

CASES = [json.loads(line) for line in (DATA / "figures.jsonl").read_text(encoding="utf-8").splitlines()]


def audited(source, slide, title="Results"):
    return check_deck(Upload("deck.md", f"## {title}\n\n{slide}".encode()), [Upload("source.md", source.encode())])


@pytest.mark.parametrize("case", CASES, ids=[case["kind"] for case in CASES])
def test_a_false_figure_is_unsupported_and_a_true_one_is_not(case):
    assert (audited(case["source"], case["slide"]).counts["unsupported"] == 0) == case["true"]
