"""The writers' schemas suit both engines. The opt-in tests also put them through vLLM itself."""

import json

from draftdeck.making.writer.plan import SIGNPOSTS, VISUALS
from draftdeck.making.writer.planned.answer_forms import AnswerForm
from draftdeck.serving.service.grammar import compact_grammar
from tests.support.writer_schemas import writer_schemas


def test_every_schema_is_found_has_a_compact_grammar_and_cuts_no_sentence():
    found = writer_schemas()
    schemas = [schema for _, schema in found]

    assert {purpose for purpose, _ in found} >= {
        "digest",
        "kind",
        "screening",
        "queries",
        "storyline",
        "slide",
        "review",
        "repair",
    }
    asked = [schema["properties"].items() for schema in schemas]
    forms = {visual: AnswerForm(visual).schema["properties"].items() for visual in VISUALS if visual not in SIGNPOSTS}
    assert [visual for visual, fields in forms.items() if not any(fields <= own for own in asked)] == []
    assert [schema for schema in schemas if compact_grammar(schema) is None] == []
    assert "maxLength" not in json.dumps(schemas)
