"""The tools with a capable model: the planned writer, revisions and checks, through both packages and the gateway."""

import json
import threading
from dataclasses import replace

import pytest

from draftdeck.network.grammar import compact_grammar
from draftdeck.pipeline import Brief, Reply, Upload, make_deck, render_text
from tests.support import recorded
from tests.support.dify_daemon import SERVED_MODEL, PluginError
from tests.support.dify_decks import opened, titles
from tests.support.file_revisions import file_model
from tests.support.japanese import assert_japanese
from tests.support.planned import MEMO, STORYLINE, judge, planned_model
from tests.support.replay import Raw, Say, capture

DECK = "# Depots\n\n## Cost rose\n\n* Fuel cost __$40 million__\n\n## Staff\n- 270 people\n\n## Next steps\n1) Hire\n"
LIMIT = "DIFY_BACKWARDS_INVOCATION_READ_TIMEOUT"


def deck_titles(result):
    return titles(opened(next(iter(result.files.values()))))


def storyline_as(reply):
    """The stand-in, with `reply(request)` as its storyline where that gives one."""
    return planned_model(change=lambda request, _: request.purpose == "storyline" and reply(request))


def test_write_deck_asks_and_gives_what_the_library_does(chain):
    direct, in_dify = [], []
    outcome = make_deck(Brief([MEMO], audience="The board"), planned_model(requests=direct))

    result = chain.write_deck(planned_model(requests=in_dify), [MEMO], audience="The board")

    def sent(requests):
        return {
            (one.purpose, one.messages, compact_grammar(one.schema), one.max_tokens, one.thinking) for one in requests
        }

    assert sent(in_dify) == sent(direct)
    assert (result.variables["markdown"], result.variables["warnings"]) == (outcome.markdown, [])
    assert deck_titles(result)[1] == "Revenue grew 25% but missed its budget"
    job = result.variables["job"]
    assert (result.variables["writer"], job["writer"], job["kind"], job["decks"]) == ("planned", "planned", "deck", 1)
    assert job["purposes"] == ["kind", "storyline", "slide", "review"]


def test_a_larger_models_recorded_run_replays_through_both_packages(chain):
    outcome = make_deck(recorded.BRIEF, recorded.recorded_model())

    result = chain.write_deck(recorded.recorded_model(), recorded.SOURCES, **recorded.ASKED)

    assert (result.variables["markdown"], result.variables["warnings"]) == (outcome.markdown, [])
    assert len(deck_titles(result)) == 8


def test_progress_is_shown_while_the_model_works_and_in_the_users_language(chain):
    is_shown, lines = threading.Event(), []

    def note(line):
        lines.append(line)
        if "構成" in line:
            is_shown.set()

    def once_shown(_):
        assert is_shown.wait(60)

    chain.write_deck(storyline_as(once_shown), [MEMO], language="日本語", on_progress=note)

    assert [line for line in lines if "/" not in line] == [
        "",
        "- 文書を読み込み中\n",
        "- 構成を検討中\n",
        "- スライドを作成中\n",
        "- ファイルを作成中\n",
    ]


@pytest.mark.parametrize(
    ("settings", "writer", "warning"),
    [
        ({}, "quick", "8,192 tokens were assumed and the quick writer was used"),
        ({"writer": "planned"}, "planned", "8,192 tokens were assumed. Set"),
        ({"context_tokens": 131072}, "planned", None),
        ({"writer": "quick"}, "quick", None),
    ],
)
def test_without_a_gateway_a_guess_is_told_and_the_settings_replace_it(chain, settings, writer, warning):
    chain.answer_as(planned_model())

    plan = chain.tools.tool("plan_slides", model=SERVED_MODEL, source_text=MEMO.data.decode(), **settings).variables

    assert plan["writer"] == writer
    assert [warning in one for one in plan["warnings"]] == ([True] if warning else [])


def test_the_gateway_is_waited_for_and_its_profile_names_the_writer(chain, attached):
    """An engine's list of models stands in for a gateway's, which takes a writer only from a profile."""
    stand_in, _ = attached
    served = {"id": "draftdeck", "max_model_len": 8192, "draftdeck": {"writer": "planned"}}
    pages = [Raw(b"{}", 503, headers={"Retry-After": "1"}), Raw(json.dumps({"data": [served]}).encode())]
    stand_in.pages["/v1/models"] = lambda: pages.pop(0)
    chain.answer_as(planned_model())

    plan = chain.tools.tool("plan_slides", {"url": stand_in.url}, model=SERVED_MODEL, source_text=MEMO.data.decode())

    assert plan.variables["writer"] == "planned"


def test_only_the_storyline_thinks_and_a_thought_without_end_costs_a_second_call(chain):
    model = storyline_as(lambda request: request.thinking and Reply("", cut_off=True))

    result = chain.write_deck(model, [MEMO], thinking=True)

    thinking, again, *others = (seen.body for seen in chain.engine.requests)
    assert thinking["chat_template_kwargs"] == {"enable_thinking": True}
    assert thinking["max_tokens"] > again["max_tokens"]
    assert "thinking_token_budget" not in thinking, "an attached vLLM may refuse a budget"
    assert not any(body["chat_template_kwargs"]["enable_thinking"] for body in (again, *others))
    assert result.variables["writer"] == "planned"
    assert ["thinking on" in warning for warning in result.variables["warnings"]] == [True]


def test_of_a_storyline_that_was_cut_off_the_whole_slides_are_kept(chain):
    cut = json.dumps(STORYLINE).partition("agree a rise")[0]

    result = chain.write_deck(storyline_as(lambda _: Reply(cut, cut_off=True)), [MEMO])

    assert deck_titles(result)[1:] == ["Revenue grew 25% but missed its budget", "The North earns the most"]


def test_a_plan_of_documents_is_no_deck_and_is_followed_as_edited(chain):
    plan = chain.run("plan_slides", planned_model(), [MEMO], job_id="planned").variables
    shorter = plan["plan"].partition("## We ask")[0]

    def keep_evidence(request, _):
        return request.purpose == "storyline" and STORYLINE | {"slides": STORYLINE["slides"][:2]}

    result = chain.write_deck(planned_model(change=keep_evidence), [MEMO], plan=shorter, job_id="planned")

    assert "North | 55" in plan["prompts"][1]
    assert "::: chart column" in plan["prompts"][1]
    assert (plan["job"]["kind"], plan["job"]["decks"], plan["job"]["status"]) == ("plan", 0, "done")
    assert deck_titles(result)[1:] == ["Revenue grew 25% but missed its budget", "The North earns the most"]
    assert (result.variables["job"]["kind"], result.variables["job"]["decks"]) == ("deck", 1)


@pytest.mark.parametrize(("tool", "scope"), [("revise_deck", {}), ("revise_slide", {"slide": 3})])
def test_a_revision_takes_facts_from_sources_lists_its_changes_and_is_no_deck(chain, tool, scope):
    steps = [{"from": "2", "change": ""}, {"from": "3", "change": "correct it", "evidence": "P4"}, {"from": "4"}]
    corrected = "## The depots employ 240 people\n- Too few drive at night"
    model = planned_model({"refusal": "", "slides": steps}, change=lambda request, _: not request.schema and corrected)
    leftover = SERVED_MODEL | {"completion_params": {"response_format": "json_object"}}

    result = chain.run(tool, model, [MEMO], deck=DECK, instruction="Correct the staff", model=leftover, **scope)

    assert result.variables["changes"] == ['Slide 3: rewrote "The depots employ 240 people".']
    assert result.text == f"Depots.pptx: 4 slides.\n- {result.variables['changes'][0]}"
    assert result.variables["markdown"].startswith(DECK.partition("## Staff")[0])
    assert [result.variables["job"][name] for name in ("kind", "decks", "revisions")] == ["revision", 0, 1]


def test_a_powerpoint_file_is_revised_in_its_own_design(chain):
    file = chain.upload("May report.pptx", render_text(DECK).pptx)
    model = file_model(["1", ("3", "say it"), "2"], {"say it": {"Staff": "We are 270"}}, fields={"remove": "4"})

    result = chain.run("revise_deck", model, deck_file=file, instruction="Staff first", theme="dark")

    assert (list(result.files), deck_titles(result)) == (["May report.pptx"], ["Depots", "We are 270", "Cost rose"])
    assert result.variables["changes"][-1] == 'Removed slide 4, "Next steps".'
    assert "keeps its own design" in result.variables["warnings"][0]
    with pytest.raises(PluginError, match="Give either"):
        chain.run("revise_deck", model, deck_file=file, deck=DECK, instruction="Staff first")


def test_a_revision_that_cannot_be_made_fails_with_the_reason(chain):
    model = planned_model({"refusal": "The deck has no figures for May", "slides": []})

    with pytest.raises(PluginError, match="unchanged: The deck has no figures for May"):
        chain.run("revise_deck", model, deck=DECK, instruction="Add May", job_id="refused")

    assert [chain.gateway.job("refused")[name] for name in ("kind", "status")] == ["revision", "failed"]


def test_a_failure_also_tells_what_the_tool_had_to_guess(tools):
    with pytest.raises(PluginError, match=r"needs a capable model.*set Context size"):
        tools.tool("revise_deck", model=SERVED_MODEL, deck=DECK, instruction="Translate it")


def test_a_check_gives_each_claim_a_verdict_and_is_no_deck(chain):
    deck = "## Prices rise 8% in January\n- The depots employ 240 people"
    model = judge({"8%": {"verdict": "wrong", "reason": "That decision is withdrawn."}})

    result = chain.run("check_deck", model, [MEMO], deck=deck)
    by_figures = chain.run("check_deck", model, [MEMO], deck=deck, figures_only=True)

    assert [claim["verdict"] for claim in result.variables["claims"]] == ["unsupported", "supported"]
    assert 'Slide 1: "Prices rise 8% in January" is unsupported. That decision is withdrawn.' in result.text
    assert [result.variables["job"][name] for name in ("kind", "decks")] == ["check", 0]
    assert (by_figures.variables["counts"]["unchecked"], chain.engine.requests) == (2, [])


def test_of_very_many_claims_the_unsupported_are_listed_and_all_are_counted(chain):
    def table(last):
        rows = "".join(f"| S{site} | {3001 + 7 * site} |\n" for site in range(1100))
        return f"| Site | Pumps |\n|---|---|\n{rows}| Z | {last} |"

    source = Upload("pumps.md", table(5).encode())

    checked = chain.run("check_deck", None, [source], deck=f"## Pumps\n{table(987654)}", figures_only=True).variables

    assert len(checked["claims"]) == 1000 < sum(checked["counts"].values())
    assert "987654" in checked["claims"][0]["text"]
    assert "Only 1,000 of" in checked["warnings"][0]


def test_a_call_near_difys_limit_is_stopped_and_explained_and_one_that_was_not_begun_is_made_again(chain, start_plugin):
    with start_plugin("tools", **{LIMIT: "3000"}) as tools:
        replace(chain, tools=tools).answer_as(planned_model())
        usual, done = chain.engine.answer, threading.Event()
        busy = Raw(b'{"error": {"message": "Busy"}}', 429, headers={"Retry-After": "4"})
        troubles = [lambda: busy, lambda: done.wait(60) and busy, lambda: Say(hold=done)]
        chain.engine.answer = lambda seen: troubles.pop(0)() if troubles else usual(seen)

        plan = tools.tool("plan_slides", chain.gateway.credentials, model=SERVED_MODEL, source_text=MEMO.data.decode())
        has_left = chain.engine.requests[2].left.wait(60)
        done.set()

    assert (plan.variables["writer"], has_left) == ("planned", True)
    (warning,) = plan.variables["warnings"]
    assert "more than the 3 s that Dify allows" in warning
    assert LIMIT in warning


def test_a_japanese_deck_is_warned_of_and_refused_in_japanese_and_recorded_in_english(chain):
    memo = Upload("報告.md", "# 上期の報告\n\n上期の売上は100億円に伸びた。\n".encode())
    deck = "# 上期の報告\n\n## 売上は100億円\n- 利益は9億円\n"

    checked = chain.run("check_deck", planned_model(), [memo], deck=deck, figures_only=True)
    warned = chain.run("render_deck", planned_model(), deck=f"{deck}\n![工場](工場.png)\n", job_id="run-ja")
    chain.answer_as(planned_model())
    chain.engine.answer = lambda _: capture("vllm-0.32/err_model.json")
    with pytest.raises(PluginError) as refused:
        chain.tools.tool("write_deck", chain.gateway.credentials, model=SERVED_MODEL, topic="在宅勤務の見直し")

    assert "「利益は9億円」には根拠がありません。" in checked.text
    assert_japanese([*checked.text.splitlines(), *(claim["reason"] for claim in checked.variables["claims"])])
    assert_japanese(warned.variables["warnings"])
    assert "is not among the uploaded files" in chain.gateway.job("run-ja")["warnings"][0]
    assert str(refused.value).startswith("サーバーがリクエストを拒否しました：")
