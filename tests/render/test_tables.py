"""Tables: native, in the placeholder, sized by their content and never off the slide."""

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
