"""Text in a PDF means what it shows: struck, hidden, raised, turned, ticked or split at a line's end."""

import pytest
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName, PDFString

from tests.support.documents import pdf, pdf_text
from tests.support.oversized import raw_pdf
from tests.support.pdf_pages import HEIGHT, drawn, texts
from tests.support.reading import grids, outline, read


def marked_up(*paragraphs, font="Helvetica"):
    return texts(read(pdf([pdf_text(text, font=font) for text in paragraphs]), "a.pdf"))


def annotate(sheet, kind, box, **entries):
    sheet._addAnnotation(
        PDFDictionary({"Type": PDFName("Annot"), "Subtype": PDFName(kind), "Rect": PDFArray(box)} | entries)
    )


def test_struck_text_is_left_out_and_underlined_text_stays():
    assert marked_up(
        "A seat costs <strike>$120</strike>$95 a year.",
        "We <strike>do not</strike> expect <u>14</u> orders.",
        "<strike>This whole line was withdrawn.</strike>",
    ) == ["A seat costs $95 a year.", "We expect 14 orders."]


def test_strikes_drawn_as_bars_double_lines_and_comments():
    def draw(sheet):
        for y in (150, 200, 250):
            start = sheet.put(60, y, "単価は")
            end = sheet.put(start, y, "800")
            sheet.put(end, y, "650円です。")
        sheet.rect(start, HEIGHT - 147, end - start, 0.6, stroke=0, fill=1)
        sheet.rule(start, end, 196)
        sheet.rule(start, end, 197.5)
        annotate(sheet, "StrikeOut", [start, HEIGHT - 253, end, HEIGHT - 240])

    assert texts(drawn(draw)) == ["単価は650円です。"] * 3


def test_a_struck_figure_or_row_in_a_table():
    def draw(sheet):
        sheet.boxed([["Item", "Price"], ["Desk", "120 95"], ["Chair", "40"], ["Lamp", "15"]])
        sheet.rule(134, 151, 181)
        sheet.rule(62, 150, 201)

    assert grids(drawn(draw)) == [[["Item", "Price"], ["Desk", "95"], ["Lamp", "15"]]]


def test_a_long_line_behind_a_label_strikes_nothing():
    def draw(sheet):
        sheet.rule(60, 500, 147)
        sheet.put(250, 150, "The target is 40.")

    assert texts(drawn(draw)) == ["The target is 40."]


def test_text_that_nobody_sees_is_left_out():
    hidden = [
        b"BT /F 10 Tf 3 Tr 72 650 Td (Unpainted) Tj ET",
        b"1 g BT /F 10 Tf 72 600 Td (White) Tj ET",
        b"0 0 1 rg 60 540 200 30 re f BT /F 10 Tf 72 550 Td (Blue on blue) Tj ET",
        b"BT /F 10 Tf 72 500 Td (Blacked out) Tj ET 60 490 200 30 re f",
        b"0 0 20 20 re W n BT /F 10 Tf 72 450 Td (Clipped) Tj ET",
        b"BT /F 10 Tf 700 400 Td (Off the page) Tj ET",
        b"BT /F 0.5 Tf 72 350 Td (Tiny) Tj ET",
    ]
    stream = b"BT /F 10 Tf 72 700 Td (Costs rose.) Tj ET " + b"".join(b"q %s Q " % each for each in hidden)

    document = read(raw_pdf(stream), "a.pdf")

    assert (document.title, outline(document), document.warnings) == ("", [": Costs rose."], ())


def test_a_figure_that_was_painted_over_gives_way_to_the_new_one():
    def draw(sheet):
        sheet.put(60, 150, "The fee is 80 dollars.")
        left = 60 + sheet.stringWidth("The fee is ", "Helvetica", 10)
        sheet.setFillGray(1)
        sheet.rect(left - 0.5, HEIGHT - 153, 12.5, 13, stroke=0, fill=1)
        sheet.setFillGray(0)
        sheet.put(left, 150, "65")

    assert texts(drawn(draw)) == ["The fee is 65 dollars."]


def test_white_on_colour_highlighted_text_and_the_text_of_a_scan_stay():
    def shaded(sheet):
        sheet.setFillColorRGB(0, 0, 0.5)
        sheet.roundRect(50, HEIGHT - 160, 200, 25, 5, stroke=0, fill=1)
        sheet.setFillGray(1)
        sheet.put(60, 150, "Costs rose.")
        sheet.setFillGray(0)
        sheet.put(60, 250, "Sales fell.")
        sheet.setFillColorRGB(1, 1, 0)
        sheet.setBlendMode("Multiply")
        sheet.rect(50, HEIGHT - 260, 200, 25, stroke=0, fill=1)

    scan = b"q 595 0 0 842 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q BT /F 10 Tf 3 Tr 72 600 Td (Costs rose.) Tj ET"

    assert texts(drawn(shaded)) == ["Costs rose.", "Sales fell."]
    assert texts(read(raw_pdf(scan), "a.pdf")) == ["Costs rose."]


def test_raised_and_lowered_text_is_no_part_of_a_figure():
    assert marked_up(
        "We have 120<super>3</super> stores.",
        "The rate is 2 x 10<super>-6</super> per m<super>2</super>.",
        "CO<sub>2</sub> fell on the 1<super>st</super> of May.",
    ) == ["We have 120³ stores.", "The rate is 2 x 10⁻⁶ per m².", "CO₂ fell on the 1st of May."]


def test_symbol_fonts_give_their_signs():
    def draw(sheet):
        end = sheet.put(60, 150, "The gap is ")
        end = sheet.put(end, 150, "±5 μ", font="Symbol")
        sheet.put(end, 150, "m at most.")

    wingdings = raw_pdf(b"BT /F 10 Tf 72 700 Td (\xfe) Tj /G 10 Tf ( Audit passed.) Tj ET").replace(
        b"/Helvetica>>", b"/ABCDEF+Wingdings-Regular/Encoding/WinAnsiEncoding>>/G<</Subtype/Type1/BaseFont/Helvetica>>"
    )

    assert texts(drawn(draw))[0].replace("µ", "μ") == "The gap is ±5 μm at most."
    assert texts(read(wingdings, "a.pdf")) == ["☑ Audit passed."]


def test_symbols_whose_font_has_lost_its_name():
    stream = b"BT /F 10 Tf 72 700 Td (# The gap is +5 ~m.) Tj ET"
    codes = b"/Helvetica/Encoding<</Differences[35/uniF0A8 43/uniF0B1 126/uniF06D]>>/FirstChar 32/Widths[%s]>>"

    document = read(raw_pdf(stream).replace(b"/Helvetica>>", codes % (b"550 " * 95)), "a.pdf")

    assert texts(document) == ["☐ The gap is ±5 μm."]


def test_a_fraction_is_not_two_figures():
    def draw(sheet):
        end = sheet.put(60, 150, "Fill ")
        sheet.put(end + 1, 144.5, "3", 7)
        sheet.put(end + 1, 153.5, "4", 7)
        sheet.rule(end, end + 6, 146.5)
        sheet.put(end + 9, 150, "of the tank.")

    assert texts(drawn(draw)) == ["Fill 3/4 of the tank."]


def test_form_fields_give_their_values_and_ticks():
    def draw(sheet):
        sheet.put(60, 150, "Approved by the board:")
        sheet.put(200, 150, "Yes")
        sheet.put(260, 150, "No.")
        sheet.put(60, 200, "The budget is")
        sheet.put(200, 200, "dollars.")
        sheet.acroForm.checkbox(name="yes", x=185, y=HEIGHT - 152, size=11, checked=False)
        sheet.acroForm.checkbox(name="no", x=245, y=HEIGHT - 152, size=11, checked=True)
        sheet.acroForm.textfield(name="sum", value="4,200", x=128, y=HEIGHT - 204, width=66, height=15)

    assert texts(drawn(draw)) == ["Approved by the board: ☐ Yes ☑ No.", "The budget is 4,200 dollars."]


def test_drawn_check_boxes_but_not_the_keys_of_a_chart():
    def draw(sheet):
        for y, text in ((150, "Audit passed."), (170, "Staff trained."), (190, "Data moved."), (260, "Sales rose.")):
            sheet.rect(60, HEIGHT - y - 1, 9, 9, fill=y == 260)
            sheet.put(75, y, text)
        sheet.lines([(61, HEIGHT - 166, 64, HEIGHT - 170), (64, HEIGHT - 170, 68, HEIGHT - 163)])
        sheet.put(61, 190, "✓", 9, "ZapfDingbats")

    assert texts(drawn(draw)) == ["☐ Audit passed.", "☑ Staff trained.", "☑ Data moved.", "Sales rose."]


def test_a_comment_on_the_page_is_named_and_left_out():
    def draw(sheet):
        sheet.put(60, 150, "Costs rose.")
        annotate(sheet, "FreeText", [60, 500, 200, 520], Contents=PDFString("Is this so?"))

    document = drawn(draw)

    assert texts(document) == ["Costs rose."]
    assert "comments were left out (pages: 1)" in document.warnings[0]


def test_vertical_japanese_with_figures_across_it_and_ruby():
    columns = [[*"本年度の売上高は前の年度と比べて約", "15", "％", "増"], [*"え、", "3", *"年続けて伸びた。"]]

    def draw(sheet):
        for number, column in enumerate(columns):
            for index, letter in enumerate(column):
                sheet.put(500 - 22 * number, 150 + 12 * index, letter, 12, "HeiseiMin-W3", "centre")
        for index, letter in enumerate("うりあげ"):
            sheet.put(509, 193 + 6 * index, letter, 6, align="centre")

    assert texts(drawn(draw)) == ["本年度の売上高は前の年度と比べて約15％増え、3年続けて伸びた。"]


@pytest.mark.parametrize("ruby_is_first", [True, False])
def test_ruby_is_left_out(ruby_is_first):
    def draw(sheet):
        pieces = [(84, 139, "うめだ", 6), (60, 150, "来春梅田に支店を開く。", 12)]
        for piece in pieces if ruby_is_first else reversed(pieces):
            sheet.put(*piece)

    document = drawn(draw)

    assert (document.title, texts(document)) == ("", ["来春梅田に支店を開く。"])


def test_a_hyphen_at_the_end_of_a_line_stays_only_in_a_compound():
    splits = {"for-|mation": "formation", "be-|cause": "because", "with-|out": "without", "long-|term": "long-term"}
    splits |= {"COVID-|19": "COVID-19", "co-|op": "co-op", "state-of-the-|art": "state-of-the-art"}
    start = "The co-op will be ready for it with all of its staff out at work, and the word is"

    def draw(sheet):
        for number, split in enumerate(splits):
            head, tail = split.split("|")
            sheet.rows([[f"{start} {head}"], [f"{tail} here."]], [60], 150 + 50 * number, 12)

    assert texts(drawn(draw)) == [f"{start} {word} here." for word in splits.values()]


def test_a_sentence_goes_on_in_the_next_column_past_a_footnote_under_a_title_drawn_last():
    left = [
        "Orders in the north rose through the spring, and",
        "Leeds then took over the work of the depot at",
        "Hull, which had been planned for the end of",
    ]
    right = ["March and was finished two weeks ahead of", "Easter."]

    def draw(sheet):
        sheet.rows([[line] for line in left], [60], 200, 13)
        sheet.put(60, 700, "* Counted at the till.", 7)
        sheet.rows([[line] for line in right], [310], 200, 13)
        sheet.put(60, 150, "A review of the depots in the north and in the south", 20)

    document = drawn(draw)

    assert document.title == "A review of the depots in the north and in the south"
    assert texts(document) == [" ".join(left + right), "Counted at the till."]


def test_subheadings_stand_above_their_figures_and_a_closing_remark_under_their_parent():
    lines = [
        "(1) 業績",
        "各部門は次のとおりです。",
        "①東部",
        "10億円でした。",
        "②西部",
        "20億円でした。",
        "③その他",
        "3億円でした。",
    ]
    lines += ["", "なお、全社では33億円です。", "(2）資金", "（営業活動）", "5億円を得ました。"]

    assert outline(drawn(lambda sheet: sheet.rows([[line] for line in lines], [60], pitch=14))) == [
        "(1) 業績: 各部門は次のとおりです。",
        "(1) 業績 > ①東部: 10億円でした。",
        "(1) 業績 > ②西部: 20億円でした。",
        "(1) 業績 > ③その他: 3億円でした。",
        "(1) 業績: なお、全社では33億円です。",
        "(2）資金 > （営業活動）: 5億円を得ました。",
    ]


def test_the_stamps_of_a_browser_are_left_out():
    def draw(sheet):
        sheet.rows([["4/1/26, 9:30 AM", "Intranet"]], [25, 280], 22, size=8)
        sheet.put(60, 150, "Costs rose.")
        sheet.rows([["https://example.com/costs", "1/1"]], [25, 560], 825, size=8)

    document = drawn(draw)

    assert (document.title, texts(document)) == ("", ["Costs rose."])
