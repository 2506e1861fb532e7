import json
import re

import pytest

from draftdeck.network.grammar import compact_grammar
from draftdeck.text import figure_sizes
from tests.support.command import draftdeck
from tests.support.deckcheck import faults, needs_deckcheck
from tests.support.models import TEST_PROFILE
from tests.support.places import EXAMPLES
from tests.support.reopening import charts, slide_texts
from tests.support.serving import serving

pytestmark = pytest.mark.engine
SOURCES = {"en": EXAMPLES / "support-review-en.md", "ja": EXAMPLES / "factory-report-ja.md"}


@pytest.fixture(scope="module")
def gateway(tmp_path_factory):
    with serving("--profile", TEST_PROFILE, home=tmp_path_factory.mktemp("home")) as gateway:
        yield gateway


@pytest.fixture(scope="module")
def jobs(gateway, tmp_path_factory):
    folder, made = tmp_path_factory.mktemp("decks"), {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DRAFTDECK_HOME", str(gateway.home))
        for language, source in SOURCES.items():
            result = draftdeck("make", source, "-o", folder / f"{language}.pptx", "--slides", 8, "--json")
            assert result.returncode == 0, result.stderr
            made[language] = json.loads(result.stdout) | {"path": folder / f"{language}.pptx"}
    return made


@pytest.mark.parametrize("language", SOURCES)
def test_even_the_smallest_model_gives_a_deck_with_a_chart_and_no_invented_figure(jobs, language):
    pptx = jobs[language]["path"].read_bytes()

    slides = slide_texts(pptx)
    slide_numbers = set(range(1, 9))
    assert len(slides) == jobs[language]["slides"] == 8
    assert figure_sizes("\n".join(slides)) - figure_sizes(SOURCES[language].read_text()) - slide_numbers <= {
        132_000,
        165_000,
    }
    assert next(iter(charts(pptx)[0].values()))[0] in (14_900, 132)
    assert 0 < jobs[language]["accepted_tokens"] <= jobs[language]["drafted_tokens"]


@needs_deckcheck
def test_the_decks_have_no_faults(jobs):
    assert faults(*(job["path"] for job in jobs.values())) == []


def test_the_compact_grammar_holds_a_real_model_to_the_schema_on_one_line(gateway):
    colours = {"type": "array", "items": {"type": "string", "enum": ['r"ed', "青"]}, "minItems": 2, "maxItems": 3}
    fields = {"colours": colours, "数": {"type": "integer"}, "dry": {"type": "boolean"}}
    fields["ids"] = {"type": "string", "pattern": "^([PT][0-9]{1,2}[ ,-]{0,2}){1,2}$"}
    schema = {"type": "object", "properties": fields, "required": list(fields)}

    reply = gateway.chat(grammar=compact_grammar(schema), max_tokens=80, temperature=0).json()

    assert re.fullmatch(
        r'\{"colours": ?\[("r\\"ed"|"青")(, ?("r\\"ed"|"青")){1,2}\], ?'
        r'"数": ?-?\d+, ?"dry": ?(true|false), ?"ids": ?"([PT]\d+[ ,-]*)+"\}',
        reply["choices"][0]["message"]["content"],
    )
