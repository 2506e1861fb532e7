"""Formatting that changes meaning, in each format, set directly and by a style."""

import base64
import io

import pytest
import xlsxwriter
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.formatting.rule import CellIsRule, FormulaRule
from openpyxl.styles import Font, NamedStyle, PatternFill

from draftdeck.making.sources import transcript
from tests.support.documents import repacked
from tests.support.formatted import (
    elements,
    new_slide,
    paragraph,
    read_deck,
    read_sheet,
    read_slide_text,
    read_word,
    run,
    sheet_of,
    word_table,
)
from tests.support.reading import grids, outline, read, tables, texts

SHOWN = {"struck": "Now 30 a seat.", "hidden": "Now 30 a seat.", "raised": "Now 30¹² a seat."}
SHOWN |= {"lowered": "Now 30₁₂ a seat.", "symbol": "Now 30μm a seat."}
WORD = {
    "struck": "<w:dstrike/>",
    "hidden": "<w:vanish/>",
    "raised": '<w:vertAlign w:val="superscript"/>',
    "lowered": '<w:position w:val="-6"/>',
    "symbol": '<w:rFonts w:ascii="Symbol"/>',
}
SLIDE = {
    "struck": 'strike="dblStrike">',
    "hidden": "><a:noFill/>",
    "raised": 'baseline="30000">',
    "lowered": 'baseline="-25000">',
    "symbol": '><a:latin typeface="Symbol"/>',
}
SHEET = {
    "struck": {"strike": True},
    "raised": {"vertAlign": "superscript"},
    "lowered": {"vertAlign": "subscript"},
    "symbol": {"rFont": "Symbol"},
}
CSS = {
    "struck": "text-decoration: red line-through",
    "hidden": "visibility: hidden",
    "raised": "vertical-align: super",
    "lowered": "vertical-align: sub",
    "symbol": "font-family: 'Symbol', serif",
}
FRACTION = "<m:oMath><m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath>"


def pieces(kind):
    return ("Now 30", "m", "m a seat.") if kind == "symbol" else ("Now 30", "12", " a seat.")


def style(name, properties, kind="character", based_on=""):
    content = f'<w:basedOn w:val="{based_on}"/><w:rPr>{properties}</w:rPr>'
    return f'<w:style w:type="{kind}" w:styleId="{name}">{content}</w:style>'


def field(instruction, form="", result=None):
    def mark(step, inner=""):
        return f'<w:r><w:fldChar w:fldCharType="{step}">{inner}</w:fldChar></w:r>'

    code = instruction if instruction.startswith("<") else f"<w:r><w:instrText>{instruction}</w:instrText></w:r>"
    stored = "" if result is None else mark("separate") + run(result)
    return mark("begin", form and f"<w:ffData>{form}</w:ffData>") + code + stored + mark("end")


@pytest.mark.parametrize("kind", WORD)
@pytest.mark.parametrize("is_styled", [False, True])
def test_word_runs(kind, is_styled):
    before, text, after = pieces(kind)
    body = paragraph(before, run(text, '<w:rStyle w:val="B"/>' if is_styled else WORD[kind]), after)

    assert texts(read_word(body, style("A", WORD[kind]) + style("B", "", based_on="A"))) == [SHOWN[kind]]


def test_word_styles_of_paragraphs_and_tables_hide_text_unless_a_run_says_otherwise():
    styles = "".join(style(name, "<w:vanish/>", name) for name in ("paragraph", "table", "character"))
    hidden = '<w:pStyle w:val="paragraph"/>'
    body = paragraph("Secret.", properties=hidden) + word_table([["A", "B"], ["C", "1"]], '<w:tblStyle w:val="table"/>')
    body += paragraph("Secret ", run("Open ", '<w:vanish w:val="0"/>'), properties=hidden)
    body += paragraph(run("twice.", '<w:rStyle w:val="character"/>'), properties=hidden)

    assert transcript(read_word(body, styles)) == "Open twice.\n"


@pytest.mark.parametrize("kind", SLIDE)
def test_slide_runs(kind):
    before, text, after = (f"<a:t>{piece}</a:t></a:r>" for piece in pieces(kind))

    document = read_slide_text(f"<a:p><a:r>{before}<a:r><a:rPr {SLIDE[kind]}</a:rPr>{text}<a:r>{after}</a:p>")

    assert texts(document) == [SHOWN[kind]]


def test_a_slide_inherits_struck_text_from_its_layout():
    deck, slide = new_slide(layout=1)
    [struck] = elements('<a:lvl2pPr><a:defRPr strike="sngStrike"/></a:lvl2pPr>')
    slide.slide_layout.placeholders[1].element.find(".//{*}lstStyle").append(struck)
    slide.placeholders[1].text = "Opens in May\nOpens in April"
    slide.placeholders[1].text_frame.paragraphs[1].level = 1

    assert texts(read_deck(deck)) == ["Opens in May"]


@pytest.mark.parametrize("kind", SHEET)
def test_sheet_runs(kind):
    before, text, after = pieces(kind)

    document = read_sheet(sheet_of([[CellRichText(before, TextBlock(InlineFont(**SHEET[kind]), text), after)]]))

    assert texts(document) == [SHOWN[kind]]


def test_whole_cells_that_are_struck_white_or_in_a_symbol_font():
    sheet = sheet_of([["Site", "Old", "Done"], ["A", 120, "þ"], ["B", "gone", "o"], ["C", 7, "ü"], ["D", 8, 9]])
    sheet["B2"].style = sheet["B3"].style = NamedStyle("Dropped", Font(strike=True))
    for cell in ("C2", "C3", "C4"):
        sheet[cell].font = Font(name="Wingdings")
    sheet["B5"].font = sheet["C5"].font = Font(color="FFFFFF")
    sheet["C5"].fill = PatternFill("solid", "203864")

    document = read_sheet(sheet)

    assert grids(document)[0][1:] == [["A", "", "☑"], ["B", "", "☐"], ["C", "7", "✓"], ["D", "", "9"]]
    assert ["cannot be seen" in warning for warning in document.warnings] == [True]


def test_conditional_formats_strike_and_hide_cells_or_warn():
    sheet = sheet_of([["Task", "Cost", "State"], ["A", 5, "dropped"], ["B", -100, "open"], ["C", 7, "open"]])
    sheet.conditional_formatting.add("A2:C4", FormulaRule(['$C2="Dropped"'], font=Font(strike=True)))
    sheet.conditional_formatting.add("B2:B4", CellIsRule("lessThan", ["0"], font=Font(color="FFFFFF")))

    document = read_sheet(sheet)
    sheet.conditional_formatting.add("A2:A4", FormulaRule(["MOD(ROW(),2)=0"], font=Font(strike=True)))

    assert (grids(document)[0][1:], document.warnings) == ([["B", "", "open"], ["C", "7", "open"]], ())
    assert "conditional format" in read_sheet(sheet).warnings[0]


@pytest.mark.parametrize("kind", CSS)
@pytest.mark.parametrize("is_styled", [False, True])
@pytest.mark.parametrize("name", ["a.html", "a.md"])
def test_page_runs(kind, is_styled, name):
    before, text, after = pieces(kind)
    sheet = f"<style>@media print {{ p {{ display: none }} }}\nem.x, p > span.x {{ {CSS[kind]} }}</style>\n\n"
    span = '<span class="y x">' if is_styled else f'<span style="{CSS[kind]}">'

    assert texts(read(f"{sheet}<p>{before}{span}{text}</span>{after}</p>", name)) == [SHOWN[kind]]


@pytest.mark.parametrize(
    ("name", "content", "text"),
    [
        ("a.md", "It is now~~$120~~95 a seat.", "It is now95 a seat."),
        ("a.md", "価格は~~「**120**円」~~95円。", "価格は95円。"),
        ("a.txt", "It is $1\u03362\u03360\u033695 a seat.", "It is $95 a seat."),
        ("a.html", "<pre>It is $<s>120</s>95.</pre>", "It is $95."),
        ("a.html", "Fill 1<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math> tanks.", "Fill 1 1/2 tanks."),
        ("a.html", "It is <math><msup><mn>10</mn><mn>3</mn></msup></math>.", "It is 10³."),
        ("a.html", "OK: <input type=checkbox>Yes <input type=checkbox checked>No", "OK: ☐ Yes ☑ No"),
        ("a.html", "Start: <input placeholder='Type here'><input value=May>.", "Start: May ."),
        ("a.md", "1. [ ] Audit passed", "1. ☐ Audit passed"),
        ("a.txt", "Done so far.\n- [ ] Audit passed", "☐ Audit passed"),
        ("a.txt", "Done so far.\n☐ Audit passed", "☐ Audit passed"),
        ("a.txt", "状況を示す。\n■ 発注済み\n□ 検収済み\n■ 支払済み\n□ 監査済み", "☐ 監査済み"),
        ("a.txt", "状況を示す。\n□ 発注済み\n■ 検収済み", "☑ 検収済み"),
    ],
)
def test_marks_in_text_formats(name, content, text):
    assert texts(read(content, name))[-1] == text


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (run("1") + FRACTION, "1 1/2"),
        (field(r"EQ \F(3,4)"), "3/4"),
        (run("2") + r'<w:fldSimple w:instr="eq \f(a+1,\r(2))"/>', "2(a+1)/(√2)"),
        (field(r'EQ \* jc2 \* "Font:MS Mincho" \* hps10 \o\ad(\s\up 9(ひらかた),枚方)'), "枚方"),
        (field(r"eq \o\ac(○,秘)"), "秘"),
        (field(r'SYMBOL 177 \f "Symbol" \s 10'), "±"),
        (field("FORMCHECKBOX", '<w:checkBox><w:default w:val="1"/></w:checkBox>'), "☑"),
        (field("FORMCHECKBOX", '<w:checkBox><w:default w:val="1"/><w:checked w:val="0"/></w:checkBox>'), "☐"),
        (
            field(
                "FORMDROPDOWN",
                '<w:ddList><w:result w:val="1"/><w:listEntry w:val="A"/><w:listEntry w:val="B"/></w:ddList>',
            ),
            "B",
        ),
        (field("<w:r><w:instrText>IF </w:instrText></w:r>" + field("REF x", result="7"), result="late"), "late"),
        ('<w:r><w:sym w:font="Wingdings" w:char="F0A8"/></w:r>', "☐"),
        (
            f'<w:sdt><w:sdtPr><w14:checkbox><w14:checked w14:val="1"/></w14:checkbox></w:sdtPr>'
            f"<w:sdtContent>{run('☒')}</w:sdtContent></w:sdt>",
            "☑",
        ),
    ],
)
def test_word_fields_boxes_and_equations(content, text):
    assert texts(read_word(paragraph("It is ", content, " today."))) == [f"It is {text} today."]


def test_an_equation_and_a_box_for_a_bullet_on_a_slide():
    box = '<a:pPr><a:buFont typeface="Wingdings"/><a:buChar char="o"/></a:pPr>'

    document = read_slide_text(f"<a:p>{box}<a:r><a:t>Fill 1</a:t></a:r><a14:m>{FRACTION}</a14:m></a:p>")

    assert texts(document) == ["☐ Fill 1 1/2"]


def test_a_symbol_that_is_not_known_is_a_warning():
    assert (
        "special font" in read_word(paragraph("It is ", run("^", '<w:rFonts w:ascii="Wingdings"/>'), ".")).warnings[0]
    )


def test_prompts_of_content_controls_are_left_out_but_their_cells_stay():
    def prompt(content):
        return f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"

    table = word_table([["Site", "Owner", "Cost"], ["A", "Choose an item.", "5"]])
    cell = f"<w:tc>{paragraph('Choose an item.')}</w:tc>"

    document = read_word(prompt(paragraph("Enter a summary.")) + table.replace(cell, prompt(cell)))

    assert (texts(document), grids(document)[0][1]) == ([], ["A", "", "5"])


@pytest.mark.parametrize("mark", ["<w:del/>", "<w:moveFrom/>", "<w:vanish/>"])
def test_a_removed_paragraph_mark_joins_the_halves_in_text_and_in_cells(mark):
    def halves(first, second):
        return paragraph(first, properties=f"<w:rPr>{mark}</w:rPr>") + paragraph(second)

    document = read_word(halves("It is not ", "done.") + word_table([["Site", "Cost"], ["A", halves("12", "50")]]))

    assert (texts(document), tables(document)[0].rows) == (["It is not done."], (("A", "1250"),))


def test_word_counts_its_lists_by_level_style_and_restart():
    def level(depth, kind, text, extra=""):
        return f'<w:lvl w:ilvl="{depth}"><w:numFmt w:val="{kind}"/>{extra}<w:lvlText w:val="{text}"/></w:lvl>'

    def item(text, depth=0, list_id=1):
        return paragraph(text, properties=f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>')

    levels = level(0, "japaneseCounting", "第%1条") + level(1, "decimal", "%1.%2", "<w:isLgl/>")
    levels += level(2, "lowerLetter", "(%3)", '<w:pStyle w:val="Point"/>')
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="12"/></w:lvlOverride>'
    numbering = f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>' + "".join(
        f'<w:num w:numId="{number}"><w:abstractNumId w:val="0"/>{extra}</w:num>'
        for number, extra in ((1, ""), (2, restart))
    )
    styles = '<w:style w:styleId="Point"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
    point = paragraph("Point.", properties='<w:pStyle w:val="Point"/>')
    body = item("Pay.") + item("Soon.", 1) + point * 2 + item("Ship.") + item("Fast.", 1) + item("End.", list_id=2)

    assert texts(read_word(body, styles, numbering)) == [
        *("第一条 Pay.", "1.1 Soon.", "(a) Point.", "(b) Point.", "第二条 Ship.", "2.1 Fast.", "第十二条 End.")
    ]


def test_automatic_numbers_on_slides_and_pages():
    item = '<a:p><a:pPr><a:buAutoNum type="romanUcPeriod" startAt="3"/></a:pPr><a:r><a:t>Pay.</a:t></a:r></a:p>'

    assert texts(read_slide_text(item * 2)) == ["III. Pay.", "IV. Pay."]
    assert texts(read("<ol type=a start=2><li>Pay.<li value=5><p>Ship.</ol>", "a.html")) == ["b. Pay.", "e. Ship."]
    assert transcript(read("7. Pay.\n7. Ship.\n", "a.md")) == "- 7. Pay.\n- 8. Ship.\n"


def test_numbers_and_boxes_that_a_style_sheet_draws():
    sheet = "h2 { counter-increment: n } h2::before { content: 'Article ' counter(n, upper-roman) } "
    sheet += r"li:before { content: '\2610' } li.done:before { content: '☑' } p::before { content: '»' }"

    document = read(f"<style>{sheet}</style><h2>Pay</h2><p>Soon.<h2>Ship</h2><li class=done>Pack<li>Send", "a.html")

    assert outline(document) == ["Article I Pay: Soon.", "Article II Ship: - ☑ Pack", "Article II Ship: - ☐ Send"]


def test_check_boxes_on_a_sheet_stand_in_their_cells():
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([["Task", "Done"], ["Backup"], ["Audit"]]):
            sheet.write_row(number, 0, row)
        sheet.insert_button("B2", {})
    boxes = "".join(
        f'<shape><textbox>Yes</textbox><ClientData ObjectType="Checkbox">{state}'
        f"<Anchor>1, 2, {row - 1}, 18, 2, 0, {row + 1}, 1</Anchor></ClientData></shape>"
        for row, state in ((1, "<Checked>1</Checked>"), (2, ""))
    )

    document = read(repacked(buffer.getvalue(), {"xl/drawings/vmlDrawing1.vml": f"<xml>{boxes}</xml>"}), "a.xlsx")

    assert grids(document) == [[["Task", "Done"], ["Backup", "☑ Yes"], ["Audit", "☐ Yes"]]]


@pytest.mark.parametrize(
    ("data", "kind"),
    [(b"\1\0\0\0" + bytes(36) + b" EMF", "EMF"), (b"\xd7\xcd\xc6\x9a\0\0", "WMF"), (b"<?xml?>\n<svg/>", "SVG")],
)
def test_a_drawn_picture_is_named_and_not_called_damaged(data, kind):
    [warning] = read(f'Text. <img src="data:;base64,{base64.b64encode(data).decode()}">', "a.html").warnings

    assert (kind in warning, "damaged" in warning) == (True, False)


def test_warnings_never_quote_what_is_struck_or_hidden():
    sheet = sheet_of([["Site", "Cost", "Plan"], ["A", 5, "#REF!"]])
    sheet.column_dimensions["C"].hidden = True
    sheet.parent.create_sheet("Layoffs").sheet_state = "hidden"
    documents = [read_sheet(sheet), read("|A|B|\n|-|-|\n|~~Layoffs~~|1|2|\n", "a.md")]

    assert [len(document.warnings) for document in documents] == [2, 1]
    assert not any(word in transcript(document) for document in documents for word in ("Layoffs", "#REF!"))
