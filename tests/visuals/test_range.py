"""Icons, a large figure, sentences beside an exhibit, a cover's picture, and what a lesson needs."""

import pytest
from openxml_audit import OpenXmlValidator

from draftdeck.deck import parse_deck
from draftdeck.deck.icons import ICONS
from draftdeck.making.render import THEMES, uploaded_images
from tests.support.places import SHARED, needs_shared
from tests.support.rendered import edges_of, picture, render, reopened, slides_of
from tests.support.visuals import leaves, rendered, texts
from tests.visuals.test_charts import chart_slide
from tests.visuals.test_diagrams import diagram_slide

CHART = chart_slide("column", "Quarter | Sales", "Q1 | 4", "Q2 | 5", "Q3 | 7")
SENTENCE = "Two large customers doubled their orders in the summer."
COVER = "---\ntitle: A cleaner store by six in the morning\nsubtitle: A proposal\nimage: a.jpg\n---\n"
PHOTO = uploaded_images({"a.jpg": picture(1600, 900, kind="JPEG")})


def named(slide, name):
    return [shape for shape in leaves(slide.shapes) if shape.name.startswith(name)]


@pytest.mark.parametrize("opening", ["::: cards\n", "::: steps\n", "::: kpi\n", ""])
def test_icons_are_outlines_in_the_themes_colour(opening):
    (slide,), warnings = rendered(f"## T\n{opening}- :truck: **12:** Vans\n- :users: **30:** Drivers\n")
    icons = named(slide, "Icon")
    assert ([icon.name.split()[1] for icon in icons], warnings) == (["truck", "users"], ())
    assert all(icon.element.xpath("p:spPr[a:custGeom//a:cubicBezTo]/a:ln//a:schemeClr") for icon in icons)
    assert not any(name in "".join(texts(slide)) for name in ("truck", "users"))


def test_every_icon_that_a_model_is_offered_exists_and_is_valid(tmp_path):
    slides = (diagram_slide("cards", *(f":{name}: A" for name in ICONS[at : at + 6])) for at in range(0, len(ICONS), 6))
    result = render("".join(slides))
    (tmp_path / "deck.pptx").write_bytes(result.pptx)
    assert (result.warnings, OpenXmlValidator().validate(tmp_path / "deck.pptx").errors) == ((), [])


def test_an_unknown_icon_is_named_in_a_warning_and_leaves_no_hole():
    (slide,), (warning,) = rendered(diagram_slide("cards", ":truck: A", ":no-such-thing: B", "C"))
    assert [icon.name.split()[1] for icon in named(slide, "Icon")] == ["truck", "circle-dot", "circle-dot"]
    assert "no-such-thing" in warning


def test_the_short_json_form_takes_icons_and_annotations():
    deck, warnings = parse_deck(
        """{"slides": [{"title": "T", "cards": [{"label": "A", "icon": "Shield Check"}, ":truck: B"], "chart":
        {"categories": ["a", "b"], "series": [{"name": "S", "values": [1, 2]}], "target": 2, "warn": "a",
         "sum": {"from": "a", "to": "b"}}}]}"""
    )
    cards, chart = deck.slides[0].blocks
    assert ([entry.icon for entry in cards.entries], warnings) == (["shield-check", "truck"], ())
    assert (chart.warn, [(one.kind, one.at) for one in chart.annotations]) == (["a"], [("target", "2"), ("sum", "a")])


def test_one_figure_alone_is_large():
    (slide,), _ = rendered(diagram_slide("kpi", "$1.2M: Saved each year"))
    assert int(named(slide, "Figure")[0].element.xpath(".//a:rPr/@sz")[0]) >= 9600


@pytest.mark.parametrize("figure", ["", "::: kpi\n- +75%: Growth\n:::\n"])
def test_a_chart_fills_the_slide_beside_its_sentences(figure):
    (slide,), _ = rendered(CHART.replace("::: chart", f"{figure}::: chart") + f"{SENTENCE}\n\nIt goes on.")
    _, top, right, bottom = edges_of(*named(slide, "Chart"))
    others = [shape for shape in slide.shapes if shape.has_text_frame and shape.text.startswith((SENTENCE, "+75%\n"))]
    assert min(bottom - top - 360, right - 600) > 0
    assert [edges_of(shape)[0] > right for shape in others] == [True] * (2 if figure else 1)


@pytest.mark.parametrize("text", [SENTENCE, f"{SENTENCE}\n\nNote: the third quarter is an estimate."])
def test_a_lone_sentence_or_a_footnote_stays_under_its_chart(text):
    (slide,), _ = rendered(CHART + text)
    assert edges_of(*named(slide, "Chart"))[2] > 900


def assert_picture_is_clear_of_the_text(result):
    (cover,) = reopened(result).slides
    (shown,) = named(cover, "Picture")
    left, top, right, bottom = edges_of(shown)
    kept = (1 - shown.crop_left - shown.crop_right) / (1 - shown.crop_top - shown.crop_bottom)
    assert shown.width / shown.height == pytest.approx(16 / 9 * kept, rel=0.01)
    for text in (edges_of(shape) for shape in cover.shapes if shape.has_text_frame and shape.text):
        assert text[2] <= left or text[0] >= right or text[3] <= top or text[1] >= bottom


@pytest.mark.parametrize("theme", THEMES)
def test_a_photograph_is_cut_to_fill_one_side_of_the_cover(theme):
    assert_picture_is_clear_of_the_text(render(COVER, PHOTO, theme=theme))


@needs_shared
@pytest.mark.parametrize(
    "template", sorted((SHARED / "inputs" / "templates").glob("*.p?tx")), ids=lambda path: path.stem
)
def test_a_real_templates_cover_takes_a_photograph(template):
    assert_picture_is_clear_of_the_text(render(COVER, PHOTO, template=template.read_bytes()))


def test_a_cover_picture_that_is_missing_is_reported():
    (warning,) = render(COVER).warnings
    assert "a.jpg" in warning


def test_a_question_gives_nothing_away_and_its_answer_is_ticked():
    slides, _ = rendered(diagram_slide("choices", "Never", "Weekly") + diagram_slide("choices", "Never", "**Weekly**"))
    assert [texts(slide) for slide in slides] == [["Never", "A", "Weekly", "B"]] * 2
    assert [len(named(slide, "Icon check")) for slide in slides] == [0, 1]


@pytest.mark.parametrize(
    ("terms", "is_wrong"),
    [
        ("40 | × 6 days | + 80 | = 320", False),
        ("80 | + 40 | x 6 | = 320", False),
        ("$1.2M | × 15% | = $180K | ÷ 12 | = $15K", False),
        ("100 | ÷ 12 | ≈ 9 boxes", False),
        ("30 | ÷ 120 | = 25%", False),
        ("Usage | × Lead time | = Reorder point", False),
        ("40 | × 6 days | + 80 | = 230", True),
        ("1,200万円 | − 300万円 | = 800万円", True),
    ],
)
def test_a_calculation_that_does_not_give_its_result_says_so(terms, is_wrong):
    _, warnings = rendered(diagram_slide("calculation", *(f"{term}: Caption" for term in terms.split(" | "))))
    assert ["do not give" in warning for warning in warnings] == ([True] if is_wrong else [])


def test_a_milestone_has_a_line_up_to_the_scale():
    (slide,), _ = rendered("## T\n::: gantt\n|Task|Start|End|\n|-|-|-|\n|Pilot|2027-04|2027-06|\n|Go|2027-07-01||\n:::")
    (line,), (milestone,) = named(slide, "Line"), named(slide, "Milestone")
    assert line.left == pytest.approx(milestone.left + milestone.width / 2, abs=2)
    assert line.top < named(slide, "Bar")[0].top


@pytest.mark.parametrize(
    ("rows", "has_note"),
    [
        (["N | Sales ($M)", "A | 3", "B | 3", "Total | 7"], True),
        (["N | A | B | Total", "x | 1.2 | 1.2 | 2.5"], True),
        (["N | Sales ($M)", "A | 3", "B | 4", "Total | 7"], False),
        (["N | Sales ($M)", "A | 3", "B | 3", "Total | 9"], False),
        (["N | Staff", "A | 3", "B | 3", "Total | 7"], False),
    ],
)
def test_a_note_explains_parts_that_miss_their_total_only_where_rounding_can(rows, has_note):
    (slide,) = slides_of("---\nlang: en\n---\n## T\n" + "".join(f"| {row} |\n" for row in rows))
    assert any("because of rounding" in text for text in texts(slide)) == has_note
