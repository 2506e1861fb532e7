"""The writers' schemas suit both engines. The opt-in tests also put them through vLLM itself."""

import json

from draftdeck.making.writer.plan import SIGNPOSTS, VISUALS
from draftdeck.making.writer.planned.answer_forms import AnswerForm
from draftdeck.network.grammar import compact_grammar
from tests.support.grammars import schema_of
from tests.support.writer_schemas import sample_of, writer_schemas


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
    assert [sample_of(schema_of(compact_grammar(schema))) for schema in schemas] == list(map(sample_of, schemas))
    assert "maxLength" not in json.dumps(schemas)


def test_a_short_range_of_integers_is_listed_and_a_long_one_is_left_to_the_engine():
    assert schema_of(compact_grammar({"type": "integer", "minimum": -1, "maximum": 2}))["enum"] == [-1, 0, 1, 2]
    assert compact_grammar({"type": "integer", "minimum": 0, "maximum": 10**6}) is None
