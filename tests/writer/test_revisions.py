import pytest

from draftdeck.deck import DataLink, Deck, Slide, to_markdown
from draftdeck.errors import DraftDeckError
from draftdeck.pipeline import Upload, revise_deck
from tests.support.planned import MEMO, asked, planned_model
from tests.support.reopening import charts, slide_texts
from tests.support.scripted import scripted_model

HEAD = "---\ntitle:   Depot review\n---\n\n"
COST = "## Cost rose  \n\n* Fuel cost __$40 million__\n* See [the report](https://example.com/r)\n\n"
COST += "::: notes\nPause.\n:::\n\n"
SITES = "## Sites\n\n|Site|Staff|\n|-|-|\n|North|120|\n|South|80|\n\n"
STEPS = "1) Hire **two** drivers for nights\n    - See [the rota](https://example.com/n) first\n2) Review routes"
NEXT = f"## Next steps\n{STEPS}"
DECK = HEAD + COST + SITES + NEXT


def revised(steps, written=(), slide=None, sources=(), deck=DECK, wrong=(), instruction="Do it", **fields):
    """`written` gives the model's Markdown for each change; a list gives one for each try."""
    plan = {"refusal": "", "slides": [dict(zip(("from", "change", "evidence"), step, strict=False)) for step in steps]}

    def write(request, _):
        if request.schema is None:
            reply = next(
                text for change, text in dict(written).items() if f"For this slide: {change}" in asked(request.messages)
            )
            return reply if isinstance(reply, str) else reply.pop(0)
        return None

    return revise_deck(
        deck, slide, instruction, planned_model(plan | fields, wrong=wrong, change=write), sources=sources
    )


def test_a_merge_leaves_the_other_slides_byte_for_byte_and_keeps_the_notes():
    merged = "## Cost and sites\n- Fuel cost **$40 million**, in [the report](https://example.com/r)\n- {120+80} staff"
    outcome = revised([("2 3", "merge"), ("4", "")], {"merge": merged})

    assert outcome.markdown.startswith(HEAD)
    assert outcome.markdown.endswith(NEXT)
    assert "200 staff" in slide_texts(outcome.pptx)[1]
    assert outcome.deck.slides[0].notes.startswith("Pause.")
    assert (outcome.changes, outcome.warnings) == (('Slide 2: merged slides 2, 3 into "Cost and sites".',), ())
    assert outcome.kind == "revision"


def test_moving_and_removing_need_no_rewriting():
    outcome = revised([("4", ""), ("2", "")], remove="3")

    assert outcome.markdown == HEAD + NEXT + "\n\n" + COST
    assert len(outcome.changes) == 2
    assert outcome.changes[1] == 'Removed slide 3, "Sites".'


def test_a_split_a_chart_and_a_new_slide_from_a_source():
    chart = "## North has more\n::: chart bar\n| Site | Staff |\n|---|---|\n| North | 120 |\n| South | 80 |\n:::"
    written = {
        "chart": chart,
        "total": "## We have {120+80} staff\n- At two sites",
        "add": "## Revenue is $100 million\n- It was $80 million",
    }
    outcome = revised(
        [("2", ""), ("3", "chart"), ("3", "total"), ("", "add", "P1"), ("4", "")], written, sources=[MEMO]
    )

    assert charts(outcome.pptx) == [{"Staff": [120, 80]}]
    assert [change.split('"')[0] for change in outcome.changes] == [
        "Slide 3: split ",
        "Slide 4: split ",
        "Slide 5: added ",
    ]
    assert "memo.md" in outcome.deck.slides[3].evidence
    assert COST in outcome.markdown


def test_a_translation_changes_the_cover_and_the_language():
    deck = HEAD + "## Cost rose\n- Fuel cost $40 million\n"
    outcome = revised(
        [("2-2", "ja")], {"ja": "## 費用が増加\n- 燃料費は4,000万ドル"}, deck=deck, title="拠点の報告", language="ja"
    )

    assert (outcome.deck.title, outcome.deck.lang, outcome.deck.slides[0].title) == (
        "拠点の報告",
        "ja-JP",
        "費用が増加",
    )


def test_a_doubtful_figure_in_new_notes_costs_only_those_notes():
    slide = (
        "## Costs are up\n- Fuel cost $40 million: [report](https://example.com/r)\n::: notes\nWait 77 seconds.\n:::"
    )
    outcome = revised([("2", "reword"), ("3", ""), ("4", "")], {"reword": slide})

    assert (outcome.deck.slides[0].title, outcome.deck.slides[0].notes) == ("Costs are up", "Pause.")
    assert outcome.warnings == ('Slide 2: its new notes were not taken, as "77 seconds" is not in the source.',)


@pytest.mark.parametrize(("old", "new"), [("万円", "¥10,000"), ("万円", "10,000 yen"), ("億円", "¥100 million")])
def test_a_translated_heading_may_spell_out_a_japanese_scale_but_not_another(old, new):
    def translated(scale):
        deck = f"## 費用\n| 項目 | 費用（{scale}） |\n|-|-|\n| 採用 | 640 |\n| 研修 | 275 |"
        slide = f"## Costs\n| Item | Cost ({new}) |\n|-|-|\n| Hiring | 640 |\n| Training | 275 |"
        return revised([("1", "translate")], {"translate": slide}, deck=deck)

    assert translated(old).deck.slides[0].blocks[0].rows == [["Hiring", "640"], ["Training", "275"]]
    with pytest.raises(DraftDeckError, match='on the slide "費用", "640" is not in the source'):
        translated("千円")


def test_a_lost_link_is_asked_for_again_and_then_named():
    bare, linked = "## Cost rose\n- Fuel", "## Cost rose\n- [Fuel](https://example.com/r)"
    steps = [("2", "shorten"), ("3-4", "")]

    assert revised(steps, {"shorten": [bare, linked]}).warnings == ()
    assert revised(steps, {"shorten": bare}).warnings == ("The link https://example.com/r is no longer in the deck.",)


@pytest.mark.parametrize(
    ("steps", "options", "reason"),
    [
        ([], {"refusal": "The deck has no forecast."}, "The deck has no forecast"),
        ([("2-4", "")], {}, "nothing to change"),
        ([("2", ""), ("4", "")], {}, "slide 3 is neither kept nor removed"),
        ([("2-4", ""), ("9", "x")], {}, "no slide 9"),
        ([("2", "x"), ("3-4", "")], {"slide": 3}, "other slides than slide 3"),
        (
            [("2", "x"), ("3-4", "")],
            {"written": {"x": "## Cost\n- $77 million"}},
            r'"\$77 million" is not in the source',
        ),
        ([("2", "x"), ("3-4", "")], {"written": {"x": "## Cost fell"}, "wrong": ["fell"]}, "says otherwise"),
        ([("2", "x"), ("3-4", "")], {"written": {"x": "## A\n- a\n## B\n- b"}}, "not one slide"),
        ([("2", "x"), ("3-4", "")], {"written": {"x": "## Cost\n![](../secret.png)"}}, "no picture"),
        ([("2-4", "")], {"title": "Review 7777"}, '"7777" is not in the source'),
    ],
)
def test_what_cannot_be_done_fails_with_the_reason(steps, options, reason):
    with pytest.raises(DraftDeckError, match=f"The deck is unchanged: .*{reason}"):
        revised(steps, **options)


@pytest.mark.parametrize(
    ("slide", "instruction"),
    [(None, "Shorten it"), (3, "merge slides 3 and 4"), (3, "スライド３と４を統合"), (2, "Split this slide")],
)
def test_a_small_model_refuses_what_it_cannot_do(slide, instruction):
    with pytest.raises(DraftDeckError, match="needs a capable model"):
        revise_deck(DECK, slide, instruction, scripted_model())


def test_a_small_models_revision_keeps_links_emphasis_numbers_nesting_and_columns():
    deck = f"{HEAD}## Next steps\n:::: columns\n::: column\n{STEPS}\n:::\n::: column\n- *Soon*\n:::\n::::\n"
    shorter = ["Hire two drivers", "See the rota", "Soon"]
    outcome = revise_deck(deck, 2, "Next steps", scripted_model(lambda _, answer: answer | {"bullets": shorter}))
    [left], [right] = outcome.deck.slides[0].blocks[0].columns

    assert [(item.level, item.number) for item in left.items] == [(0, 1), (1, None)]
    assert left.items[0].text == "Hire **two** drivers"
    assert "https://example.com/n" in left.items[1].text
    assert (right.items[0].text, outcome.warnings) == ("*Soon*", ())


OCTOBER = (
    "## October sales\n\n| Branch | Sales ($K) |\n|---|---|\n| North | 120 |\n| South | 80 |\n| West | 45 |\n\n"
    "- Returns came to $9K\n"
)
NOVEMBER = Upload("november.csv", b"Branch,November sales ($K)\nNorth,131\nSouth,77\nWest,52\n")


def november(north=131, south=77, west=52, line=""):
    rows = f"| North | {north} |\n| South | {south} |\n| West | {west} |"
    return f"## November sales\n\n| Branch | Sales ($K) |\n|---|---|\n{rows}\n\n{line}"


@pytest.mark.parametrize(
    ("slide", "fault"),
    [
        (november(west=45), r'"45" is not in the source, which has 52 \(West'),
        (november(south=52, west=77), r'"52" is not in the source, which has 77 \(South'),
        (november(line="- Returns came to $9K"), "is still the old period's"),
    ],
    ids=["an old row", "swapped rows", "an old line"],
)
def test_nothing_of_last_month_stays_under_this_months_title(slide, fault):
    with pytest.raises(DraftDeckError, match=fault):
        revised([("1", "update", "T1")], {"update": slide}, sources=[NOVEMBER], deck=OCTOBER)


def test_last_months_figure_may_stay_under_its_own_name():
    slides = [november(west=45), november(line="- October's returns came to $9K")]
    outcome = revised([("1", "update", "T1")], {"update": slides}, sources=[NOVEMBER], deck=OCTOBER)

    assert [row[1] for row in outcome.deck.slides[0].blocks[0].rows] == ["131", "77", "52"]
    assert outcome.warnings == ()


@pytest.mark.parametrize("sources", [[NOVEMBER], []], ids=["reworded beside newer data", "renamed with no data"])
def test_figures_that_may_be_old_are_named_where_nothing_was_to_be_updated(sources):
    deck = OCTOBER.replace("October s", "S") if sources else OCTOBER
    slide = OCTOBER.replace("October sales", "Sales by branch" if sources else "November sales")
    outcome = revised([("1", "retitle")], {"retitle": slide}, sources=sources, deck=deck, instruction="Say November")

    assert [("may be out of date" in one, "South, Sales ($K): 80" in one) for one in outcome.warnings] == [(True, True)]


def test_a_rounded_figure_is_never_padded_with_zeros():
    def redrawn(unit, *values):
        deck = "## 売上は減った\n- 10月は6,405万円\n- 大阪で762万円減\n- 11月は5,643万円\n"
        rows = "".join(f"| {name} | {value} |\n" for name, value in zip(["10月", "大阪", "11月"], values, strict=True))
        slide = f"## 売上は減った\n::: chart waterfall\n| 項目 | 売上（{unit}） |\n|---|---|\n{rows}:::"
        return [row[1] for row in revised([("1", "draw")], {"draw": slide}, deck=deck).deck.slides[0].blocks[0].rows]

    assert redrawn("万円", "6,405.0", "-762.0", "5,643.0") == ["6,405", "-762", "5,643"]
    with pytest.raises(DraftDeckError, match="pads the rounded 6,405万円 with zeros"):
        redrawn("円", "64,050,000", "-7,620,000", "56,430,000")


def test_a_rewritten_slide_keeps_its_links_and_evidence_and_the_model_never_sees_the_links():
    link = DataLink.to({"kind": "passage", "wording": "0123456789ab", "nth": 0}, "$40 million")
    slide = Slide(title="Fuel cost $40 million", evidence="Fuel cost $40 million in all.", links=[link])
    requests = []
    model = planned_model(
        {"refusal": "", "slides": [{"from": "1", "change": "reword"}]},
        change=lambda request, _: requests.append(request) or (None if request.schema else "## Fuel took $40 million"),
    )
    [new] = revise_deck(to_markdown(Deck(slides=[slide])), None, "Reword it", model).deck.slides

    assert (new.title, new.evidence) == ("Fuel took $40 million", slide.evidence)
    assert link in new.links
    assert requests
    assert not any("0123456789ab" in asked(request.messages) for request in requests)
