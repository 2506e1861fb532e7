"""Nothing internal reaches a customer's file, by whichever way its sources come. All that is internal has a mark."""

import re
from itertools import product

import docx
import pytest

from draftdeck.errors import DraftDeckError
from draftdeck.pipeline import (
    Brief,
    Design,
    Model,
    Upload,
    make_deck,
    make_decks,
    plan_deck,
    refresh_deck,
    render_text,
    revise_deck,
    revise_file,
)
from tests.support import marked
from tests.support.branches import all_text
from tests.support.documents import saved
from tests.support.monthly import workbook
from tests.support.planned import asked, numbered_lines, planned_model, slide_number
from tests.support.reopening import slide_texts
from tests.support.scripted import scripted_model

MARK, COST = "Zq", 7717
PRICES = [["Van", "Price ($)", "Zqcost ($)"], ["Small", 1450, COST], ["Large", 2100, COST + 1], ["Zqfloor", 1111, 9]]
HAND_MADE = "# Vans for Acme\n\n## Our offer\n- Service is included\n"


def memo():
    document = docx.Document()
    document.add_heading("Zqsqueeze them", 0)
    document.add_heading("Zqtactics", 1)
    document.add_paragraph("A van costs $1,450 a month. Their buyer is a Zqpushover. Service is included.")
    document.add_picture(marked.photo("photo", "PNG", halved=False))._inline.docPr.set("descr", "Zqmargins by van")
    return Upload("Zqhaggling.docx", saved(document.save))


def usage():
    rows = [
        [f"2026-{month:02}-{day:02}", depot, van, 100 * month + day, COST, ""]
        for month in (7, 8, 9)
        for day in (1, 9, 18, 30)
        for depot in ("York", "Leeds")
        for van in ("Small", "Large", "Zqloaner")
    ]
    rows[0][-1] = "Confidential: billed twice"
    return workbook("Zqusage.xlsx", Zqledger=[["Date", "Depot", "Van", "Fees ($)", "Zqcost ($)", "Remark"], *rows])


SOURCES = [memo(), workbook("Zqprices.xlsx", Zqfloors=PRICES), usage()]


def tattler(requests=None, kind="proposal", titles=("A van costs $1,450 a month",), slides=None):
    """It finds every marked line internal, and as a writer passes on whatever it is shown."""

    def change(request, usual):
        text, fields = asked(request.messages), request.schema["properties"] if request.schema else {}
        if "internal" in fields:
            lines = [line.partition(", such as")[0] for line in numbered_lines(request)]
            return {"internal": [str(number) for number, line in enumerate(lines, 1) if MARK in line]}
        if "kind" in fields:
            return {"kind": kind}
        if "refusal" in fields:
            kept = [{"from": number} for number in re.findall(r"^\[Slide (\d+)\]", text, re.MULTILINE)]
            return {"refusal": "", "slides": [*kept, {"from": "", "change": "add", "evidence": "P1 T1"}]}
        if not fields:
            said = re.findall(r"^\[P\d+\] (.*)", text, re.MULTILINE)
            return f"## More\n- {' '.join(said) or 'Ask us'}\n\n::: source\nSource: Zqhaggling\n:::"
        if slide_number(request) and "columns" in fields:
            return {"columns": fields["columns"]["items"]["enum"][:2], "text": []}
        if slide_number(request) and request.purpose == "slide":
            return {"title": "Our offer", "text": re.findall(r"^\[P\d+\] (.*)", text, re.MULTILINE), "script": text}
        return usual

    slides = slides or [
        *({"title": title, "visual": "picture", "evidence": "P1 I1"} for title in titles),
        {"title": "The prices", "visual": "table", "evidence": "T1"},
        {"title": "Your fees", "visual": "column", "evidence": "T2a"},
        {"title": "Your fees by kind", "visual": "bar", "evidence": "T2b"},
    ]
    return planned_model({"title": "", "slides": slides}, change=change, requests=requests)


def leaks(pptx):
    text = all_text(pptx)
    words = re.findall(rf"{MARK}[a-z]{{4,}}|Confidential|\b7,?71[78]\b|\b1,?111\b", text)
    return {*words, *(place for word in ("Zqcost", "Zqledger", "Zqloaner") for place in marked.places_of(word, pptx))}


def seen_by_writers(requests):
    text = "".join(one.content for request in requests if request.purpose != "screening" for one in request.messages)
    return set(re.findall(rf"{MARK}[a-z]+|Confidential", text))


@pytest.fixture(scope="module")
def proposal():
    requests = []
    return make_deck(Brief(SOURCES, kind="proposal"), tattler(requests), Design(notes="script")), requests


def test_the_search_finds_all_of_it_in_a_report():
    found = leaks(make_deck(Brief(SOURCES, kind="report"), tattler()).pptx)

    assert {"Zqpushover", "Zqcost", "Zqfloor", "Zqprices", "Zqmargins", "Zqsqueeze"} <= found


def test_no_part_of_a_proposals_file_holds_what_is_internal(proposal):
    outcome, requests = proposal

    assert (leaks(outcome.pptx), seen_by_writers(requests)) == (set(), set())
    assert "Service is included" in slide_texts(outcome.pptx)[1]
    assert (outcome.deck.slides[1].blocks[0].rows, outcome.fallback_slides) == (
        [["Small", "1,450"], ["Large", "2,100"]],
        0,
    )
    assert "25 rows of Zqusage.xlsx are internal, so no sum has them." in outcome.warnings


def test_nor_does_one_by_the_quick_writer_whose_titles_are_the_sources_names():
    def ask(request):
        return (tattler() if request.purpose == "screening" else scripted_model()).ask(request)

    outcome = make_deck(Brief(SOURCES, kind="proposal"), Model(ask))

    assert (outcome.writer, leaks(outcome.pptx)) == ("quick", set())


@pytest.mark.parametrize(("status", "is_linked"), [("Disputed", True), ("Zqwaived", False)])
def test_nor_does_a_proposal_for_each_depot_whose_links_would_name_the_rows_that_it_leaves_out(status, is_linked):
    rows = [
        [f"2026-{month:02}-{day:02}", depot, van, own, COST, 1234 * month + day * len(van + own)]
        for month in (7, 8, 9)
        for day in (1, 9, 18, 30)
        for depot, van, own in product(("York", "Leeds"), ("Small", "Largest"), ("Paid", "Open", status))
    ]
    source = workbook("usage.xlsx", Usage=[["Date", "Depot", "Van", "Status", "Zqcost ($)", "Fees ($)"], *rows])
    model = tattler(slides=[{"title": "Your fees", "visual": "table", "evidence": "T1a"}])

    decks = [one.outcome for one in make_decks(Brief([source], kind="proposal"), "Depot", model)]

    assert [(leaks(one.pptx), one.deck.kind, one.fallback_slides) for one in decks] == [(set(), "proposal", 0)] * 2
    assert ('"scope"' in decks[0].markdown) == is_linked


def test_a_column_with_too_many_texts_to_read_is_withheld():
    rows = "".join(f"Small,{at},seen with {'abcdefghij'[at % 10]} no. {at}\n" for at in range(1100))
    plan = plan_deck(Brief([Upload("a.csv", f"Van,Fees,Note\n{rows}".encode())], kind="proposal"), tattler())

    assert "- (column) Note\n" in plan.markdown
    assert "seen with" not in "".join(plan.slides)


@pytest.mark.parametrize(("listed", "is_understood"), [(["1-2"], True), ("1, 2", True), (["A pushover"], False)])
def test_a_list_that_is_not_in_the_asked_form_is_understood_or_refused(listed, is_understood):
    model = planned_model(change=lambda request, _: request.purpose == "screening" and {"internal": listed})
    brief = Brief([Upload("a.md", b"We hold out. They are a pushover. Service is included.")], kind="proposal")

    if is_understood:
        assert "withheld:\n- We hold out.\n- They are a pushover.\n" in plan_deck(brief, model).markdown
    else:
        with pytest.raises(DraftDeckError, match="only the numbers of lines"):
            plan_deck(brief, model)


@pytest.mark.parametrize("is_changed_by_hand", [False, True])
def test_a_plan_that_was_made_for_our_own_people_is_screened_with_its_titles(is_changed_by_hand):
    plan = plan_deck(Brief(SOURCES, kind="report"), tattler(titles=("They are a Zqpushover", "Our offer"))).markdown
    if is_changed_by_hand:
        brief = Brief(SOURCES, plan=plan.replace("kind: report", "kind: proposal\nwithheld: [(column) Remark]"))
    else:
        brief = Brief(SOURCES, plan=plan, kind="proposal")
    requests = []

    outcome = make_deck(brief, tattler(requests))

    assert (leaks(outcome.pptx), seen_by_writers(requests)) == (set(), set())
    assert 'The plan\'s "They are a Zqpushover" is internal, and was left out.' in outcome.warnings


def added(way, deck, model, sources=SOURCES, **options):
    if way == "markdown":
        return revise_deck(deck.markdown, None, "Add a slide", model, sources=sources, **options)
    if way == "file":
        return revise_file(Upload("deck.pptx", deck.pptx), "Add a slide", model, sources, **options)
    return make_deck(Brief(sources, **options), model, Design(append_to=deck.pptx))


@pytest.mark.parametrize("way", ["markdown", "file", "append"])
@pytest.mark.parametrize("known_by", ["record", "user", "model"])
def test_sources_that_come_later_are_screened(way, known_by):
    deck, requests = render_text(f"---\nkind: proposal\n---\n{HAND_MADE}" if known_by == "record" else HAND_MADE), []
    options = {"kind": "proposal"} if known_by == "user" else {}

    outcome = added(way, deck, tattler(requests, "proposal" if known_by == "model" else "report"), **options)

    assert (leaks(outcome.pptx), seen_by_writers(requests)) == (set(), set())
    assert "A van costs $1,450 a month" in "".join(slide_texts(outcome.pptx))


@pytest.mark.parametrize("way", ["markdown", "file"])
@pytest.mark.parametrize(("judged", "given"), [("report", ""), ("proposal", "report")])
def test_those_of_any_other_deck_are_not(way, judged, given):
    assert "Zqpushover" in leaks(added(way, render_text(HAND_MADE), tattler(kind=judged), kind=given).pptx)


def test_a_deck_whose_kind_the_model_cannot_name_is_taken_for_a_proposal():
    assert leaks(added("markdown", render_text(HAND_MADE), tattler(kind="sales pitch")).pptx) == set()


def test_a_proposal_stays_one_through_a_revision_and_an_append(proposal):
    deck = added("markdown", proposal[0], tattler(kind="report"), kind="report")
    deck = added("file", deck, tattler(kind="report"))
    deck = added("append", deck, tattler(kind="report"), kind="report")

    assert leaks(added("file", deck, tattler(kind="report")).pptx) == set()


@pytest.mark.parametrize("writer", ["planned", "quick"])
def test_evidence_that_was_never_screened_is_kept_from_a_customers_writers_but_not_lost(writer):
    markdown, requests = f"{HAND_MADE}\n::: evidence\n[P1] Their buyer is a Zqpushover.\n:::\n", []
    replies = {"refusal": {"refusal": "", "slides": [{"from": "2", "change": "reword"}]}, "": "## Ours\n- Ask us"}
    model = planned_model(
        change=lambda request, _: replies.get(next(iter(request.schema["properties"])) if request.schema else ""),
        requests=requests,
    )

    outcome = revise_deck(markdown, 2, "Say more", model, writer=writer, kind="proposal")

    assert (seen_by_writers(requests), "Zqpushover" in outcome.markdown) == (set(), True)


@pytest.mark.parametrize("has_model", [True, False])
def test_a_refresh_does_not_bring_back_the_rows_that_were_withheld(proposal, has_model):
    prices = [PRICES[0], ["Small", 1490, COST], *PRICES[2:], ["Medium", 1800, COST]]
    sources = [SOURCES[0], workbook("Zqprices.xlsx", Zqfloors=prices), SOURCES[2]]

    new = refresh_deck(Upload("deck.pptx", proposal[0].pptx), sources, model=tattler() if has_model else None)

    table = slide_texts(new.pptx)[2]
    assert (leaks(new.pptx), "1,490" in table, "Medium" in table) == (set(), True, has_model)
    assert any("no capable model screened" in one for one in new.warnings) != has_model


@pytest.mark.parametrize(("kind", "gains"), [("proposal", False), ("report", True)])
def test_a_customers_deck_that_records_no_kind_gains_no_rows(kind, gains):
    deck = render_text(
        "## Prices\n| Van | Price ($) |\n|---|---|\n| Small | 1,450 |\n| Large | 2,100 |\n| Long | 2,375 |"
    )
    old = [*PRICES[:3], ["Long", 2375, COST]]
    was, now = ([workbook("prices.xlsx", Prices=rows)] for rows in (old, [*old, PRICES[3]]))

    new = refresh_deck(Upload("deck.pptx", deck.pptx), now, was, tattler(kind=kind))

    assert ("Zqfloor" in leaks(new.pptx), any(one.text == "Zqfloor" for one in new.report.left)) == (gains, not gains)


def test_evidence_in_a_proposals_notes_is_warned_of(proposal):
    outcome = render_text(proposal[0].markdown, Design(notes="evidence"))

    assert any("Do not send this copy" in one for one in outcome.warnings)


def test_a_deck_of_unknown_kind_is_not_made_from_marked_sources_until_its_kind_is_given():
    asked_for = {"topic": "Our offer to Acme"}

    with pytest.raises(DraftDeckError, match=r"marked as internal.*Choose its kind"):
        make_deck(Brief(SOURCES, **asked_for), tattler(kind="no idea"))

    assert leaks(make_deck(Brief(SOURCES, kind="proposal", **asked_for), tattler(kind="no idea")).pptx) == set()
