"""From a file of each format to the text, charts, pictures and notes of the saved deck."""

import io

import pptx
import pytest

from draftdeck.pipeline import Brief, Upload, make_deck
from tests.support.documents import PLANTED, REPORTS, ROWS, SERIES, TITLE, long_pdf
from tests.support.scripted import scripted_model


def slides_of(*uploads, slides=None):
    outcome = make_deck(Brief(uploads, slides=slides), scripted_model())
    return list(pptx.Presentation(io.BytesIO(outcome.pptx)).slides)


def text_of(*slides):
    """Without the breaks and joiners that keep a title's phrases together."""
    text = " ".join(node.text or "" for slide in slides for node in slide.element.iter("{*}t"))
    return "".join(text.replace("\u2060", "").split())


def charts_of(slides):
    return [(slide, shape.chart) for slide in slides for shape in slide.shapes if getattr(shape, "has_chart", False)]


@pytest.mark.parametrize("name", REPORTS)
def test_each_format_gives_the_reports_text_and_chart(name):
    slides = slides_of(Upload(name, REPORTS[name]()))

    [(slide, chart)] = charts_of(slides)
    assert TITLE.replace(" ", "") in text_of(slides[0])
    assert "新規の代理店が14社増え" in text_of(*slides)
    assert list(chart.plots[0].categories) == [row[0] for row in ROWS]
    assert [list(series.values) for plot in chart.plots for series in plot.series] == SERIES
    assert not slide.has_notes_slide


@pytest.mark.parametrize("name", ["報告.docx", "報告.pdf", "報告.pptx"])
def test_an_embedded_picture_reaches_a_slide(name):
    slides = slides_of(Upload(name, REPORTS[name]()))

    assert [shape.image.size for slide in slides for shape in slide.shapes if hasattr(shape, "image")] == [(320, 200)]


def test_several_files_make_one_deck_whose_slides_name_each():
    memo = Upload("memo.txt", "■採用\r\n来春は12名を採用する。".encode("cp932"))

    slides = slides_of(Upload("報告.pdf", REPORTS["報告.pdf"]()), memo)

    texts = [text_of(slide) for slide in slides[1:]]
    assert any("12名" in text and "memo" in text for text in texts)
    assert any("14社" in text and "報告" in text for text in texts)


@pytest.mark.slow
def test_a_hundred_pages_give_twelve_slides_with_the_facts_of_the_beginning_middle_and_end():
    slides = slides_of(Upload("review.pdf", long_pdf(100)), slides=12)

    assert len(slides) == 12
    assert [fact for fact in PLANTED if fact.replace(" ", "").rstrip(".") not in text_of(*slides)] == []
