import io
import json

import pptx
import pytest
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches

from draftdeck.deck import Bullets, DataLink, Deck, Item, Slide, to_markdown
from draftdeck.errors import DraftDeckError
from draftdeck.making.audit.scores import score_claims
from draftdeck.making.editing import EditedDeck
from draftdeck.making.facts.addresses import address_json
from draftdeck.making.facts.calculations import calculate
from draftdeck.making.facts.index import Index
from draftdeck.making.refresh.own_decks import OwnDeck
from draftdeck.making.render import render_deck
from draftdeck.making.sources import read_document
from draftdeck.pipeline import Brief, Control, Design, Upload, check_deck, folder_images, make_deck, render_text
from tests.support.command import draftdeck
from tests.support.places import EXAMPLES
from tests.support.planned import MEMO, asked, judge, planned_model
from tests.support.scripted import scripted_model


def foreign_deck(values=(55, 30, 15), total="100"):
    """A deck that python-pptx makes by itself, with a chart and a table of the memo's regions."""
    deck, box = pptx.Presentation(), [Inches(n) for n in (1, 2, 7, 4)]
    data = CategoryChartData()
    data.categories = ["North", "South", "West"]
    data.add_series("Revenue ($M)", values)
    chart, table = (deck.slides.add_slide(deck.slide_layouts[5]) for _ in range(2))
    chart.shapes.title.text, table.shapes.title.text = "The North earns the most", "Regions"
    chart.shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, *box, data)
    chart.notes_slide.notes_text_frame.text = "Speak for 99 seconds."
    grid = table.shapes.add_table(5, 2, *box).table
    for row, cells in enumerate(
        [("Region", "Revenue ($M)"), ("North", "55"), ("South", "30"), ("West", "15"), ("Total", total)]
    ):
        grid.cell(row, 0).text, grid.cell(row, 1).text = cells
    deck.save(file := io.BytesIO())
    return Upload("deck.pptx", file.getvalue())


def markdown(text):
    return Upload("deck.md", text.encode())


def refused(audit):
    return [(claim.slide, claim.text) for claim in audit.claims if claim.verdict == "unsupported"]


@pytest.mark.parametrize("model", [None, scripted_model(), judge()], ids=["no model", "small", "credulous"])
@pytest.mark.parametrize(
    ("south", "total"), [("34", "95"), ("15", "80")], ids=["new figures", "figures from elsewhere"]
)
def test_a_planted_chart_value_and_a_stale_total_are_found(model, south, total):
    audit = check_deck(foreign_deck((55, int(south), 15), total), [MEMO], model)

    assert refused(audit) == [(1, f"South, Revenue ($M): {south}"), (2, f"Total, Revenue ($M): {total}")]
    assert "South | 30" in next(claim.evidence for claim in audit.claims if claim.verdict == "unsupported")


def test_a_sound_deck_has_its_cells_supported_its_total_computed_and_its_meaning_unchecked():
    audit = check_deck(foreign_deck(), [MEMO], scripted_model())

    assert audit.counts == {"supported": 6, "computed": 1, "unsupported": 0, "unchecked": 2}
    assert audit.claims[-1].evidence.startswith("100 = 55 + 30 + 15")
    assert ["too small" in warning for warning in audit.warnings] == [True]


def test_a_model_judges_meaning_and_we_work_out_its_formulas():
    lines = [
        "Revenue was $100M",
        "Revenue grew 25%",
        "Revenue grew 30%",
        "Prices will rise 8%",
        "Profit was $7M",
        "Act now",
    ]
    entries = {
        "grew": {"formulas": ["(100-80)/80"]},
        "8%": {"verdict": "wrong", "evidence": "P3"},
        "Act": {"verdict": "none"},
    }
    audit = check_deck(markdown("## " + "\n- ".join(lines)), [MEMO], judge(entries))

    assert [claim.text for claim in audit.claims] == lines
    assert [claim.verdict for claim in audit.claims] == ["supported", "computed", *["unsupported"] * 3, "unchecked"]
    assert audit.claims[1].evidence.startswith(
        "25% = ($100 million - $80 million) / $80 million\nmemo.md, Results: Revenue rose"
    )
    assert "gives 25%" in audit.claims[2].reason
    assert "withdrawn" in audit.claims[3].evidence


@pytest.mark.parametrize("gap", ["{} percentage points", "a {}-point gap", "{}pt", "{}ポイント"])
def test_a_difference_of_percentages_is_worked_out_in_points(gap):
    source = Upload("memo.md", b"On-time delivery was 91.5%, against a target of 96%.")
    deck = markdown(f"## Delivery\n- Short: {gap.format(4.5)}\n- Behind: {gap.format(5.5)}")
    audit = check_deck(deck, [source], judge({".5": {"formulas": ["96-91.5"]}}))

    assert [claim.verdict for claim in audit.claims[1:]] == ["computed", "unsupported"]


def test_a_timelines_date_is_checked():
    source = Upload("memo.md", b"We sign on 14 May 2031 and open on 9 June 2031.")
    deck = render_text("## Plan\n::: timeline\n- 14 May 2031: Sign\n- 27 June 2031: Open\n:::")
    audit = check_deck(Upload("deck.pptx", deck.pptx), [source])

    assert [text for _, text in refused(audit)] == ["27 June 2031"]


def test_our_own_deck_passes_in_both_forms_by_the_workings_in_its_evidence():
    outcome = make_deck(Brief([MEMO], slides=4), planned_model(), Design(notes="evidence"))

    for deck in (markdown(outcome.markdown), Upload("deck.pptx", outcome.pptx)):
        audit = check_deck(deck, [MEMO], judge())
        assert refused(audit) == []
        assert [claim.slide for claim in audit.claims if claim.verdict == "computed"] == [2, 2]


@pytest.mark.parametrize("name", ["gallery.md", "gallery-ja.md"])
def test_nothing_that_the_renderer_adds_is_taken_for_an_unsupported_claim(name):
    source = Upload(name, (EXAMPLES / name).read_bytes())
    rendered = Upload("deck.pptx", render_text(source.data, images=folder_images(EXAMPLES)).pptx)
    # A chart's target is typed on its opening line, which is no text to the reader of a source.
    targets = Upload("targets.txt", b"The plan is 10%, and the goal is 3.5 hours.")

    assert refused(check_deck(rendered, [source, targets])) == []


def test_figures_that_disagree_between_slides_are_found_with_no_source():
    text = "## A\n- We employ 240 people\n- July sales were $5M\n- Plan A costs $3M\n"
    text += "## B\n- We employ 260 people\n- June sales were $4M\n- Plan B costs $2M"
    audit = check_deck(markdown(text))

    assert refused(audit) == [(1, "We employ 240 people"), (2, "We employ 260 people")]
    assert audit.claims[1].reason == 'It disagrees with slide 2: "We employ 260 people".'


def test_a_models_disagreement_counts_only_if_the_figures_differ_and_spares_what_the_source_backs():
    text = "## Staff number 240\n## Headcount is 260\n## The depots have 240 people"
    pairs = [{"first": "1", "second": "2"}, {"first": "1", "second": "3"}, {"first": "1", "second": "99"}]
    audit = check_deck(markdown(text), [MEMO], judge(pairs=pairs))

    assert refused(audit) == [(2, "Headcount is 260")]
    assert "disagrees with slide 1" in audit.claims[1].reason


def test_in_a_long_source_a_slides_evidence_is_found_first():
    source = Upload("long.txt", ("The team met and talked at length.\n\n" * 900 + "We lost 4,321 parcels.").encode())
    requests = []
    model = judge(requests=requests, storyline={"slides": [{"evidence": "P901"}]})
    audit = check_deck(markdown("## 荷物を多数紛失した"), [source], model)

    assert audit.counts["supported"] == 1
    assert "[P901] We lost" in asked(requests[-1].messages)
    assert "[P5]" not in asked(requests[-1].messages)


def test_a_failed_judgement_leaves_claims_unchecked_with_a_warning():
    audit = check_deck(markdown("## Revenue was $100M"), [MEMO], planned_model(change=lambda *_: "No JSON here."))

    assert audit.counts["unchecked"] == 1
    assert audit.warnings[0].startswith("Slide 1: some claims were checked by their figures only")


def test_a_source_in_the_decks_place_is_refused():
    with pytest.raises(DraftDeckError, match="is not a deck"):
        check_deck(Upload("sales.csv", b"a,b\n1,2\n"), [MEMO])


def test_the_score_counts_what_a_judge_catches_and_refuses():
    strict, figures = score_claims(judge({"": {"verdict": "wrong"}}), Control()), score_claims(None, Control())

    assert (strict.caught, strict.false_claims, strict.refused, strict.true_claims) == (40, 40, 40, 40)
    assert figures.refused <= 2


def test_the_command_prints_json_and_exits_1_for_an_unsupported_claim(tmp_path):
    (tmp_path / "memo.md").write_bytes(MEMO.data)
    results = []
    for total in ("100", "95"):
        (tmp_path / "deck.pptx").write_bytes(foreign_deck(total=total).data)
        results.append(draftdeck("check", tmp_path / "deck.pptx", tmp_path / "memo.md", "--figures-only", "--json"))

    assert [result.returncode for result in results] == [0, 1]
    assert list(json.loads(results[1].stdout)["claims"][-1]) == ["slide", "text", "verdict", "reason", "evidence"]


def both_forms(text):
    return markdown(text), Upload("deck.pptx", render_text(text).pptx)


@pytest.mark.parametrize(("result", "count"), [("81,000", 0), ("68,400", 2)])
def test_a_worked_example_is_worked_out_again_and_a_quizs_wrong_answers_are_no_claims(result, count):
    source = Upload("memo.md", b"The fee is $450 a month for each machine. The plant has 15 machines.")
    text = f"## Fee\n::: calculation\n- 15: Machines\n- × $450: Each\n- × 12: Months\n- = ${result}: A year\n:::\n"
    text += "## What is the fee?\n::: choices\n- $300\n- **$450**\n- $600\n:::"

    assert [len(refused(check_deck(deck, [source]))) for deck in both_forms(text)] == [count, count]


def test_a_charts_typed_target_and_a_covers_figures_are_checked():
    text = '---\ntitle: Revenue of $140M\n---\n## Revenue\n::: chart bar target="70: Goal"\n'
    text += "| Region | Revenue ($M) |\n|---|---|\n| North | 55 |\n| South | 30 |\n:::"

    assert refused(check_deck(markdown(text), [MEMO])) == [(1, "Revenue of $140M"), (2, "Goal: 70")]


def test_with_no_source_it_says_that_nothing_was_checked():
    audit = check_deck(foreign_deck())

    assert audit.counts["unchecked"] == len(audit.claims)
    assert audit.warnings[0].startswith("No source was given, so nothing was checked")


def test_every_row_of_a_long_table_is_checked_and_summed():
    rows = [f"Store {number},{'East' if number % 2 else 'West'},{1000 + 7 * number}" for number in range(1, 3001)]
    source = Upload("stores.csv", "\n".join(["Store,Area,Visits", *rows]).encode())
    east = sum(1000 + 7 * number for number in range(1, 3001, 2))
    text = "## Visits\n| Store | Visits |\n|---|---|\n| Store 2500 | 18,500 |\n| Store 2999 | 18,500 |\n\n"
    text += f"## Areas\n| Area | Visits |\n|---|---|\n| East | {east:,} |\n| West | {east:,} |"
    cells = [claim for claim in check_deck(markdown(text), [source]).claims if ":" in claim.text]

    assert [claim.verdict for claim in cells] == ["supported", "unsupported", "computed", "unsupported"]
    assert "which has 21993 (Store 2999" in cells[1].reason
    assert cells[1].evidence.endswith("Store 2999 | East | 21993")


def test_a_link_is_followed_in_both_forms_and_believed_only_where_the_slides_labels_agree():
    source = Upload("sites.csv", b"Site,Shops,Fee ($)\nNorth,3,68000\nSouth,4,51000\nWest,2,47000")
    index = Index([read_document(source.data, source.name)])
    fee = calculate("product", [index.excerpts["T1"].stated.grid.fact(0, column) for column in (1, 2)])

    def refusals(site):
        line = Bullets(items=[Item(text=f"The {site} owes $204,000")])
        deck = Deck(
            slides=[Slide(title="Bills", blocks=[line], links=[DataLink.to(address_json(fee.address), "$204,000")])]
        )
        pptx = OwnDeck(deck, render_deck(deck, Design()), lambda: None).saved()
        return [
            len(refused(check_deck(one, [source]))) for one in (markdown(to_markdown(deck)), Upload("deck.pptx", pptx))
        ]

    assert (refusals("North"), refusals("South")) == ([0, 0], [1, 1])
    assert refused(check_deck(markdown("## Bills\n- The North owes $204,000"), [source]))


def test_the_workings_of_links_version_1_are_read():
    stored = (
        '{"version":1,"addresses":[{"name":"product","operands":[{"table":[],"row":[["Site","North"]],'
        '"column":"Fee ($)","kind":"cell"},{"number":12,"kind":"constant"}],"kind":"calculated"}]}'
    )
    file = EditedDeck(render_text("## The North owes $816,000").pptx, "deck.pptx")
    file.slides[0].shapes[0].set_tag("DRAFTDECK_WORKINGS", stored)
    source = Upload("sites.csv", b"Site,Fee ($)\nNorth,68000\nSouth,51000")

    assert check_deck(Upload("deck.pptx", file.saved()), [source]).claims[0].evidence.startswith("816,000 = 68000 * 12")
