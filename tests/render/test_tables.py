"""Tables: native, in the placeholder, sized by their content and never off the slide."""

from itertools import accumulate

import pytest
from pptx.enum.text import PP_ALIGN

from tests.support.rendered import cells_of, edges_of, slides_of, table_of


def markdown(header, *rows):
    return "## Table\n" + "\n".join("| " + " | ".join(row) + " |" for row in (header, ["---"] * len(header), *rows))


def test_a_table_takes_the_placeholder_with_figures_to_the_right():
    rows = ["札幌", "1,200億円", "4月"], ["仙台", "△35", "5月"], ["那覇", "-", "6月"]
    (slide,) = slides_of(markdown(["拠点", "売上", "開始"], *rows))
    frame = table_of(slide)

    assert frame.is_placeholder
    for row in frame.table.rows:
        alignments = [cell.text_frame.paragraphs[0].alignment for cell in row.cells]
        assert alignments == [PP_ALIGN.LEFT, PP_ALIGN.RIGHT, PP_ALIGN.LEFT]


def test_widths_follow_the_content():
    (slide,) = slides_of(markdown(["No", "Owner", "Remark"], ["1", "Operations", "A much longer remark " * 6]))
    number, owner, remark = (column.width for column in table_of(slide).table.columns)

    assert number < owner < remark / 3


def test_a_long_table_continues_evenly_with_its_header_and_widths():
    rows = [[f"Unit {number}", str(number * 37)] for number in range(40)]
    slides = slides_of(markdown(["Unit", "Sales"], *rows))
    pages = [cells_of(slide) for slide in slides]

    assert [page[0] for page in pages] == [["Unit", "Sales"]] * len(pages)
    assert [row for page in pages for row in page[1:]] == rows
    assert max(map(len, pages)) - min(map(len, pages)) <= 2
    assert len({tuple(column.width for column in table_of(slide).table.columns) for slide in slides}) == 1
    assert all(edges_of(table_of(slide))[3] <= 487 for slide in slides)


def test_a_wide_table_is_cut_by_columns_and_repeats_the_first():
    header, row = ["Region", *(f"Week{n}" for n in range(30))], ["North", *(f"{n},000,000" for n in range(1, 31))]
    frames = [
        shape for slide in slides_of(markdown(header, row)) for shape in slide.shapes if shape.has_text_frame is False
    ]
    parts = [[cell.text for cell in frame.table.rows[1].cells] for frame in frames]

    assert len(parts) > 1
    assert {part[0] for part in parts} == {"North"}
    assert [cell for part in parts for cell in part[1:]] == row[1:]
    assert all(edges_of(frame)[2] <= 913 for frame in frames)


def test_a_row_taller_than_the_slide_continues_and_loses_nothing():
    essay = " ".join(f"Finding {number} holds." for number in range(400))
    slides = slides_of(markdown(["Topic", "Findings"], ["Audit", essay]))

    assert len(slides) > 1
    assert "".join(cells_of(slide)[1][1] for slide in slides) == essay


def test_a_total_stands_out():
    (slide,) = slides_of(markdown(["Unit", "Sales"], ["North", "1"], ["Total", "1"]))
    table = table_of(slide).table

    assert [table.cell(row, 1).text_frame.paragraphs[0].runs[0].font.bold for row in (1, 2)] == [None, True]


def marks_of(slide):
    """The mark before each cell below the header, or nothing."""
    rows = list(table_of(slide).table.rows)[1:]
    return [["".join(cell._tc.xpath(".//a:buChar/@char")) for cell in row.cells] for row in rows]


def filled_of(slide):
    rows = list(table_of(slide).table.rows)[1:]
    return [[bool(cell._tc.xpath("a:tcPr/a:solidFill")) for cell in row.cells] for row in rows]


def test_changes_are_marked_by_direction_and_losses_and_ratios_are_not():
    header = ["The unit", "Profit", "Change", "vs last year", "Margin"]
    rows = ["Machines", "-$3M", "120", "103%", "+1.2pt"], ["Service", "$12M", "-35", "98%", "−0.4pt"]
    (slide,) = slides_of(markdown(header, *rows))

    assert marks_of(slide) == [["", "", "↑", "", "↑"], ["", "", "↓", "", "↓"]]
    assert cells_of(slide) == [header, *rows]
    assert len(set(slide.element.xpath("//a:tc//a:buClr/a:schemeClr/@val"))) == 1


def test_a_row_of_changes_is_marked_and_the_loss_above_it_is_not():
    (slide,) = slides_of(markdown(["", "FY25", "FY26"], ["Profit", "-4", "9"], ["Growth", "(3.1%)", "12%"]))

    assert marks_of(slide) == [["", "", ""], ["", "↓", "↑"]]


def test_a_triangle_that_may_mean_up_gets_no_mark():
    (english,) = slides_of(markdown(["Unit", "Change"], ["North", "▲12%"], ["South", "3%"]))
    (paired,) = slides_of(markdown(["部門", "増減"], ["きた", "▲12%"], ["みなみ", "▼3%"]))

    assert marks_of(english) == marks_of(paired) == [["", ""], ["", ""]]


def test_ratings_are_centred_and_the_row_in_bold_stands_out():
    rows = ["A案", "×", "◎"], ["**B案**", "◎", "○"], ["C案", "△", "×"]
    (slide,) = slides_of(markdown(["案", "費用", "納期"], *rows))
    best, good = (table_of(slide).table.cell(2, column).text_frame.paragraphs[0] for column in (1, 2))

    assert filled_of(slide) == [[False] * 3, [True] * 3, [False] * 3]
    assert (best.alignment, good.alignment) == (PP_ALIGN.CENTER, PP_ALIGN.CENTER)
    assert best.runs[0].font.color.theme_color != good.runs[0].font.color.theme_color


def test_a_triangle_among_ratings_is_no_minus():
    (slide,) = slides_of(markdown(["案", "費用の増減"], ["Aあん", "○ 20万円"], ["Bあん", "△ 35万円"]))

    assert marks_of(slide) == [["", ""], ["", ""]]
    assert cells_of(slide)[2] == ["Bあん", "△ 35万円"]


def test_a_column_in_bold_stands_out_but_row_headings_that_are_all_bold_do_not():
    (slide,) = slides_of(markdown(["", "A", "**B**"], ["**Cost**", "○", "◎"], ["**Time**", "△", "○"]))

    assert filled_of(slide) == [[False, False, True]] * 2


def alignments_of(slide):
    return [cell.text_frame.paragraphs[0].alignment for cell in table_of(slide).table.rows[1].cells]


@pytest.mark.parametrize("dash", "-－—‐")
def test_dashes_do_not_turn_a_column_of_figures_into_text(dash):
    (slide,) = slides_of(markdown(["項目", "予算"], ["準備", dash], ["設備", "1,200"], ["運用", "800"], ["予備", dash]))

    assert alignments_of(slide) == [PP_ALIGN.LEFT, PP_ALIGN.RIGHT]


def test_options_under_comparison_are_aligned_alike():
    rows = [
        ["Uptime", "97.4", "93.8, by its own count", "98.1"],
        ["Capacity", "45", "34", "52"],
        ["Damage", "0.4", "0.9", "0.3"],
        ["Result", "Passes", "Fails", "Passes"],
    ]
    (slide,) = slides_of(markdown(["Measure", "A", "B", "C"], *rows))

    assert alignments_of(slide) == [PP_ALIGN.LEFT] * 4


def test_an_action_among_actions_is_not_marked_as_a_change():
    rows = ["Decide", "+3 staff", "Up 8%"], ["Note", "Dearer parts", "Down 2%"], ["Note", "A new supplier", "Flat"]
    (slide,) = slides_of(markdown(["Kind", "Item", "Orders"], *rows))

    assert marks_of(slide) == [["", "", "↑"], ["", "", "↓"], ["", "", ""]]


def test_japanese_says_a_change_once_and_so_has_no_arrows():
    (slide,) = slides_of(markdown(["部門", "増減"], ["きた", "18%減"], ["みなみ", "▲3%"], ["にし", "+2%"]))

    assert marks_of(slide) == [["", ""]] * 3


def test_a_long_japanese_cell_breaks_between_phrases_and_never_in_a_figure():
    phrases = ["保守部品の", "供給が", "終了する", "ため、", "8億3,100万円の", "損失に", "つながる", "おそれが", "ある"]
    (slide,) = slides_of(markdown(["案", "理由", "懸念", "備考"], ["甲", *["".join(phrases)] * 3]))
    lines = table_of(slide).table.cell(1, 1).text.split("\v")

    assert len(lines) > 1
    assert set(accumulate(map(len, lines))) <= set(accumulate(map(len, phrases)))


def test_a_japanese_cell_of_two_lines_wraps_at_its_pause_and_stays_whole():
    head, tail = "既存の設備を来年度の終わりまで使い続け、", "更新にかかる費用を抑える"
    (slide,) = slides_of(markdown(["方針", "理由"], [head + tail, head + tail]))
    table = table_of(slide).table
    cell = table.cell(1, 0)
    size = cell.text_frame.paragraphs[0].runs[0].font.size

    assert cell.text == head + tail
    assert (table.columns[0].width - cell.margin_left - cell.margin_right) // size == len(head)
