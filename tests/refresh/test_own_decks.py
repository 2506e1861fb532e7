"""Our decks carry their links, through the Markdown and through what people do to the file."""

import base64
import re
import subprocess
from copy import deepcopy

import pytest
from pptx.util import Inches

from draftdeck.making.facts.index import Index
from draftdeck.pipeline import Brief, Control, Design, Upload, check_deck, make_deck, refresh_deck, render_text
from draftdeck.pipeline.decks import read_uploads
from draftdeck.pipeline.links import linked
from tests.support import hand_made as made
from tests.support.linked import CLINICS, markdown, own_deck, table
from tests.support.monthly import contents, fixed
from tests.support.places import DATA, needs_program
from tests.support.scripted import scripted_model

AUGUST, SEPTEMBER, OCTOBER = 19, 20, 21


@pytest.fixture(scope="module")
def august():
    return own_deck(AUGUST)


def refreshed(data, *months):
    for month in months:
        data = refresh_deck(Upload("deck.pptx", data), CLINICS.sources(month)).pptx
    return data


def built_for(month):
    return contents(render_text(markdown(month)).pptx)


def test_each_exhibit_and_its_helper_series_come_out_as_if_they_were_drawn_from_the_new_data(august):
    data = refreshed(august.pptx, SEPTEMBER, OCTOBER)

    assert contents(data) == built_for(OCTOBER)
    assert made.opened(data).slides[1].element.xpath("//a:buChar/@char") == ["↓"]
    assert not any(made.disagreements(made.chart_of(slide)) for slide in list(made.opened(data).slides)[2:6])


def test_no_description_and_no_title_of_the_file_keeps_the_old_figures(august):
    data = refreshed(august.pptx, SEPTEMBER)

    parts = made.parts(data)
    assert f"Corfe {CLINICS.visits(SEPTEMBER, 'Corfe'):,}, Ashby" in parts["ppt/slides/slide5.xml"].decode()
    assert fixed(CLINICS.visits(AUGUST)) not in parts["ppt/slides/slide2.xml"].decode()
    assert made.opened(data).core_properties.title == "Clinic review, September 2026"


def test_the_same_data_changes_nothing(august):
    assert refreshed(august.pptx, AUGUST) == august.pptx


def test_the_links_of_version_1_still_refresh():
    text = (DATA / "links" / "version-1.md").read_text(encoding="utf-8")

    for data in ((DATA / "links" / "version-1.pptx").read_bytes(), render_text(text).pptx):
        lines = str(contents(refreshed(data, SEPTEMBER)))
        assert f"£{fixed(CLINICS.fees(SEPTEMBER) / 1000)}K" in lines
        assert f"Visits, Sep: {CLINICS.visits(SEPTEMBER)}" in lines


def test_links_outlast_an_edit_of_the_markdown_and_another_theme(august):
    edited = august.markdown.replace("Fees for the year to date are", "So far this year we have billed")

    data = refreshed(render_text(edited, Design(theme="dark")).pptx, SEPTEMBER)

    assert (
        f"So far this year we have billed £{fixed(sum(map(CLINICS.fees, range(12, 21))) / 1e6, 2)}M."
        in contents(data)[1]
    )
    assert contents(data)[6] == contents(render_text(markdown(SEPTEMBER), Design(theme="dark")).pptx)[6]


def copy_slide(deck, slide):
    """As scripts do it: the shapes alone, without the parts that they name."""
    copy = deck.slides.add_slide(slide.slide_layout)
    copy.shapes._spTree[2:] = [deepcopy(shape.element) for shape in slide.shapes]
    return copy


def test_edits_are_kept_through_two_refreshes_and_a_check_finds_nothing(august):
    deck = made.opened(august.pptx)
    sentence = next(one for one in made.leaves(deck.slides[1].shapes) if one.has_text_frame and "to date" in one.text)
    sentence.left, sentence.name = Inches(1.25), "Mine"
    sentence.text_frame.text = re.sub(r".*(£.*M)\.", r"We have billed \1 in fees since January.", sentence.text)
    copy_slide(deck, deck.slides[6])
    deck.slides.add_slide(deck.slide_layouts[1]).shapes.title.text = "My own slide"
    order = deck.slides._sldIdLst
    order[:] = [order[index] for index in (0, 9, 8, 1, 2, 4, 5, 6)]

    data = refreshed(made.saved(deck), SEPTEMBER, OCTOBER)

    slides, expected = made.opened(data).slides, built_for(OCTOBER)
    [mine] = [one for one in made.leaves(slides[3].shapes) if one.name.startswith("Mine")]
    billed = fixed(sum(map(CLINICS.fees, range(12, 22))) / 1e6, 2)
    assert (mine.left, mine.text) == (Inches(1.25), f"We have billed £{billed}M in fees since January.")
    assert slides[1].shapes.title.text == "My own slide"
    assert contents(data)[2] == contents(data)[7] == expected[6]
    audit = check_deck(Upload("deck.pptx", data), CLINICS.sources(OCTOBER))
    assert [claim.text for claim in audit.claims if claim.verdict == "unsupported"] == []


def test_a_figure_or_a_row_that_was_changed_by_hand_stays_so(august):
    deck = made.opened(august.pptx)
    rows = made.table_of(deck.slides[6])
    rows.cell(1, 1).text_frame.paragraphs[0].runs[0].text = "999"
    rows._tbl.remove(rows._tbl.tr_lst[2])

    result = refresh_deck(Upload("deck.pptx", made.saved(deck)), CLINICS.sources(SEPTEMBER))

    rows = made.rows_of(made.opened(refreshed(result.pptx, OCTOBER)).slides[6])
    assert rows[1] == ["Ashby", "999", fixed(CLINICS.costs(OCTOBER, "Ashby"))]
    assert "Brill" not in str(rows)
    assert [(one.text, one.where) for one in result.report.left if one.is_marked] == [("999", "Ashby, Fees (£)")]
    assert "[Check] Not updated: Ashby, Fees (£)" in made.lines_of(made.opened(result.pptx).slides[6])


def test_links_hold_no_value_and_name_only_what_they_use_and_a_deleted_slide_leaves_nothing_to_read(august):
    stored = {name: data.decode() for name, data in made.parts(august.pptx).items() if "/tags/" in name}
    assert "Goring" in str(stored)
    assert str(CLINICS.visits(AUGUST)) not in str(stored)
    assert sum("Costs" in text for text in stored.values()) == 1

    [copies] = [data.decode() for name, data in made.parts(august.pptx).items() if name == "customXml/item1.xml"]
    sealed = b"".join(map(base64.b32decode, re.findall(r'">([^<]+)</link>', copies)))
    assert sealed
    assert b"Visits" not in sealed + copies.encode()


@needs_program("soffice")
def test_links_outlast_a_save_by_libreoffice(august, tmp_path):
    (tmp_path / "deck.pptx").write_bytes(august.pptx)
    command = [
        "soffice",
        f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}",
        "--headless",
        "--convert-to",
        "pptx",
    ]
    subprocess.run([*command, "--outdir", tmp_path / "saved", tmp_path / "deck.pptx"], check=True, capture_output=True)

    result = refresh_deck(
        Upload("deck.pptx", (tmp_path / "saved" / "deck.pptx").read_bytes()), CLINICS.sources(SEPTEMBER)
    )

    slides, expected = made.opened(result.pptx).slides, made.opened(render_text(markdown(SEPTEMBER)).pptx).slides
    assert fixed(CLINICS.visits(SEPTEMBER)) in made.lines_of(slides[1])
    assert made.drawn(made.chart_of(slides[4])) == made.drawn(made.chart_of(expected[4]))
    assert made.rows_of(slides[6]) == made.rows_of(expected[6])
    # Their workbooks are gone, and with them the formulas of their totals, targets and steps.
    assert {one.slide for one in result.report.left if one.is_marked} == {3, 4, 6}


def test_a_deck_that_the_quick_writer_made_refreshes_with_no_earlier_sources():
    def memo(*sales):
        rows = table(["Region", "Sales ($K)"], *zip(["North", "South", "West"], sales, strict=True))
        return [
            Upload(
                "memo.md", f"# Depots\n\n## Sales by region\n\nSales were spread over the regions.\n\n{rows}\n".encode()
            )
        ]

    outcome = make_deck(Brief(memo(551, 307, 152), slides=2, writer="quick"), scripted_model())

    data = refresh_deck(Upload("deck.pptx", render_text(outcome.markdown).pptx), memo(498, 611, 170)).pptx

    assert made.drawn(made.chart_of(made.opened(data).slides[1])) == {
        "Sales ($K)": {"South": 611, "North": 498, "West": 170}
    }


def test_a_deck_of_one_branch_takes_only_that_branchs_rows_from_a_file_of_all():
    control, text = Control(), f"## Visits in August\n\nWe had {CLINICS.visits(AUGUST, 'Corfe'):,} visits.\n"
    index = Index(read_uploads(CLINICS.sources(AUGUST), control))

    outcome = linked(render_text(text), index, control, scope=("Clinic", "Corfe"))

    assert f"We had {CLINICS.visits(SEPTEMBER, 'Corfe'):,} visits." in contents(refreshed(outcome.pptx, SEPTEMBER))[0]
