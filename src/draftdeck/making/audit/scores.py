"""Scores a model's judgement on true and false claims about short passages, which are model-written and -labelled."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from importlib.resources import files

from draftdeck.making.audit.decks import audit_figures, audit_meaning
from draftdeck.making.audit.verdicts import CheckedClaim
from draftdeck.making.control import Control
from draftdeck.making.facts.claims import Page
from draftdeck.making.facts.index import Index
from draftdeck.making.llm.model import Model
from draftdeck.making.render import Design, measure_room
from draftdeck.making.sources import Document, Passage, Place
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.calls import quietly, side_by_side


@dataclass(frozen=True)
class Score:
    false_claims: int
    caught: int
    true_claims: int
    refused: int
    unchecked: int
    mistakes: tuple[str, ...]
    """The false claims that passed and the true ones that were refused, each with its kind."""


def score_claims(model: Model | None, control: Control, language: str = "", most: int | None = None) -> Score:
    """Checks each claim as a slide of its own. With no model, scores the check of figures alone.

    `language` is `en` or `ja`, and `most` keeps only the first claims.
    """
    cases = [
        json.loads(line) for line in (files(__package__) / "claims.jsonl").read_text(encoding="utf-8").splitlines()
    ]
    cases = [case for case in cases if language in ("", case["lang"])][:most]
    room = measure_room(Design())

    def check(passage: str, claim: str) -> Iterator[CheckedClaim]:
        index, pages = Index([Document("passage", "", (Passage(Place("passage"), passage),))]), [Page(1, claim)]
        audit = (
            audit_meaning(pages, Assignment(index, model, room, quietly(control)))
            if model
            else audit_figures(pages, index)
        )
        yield audit.claims[0]

    tasks = [partial(check, case["passage"], case["claim"]) for case in cases]
    results = side_by_side(tasks, model, control) if model else [next(task()) for task in tasks]
    verdicts = [result.verdict if result else "unchecked" for result in results]
    refused = [case for case, verdict in zip(cases, verdicts, strict=True) if verdict == "unsupported"]
    true_claims, wrongly = sum(case["faithful"] for case in cases), sum(case["faithful"] for case in refused)
    mistakes = [f"{case['claim']} ({case['kind']})" for case in cases if case["faithful"] == (case in refused)]
    return Score(
        len(cases) - true_claims,
        len(refused) - wrongly,
        true_claims,
        wrongly,
        verdicts.count("unchecked"),
        tuple(mistakes),
    )
