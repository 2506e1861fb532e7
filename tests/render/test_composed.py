"""A lead, key figures, an exhibit, a takeaway and a source share one slide, each in its place."""

import io
from itertools import pairwise

import pytest
from pptx import Presentation

from draftdeck.deck import parse_deck
from draftdeck.making.render import THEMES, Design, measure_room
from tests.support.companies import add_placeholder
from tests.support.rendered import body_of, edges_of, render, reopened, slides_of, text_of

FIGURES = "::: kpi\n- $5M: Sales\n  - Up 4%\n- 12%: Margin\n- 94%: Renewed\n:::\n"
TABLE = "| Quarter | Sales |\n|-|-|\n| Q1 | 4 |\n| Q2 | 5 |\n| Q3 | 7 |\n"
CHART = f"::: chart column\n{TABLE}:::\n"
POINTS = "- **Cost:** down by a tenth\n- **Speed:** twice as fast\n- **Risk:** one supplier\n"
REMARKS = "::: lead\nWhy\n:::\n::: takeaway\nSo what\n:::\n::: source\nLedger\n:::\n"


def beside(exhibit):
    return f":::: columns\n::: column\n{exhibit}:::\n::: column\n{POINTS}:::\n::::\n"


def named(slide, name):
    return [shape for shape in slide.shapes if shape.name.startswith(name)]


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize(
    "content", [FIGURES + CHART, FIGURES + TABLE, FIGURES + POINTS, beside(CHART), FIGURES + beside(TABLE), POINTS]
)
def test_a_composed_slide_is_one_page_in_reading_order_with_no_overlap(content, theme):
    rendered = render(f"## Title\n{content}\n{REMARKS}", theme=theme)
    (slide,) = reopened(rendered).slides
    shapes = list(slide.shapes)
    (lead,), (takeaway,), (source,) = (named(slide, name) for name in ("Lead", "Takeaway", "Source"))
    middle = [edges_of(shape) for shape in shapes[shapes.index(lead) + 1 : shapes.index(takeaway)]]
    whole = [0, min(edges[1] for edges in middle), 0, max(edges[3] for edges in middle)]
    rows = [edges_of(slide.shapes.title), edges_of(lead), whole, edges_of(takeaway), edges_of(source)]

    assert (lead.text, takeaway.text, source.text, rendered.warnings) == ("Why", "So what", "Source: Ledger", ())
    assert all(-0.5 < lower[1] - upper[3] < 45 for upper, lower in pairwise(rows))


@pytest.mark.parametrize("exhibit", [CHART, TABLE])
def test_an_exhibit_gets_the_larger_column(exhibit):
    (slide,) = slides_of(f"## T\n{beside(exhibit)}")
    assert slide.placeholders[1].width > 1.5 * slide.placeholders[2].width


def test_points_with_lead_ins_stay_in_the_placeholder_without_their_colons():
    (slide,) = slides_of(f"## T\n{POINTS}")
    assert body_of(slide).text.split() == POINTS.replace("*", "").replace(":", "").replace("- ", "").split()


@pytest.mark.parametrize(
    ("lang", "typed", "shown"),
    [
        ("ja", "台帳", "出典：台帳"),
        ("ja", "出所：台帳", "出所：台帳"),
        ("en", "Note: rounded", "Note: rounded"),
        ("de", "Bilanz", "Bilanz"),
    ],
)
def test_a_source_is_labelled_once_in_the_decks_language(lang, typed, shown):
    (slide,) = slides_of(f"---\nlang: {lang}\n---\n## T\n- x\n::: source\n{typed}\n:::")
    assert named(slide, "Source")[0].text == shown


def test_a_slide_that_continues_opens_and_concludes_once():
    slides = slides_of("## T\n" + "- A point\n" * 30 + REMARKS)
    counts = [[len(named(slide, name)) for slide in slides] for name in ("Lead", "Takeaway", "Source")]
    further = len(slides) - 1
    assert further
    assert counts == [[1] + [0] * further, [0] * further + [1], [1] * len(slides)]


def test_remarks_too_long_for_their_places_stand_in_the_body():
    rendered = render(f"## T\n- x\n::: takeaway\n{'word ' * 400}\n:::")
    assert sum(text_of(slide).count("word") for slide in reopened(rendered).slides) == 400
    assert "too long for their places" in rendered.warnings[0]


def test_a_templates_own_placeholders_take_the_remarks():
    template = Presentation()
    layout = template.slide_layouts[1]
    body = layout.placeholders[1]
    body.left, body.top, body.width, body.height = (12700 * value for value in (36, 150, 648, 270))
    add_placeholder(layout, 20, 36, 114, 648, 30, prompt="Lead sentence", size=16)
    add_placeholder(layout, 21, 36, 426, 648, 36, prompt="Key takeaway", size=16)
    add_placeholder(layout, 22, 36, 470, 648, 22, prompt="Source", size=12)
    template.save(saved := io.BytesIO())
    (slide,) = slides_of(f"## T\n{FIGURES}{REMARKS}", template=saved.getvalue())
    assert [slide.placeholders[index].text for index in (20, 21, 22)] == ["Why", "So what", "Source: Ledger"]


def test_the_room_counts_the_remarks():
    room = measure_room(Design())

    def most_rows(remarks):
        texts = (f"## T\n{TABLE}{'| Q | 1 |\n' * count}\n{remarks}" for count in range(30))
        return max((text for text in texts if room.fits(parse_deck(text).deck.slides[0])), key=len)

    assert most_rows(REMARKS).count("| Q |") < most_rows("").count("| Q |")
    assert render(most_rows(REMARKS)).slides == 1


@pytest.mark.parametrize("content", [POINTS, TABLE, "::: cards\n- Cost: down\n- Speed: up\n:::\n"])
def test_running_text_is_no_larger_than_the_takeaway(content):
    (slide,) = slides_of(f"## Title\n{content}\n{REMARKS}")
    (takeaway,) = named(slide, "Takeaway")
    running = slide.element.xpath("//a:r[a:t='down' or a:t='Q1' or contains(a:t, 'a tenth')]/a:rPr/@sz")

    assert int(*running) <= int(takeaway.element.xpath(".//a:rPr/@sz")[0])


@pytest.mark.parametrize("heading", ["", "### Sales by quarter\n"])
def test_points_beside_a_chart_are_a_panel_of_its_height_with_each_label_on_its_own_line(heading):
    (slide,) = slides_of(f"## T\n{heading}{CHART}- **Cost**: down by a tenth\n- **Speed**: twice as fast\n")
    (chart,), (panel,) = named(slide, "Chart"), named(slide, "Content")

    assert panel.text.split("\n") == ["Cost", "down by a tenth", "Speed", "twice as fast"]
    assert edges_of(panel)[3] == pytest.approx(edges_of(chart)[3], abs=1)
    assert chart.left + chart.width < panel.left
    assert chart.width > 1.5 * panel.width


@pytest.mark.parametrize("exhibit", [FIGURES, TABLE + "\n", "::: timeline\n- May: Pilot\n- June: Launch\n:::\n"])
def test_points_under_an_exhibit_are_rows_that_fill_the_slide(exhibit):
    (slide,) = slides_of(f"## T\n{exhibit}{POINTS}")
    (rows,) = named(slide, "Content")

    assert rows.text.split("\n")[0] == "Cost\tdown by a tenth"
    assert edges_of(rows)[3] > 450


def test_a_title_does_not_break_at_a_hyphen():
    (slide,) = slides_of(
        "## Owners could delete only within 72 hours, with pre-releases and administrators exempt\n- x"
    )
    title = slide.shapes.title
    # In Arial Bold at 26 points, "…with" ends at 580 and "…with pre-" at 640; "…pre-releases" ends at 745.
    assert not 630 < (title.width - title.text_frame.margin_right) / 12700 < 750


def test_a_table_under_cards_has_a_plain_header():
    alone, under = (slides_of(f"## T\n{cards}{TABLE}")[0] for cards in ("", "::: cards\n- Hire: four agents\n:::\n"))
    fills = [slide.element.xpath("//a:tr[1]//a:tcPr/a:solidFill") for slide in (alone, under)]
    assert (bool(fills[0]), fills[1]) == (True, [])


def test_a_lead_keeps_clear_of_a_title_of_two_lines():
    short, long = (slides_of(f"## {title}\n{CHART}{REMARKS}")[0] for title in ("Title", "A long title " * 8))
    assert edges_of(named(long, "Lead")[0])[1] > edges_of(named(short, "Lead")[0])[1] + 6
