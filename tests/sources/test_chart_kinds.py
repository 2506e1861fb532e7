"""Waterfalls made by hand, and the kinds of chart that came with Office 2016."""

import io
import zipfile

import pytest
import xlsxwriter
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches

from tests.support.documents import repacked, saved
from tests.support.formatted import elements, new_slide, read_deck
from tests.support.reading import grids, read, tables

CLEAR = "<a:noFill/>"


def stacked(base, *series, fill=CLEAR, code="General"):
    data = CategoryChartData(code)
    data.categories = list("ABCDEF"[: len(base)])
    for number, values in enumerate((base, *series)):
        data.add_series(f"S{number}", values)
    deck, slide = new_slide()
    chart = slide.shapes.add_chart(XL_CHART_TYPE.COLUMN_STACKED, 0, Inches(2), Inches(8), Inches(4), data).chart
    chart.series[0]._element.get_or_add_spPr().extend(elements(fill))
    return deck


def steps(document):
    return [sum(float(cell or 0) for cell in row[1:]) for row in tables(document)[-1].values]


@pytest.mark.parametrize(
    "fill",
    [
        CLEAR,
        '<a:solidFill><a:schemeClr val="bg1"/></a:solidFill>',
        '<a:solidFill><a:srgbClr val="000000"><a:alpha val="0"/></a:srgbClr></a:solidFill>',
    ],
)
@pytest.mark.parametrize(
    ("base", "series", "wanted"),
    [
        ([0, 70, 70, 0, 55, 0], [[90, 20, 15, 85, 30, 55]], [90, -20, 15, 85, -30, 55]),
        (
            [None, 50, 42, None],
            [[50, None, None, 42], [None, 12, None, None], [None, None, 20, None]],
            [50, 12, -20, 42],
        ),
        ([0, 0, -4, -4, 0], [[10, 10, 0, 0, 0], [0, -4, -5, -5, -4]], [10, -14, -5, 5, -4]),
    ],
    ids=["subtotal", "three series", "below zero"],
)
def test_the_steps_of_a_waterfall_get_their_signs(base, series, wanted, fill):
    assert steps(read_deck(stacked(base, *series, fill=fill))) == wanted


def test_floating_ranges_are_no_waterfall():
    assert steps(read_deck(stacked([10, 3, 25], [5, 4, 9]))) == [5, 4, 9]


def test_a_step_that_joins_nothing_is_left_out_with_a_warning():
    document = read_deck(stacked([0, 100, 110, 60, 55, 0], [100, 20, 10, 15, 5, 55]))

    assert [row[1] for row in tables(document)[0].rows] == ["100", "20", "-10", "", "-5", "55"]
    assert ["waterfall" in warning for warning in document.warnings] == [True]


def test_a_waterfall_on_a_sheet_adds_the_signs_that_its_cells_lack():
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as book:
        sheet, chart = book.add_worksheet("Bridge"), book.add_chart({"type": "column", "subtype": "stacked"})
        for number, row in enumerate([["Step", "Base", "Size"], ["Plan", 0, 40], ["Fuel", 33, 7], ["Actual", 0, 33]]):
            sheet.write_row(number, 0, row)
        chart.add_series({"values": ["Bridge", 1, 1, 3, 1], "fill": {"none": True}})
        chart.add_series({"values": ["Bridge", 1, 2, 3, 2], "categories": ["Bridge", 1, 0, 3, 0]})
        sheet.insert_chart("E2", chart)

    assert steps(read(buffer.getvalue(), "a.xlsx")) == [40, -7, 33]


def level(*points, code=""):
    return (
        f'<lvl formatCode="{code}">'
        + "".join(f'<pt idx="{at}">{text}</pt>' for at, text in enumerate(points))
        + "</lvl>"
    )


@pytest.mark.parametrize(
    ("data", "rows"),
    [
        (
            f'<strDim type="cat">{level("Plan", "Fuel")}</strDim>'
            f'<numDim type="val">{level(40, -7.5, code="Standard")}</numDim>',
            [["Plan", "40"], ["Fuel", "-7.5"]],
        ),
        (
            f'<strDim type="cat">{level("Tea", "Rice")}{level("Food", "Food")}</strDim>'
            f'<numDim type="size">{level(0.25, 0.75, code="0%")}</numDim>',
            [["Food Tea", "25%"], ["Food Rice", "75%"]],
        ),
    ],
    ids=["waterfall", "treemap"],
)
def test_a_newer_kind_of_chart_gives_its_saved_values(data, rows):
    deck = saved(stacked([1], [1]).save)
    name = next(name for name in zipfile.ZipFile(io.BytesIO(deck)).namelist() if name.startswith("ppt/charts/chart"))
    series = '<series><tx><txData><v>Amount</v></txData></tx><dataId val="0"/></series>'
    series += '<series hidden="1"><dataId val="0"/></series>'
    chart = (
        f'<chartSpace xmlns="chartex"><chartData><data id="0">{data}</data></chartData>'
        f"<chart><plotArea><plotAreaRegion>{series}</plotAreaRegion></plotArea></chart></chartSpace>"
    )

    document = read(repacked(deck, {name: chart.encode()}), "a.pptx")

    assert (grids(document), document.warnings) == ([[["", "Amount"], *rows]], ())
