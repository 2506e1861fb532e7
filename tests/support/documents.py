"""Builds documents as offices save them: one report in every format, and a long one with facts planted in it."""

import io
import random
import zipfile
from datetime import date

import docx
import openpyxl
import pptx
import xlsxwriter
from docx.shared import Pt
from PIL import Image, ImageDraw
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches
from reportlab import platypus
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont

TITLE = "2026年度上期 営業報告"
RESULTS = (
    "上期の売上は前年同期比12％増の48億円となった。東日本では新規の代理店が14社増え、保守契約の更新率も91％に上がった。"
    "一方で西日本は大口案件の延期が響き、計画を下回った。"
)
PLAN = "下期は西日本の営業担当を6名増やし、11月に大阪で展示会を開く。"
ACTIONS = ["見積の回答を2日以内にする", "代理店向けの研修を毎月開く"]
HEADER = ["地域", "売上（百万円）", "増減（百万円）"]
ROWS = [["東日本", "2,450", "310"], ["西日本", "1,620", "▲35"], ["海外", "730", "240"]]
SERIES = [[2450, 1620, 730], [310, -35, 240]]

PLANTED = [
    "The Sapporo depot cut its picking errors by 37% after the scanners were replaced.",
    "A flood closed the Kumamoto warehouse for 19 days and cost $2.4 million.",
    "The board approved $8.7 million for an automated hub in Nagoya.",
]


def saved(save):
    save(buffer := io.BytesIO())
    return buffer.getvalue()


def picture(colour="steelblue", size=(320, 200)):
    image = Image.new("RGB", size, "white")
    ImageDraw.Draw(image).ellipse((10, 10, size[0] - 10, size[1] - 10), fill=colour)
    return saved(lambda buffer: image.save(buffer, "PNG"))


def repacked(data, changes):
    """An Office file with some parts replaced: each change is new bytes, or a function of the old ones."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts |= {name: change(parts[name]) if callable(change) else change for name, change in changes.items()}
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return buffer.getvalue()


def add_word_table(document, rows):
    table = document.add_table(len(rows), len(rows[0]), "Table Grid")
    for row, cells in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, cells, strict=True):
            cell.text = text
    return table


def report_docx():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "社外秘"
    document.add_heading(TITLE, 0)
    document.add_heading("上期の実績", 1)
    document.add_paragraph(RESULTS)
    add_word_table(document, [HEADER, *ROWS])
    document.add_heading("下期の計画", 1)
    document.add_paragraph(PLAN)
    for action in ACTIONS:
        document.add_paragraph(action, "List Bullet")
    document.add_picture(io.BytesIO(picture()))
    return saved(document.save)


def report_docx_without_styles():
    """As most Japanese memos are typed: a larger title, ■ for headings and ・ for bullets."""
    document = docx.Document()
    document.add_paragraph().add_run(TITLE).font.size = Pt(16)
    for line in ("■上期の実績", "\u3000" + RESULTS):
        document.add_paragraph(line)
    add_word_table(document, [HEADER, *ROWS])
    for line in ("", "■下期の計画", "\u3000" + PLAN, *(f"・{action}" for action in ACTIONS)):
        document.add_paragraph(line)
    return saved(document.save)


def pdf_text(text, size=10.5, font="HeiseiMin-W3", **style):
    pdfmetrics.registerFont(UnicodeCIDFont("HeiseiMin-W3"))
    wrap = "CJK" if font == "HeiseiMin-W3" else None
    look = ParagraphStyle("", fontName=font, fontSize=size, leading=size * 1.5, spaceAfter=8, wordWrap=wrap, **style)
    return platypus.Paragraph(text, look)


def pdf_table(rows, *style, font="HeiseiMin-W3", **options):
    return platypus.Table(rows, style=[("FONT", (0, 0), (-1, -1), font), *style], spaceAfter=14, **options)


PDF_GRID = ("GRID", (0, 0), (-1, -1), 0.5, "black")


def pdf(story, **options):
    """A PDF with a running header and page numbers."""

    def furnish(canvas, document):
        canvas.setFont("Helvetica", 8)
        if any(isinstance(item, platypus.PageBreak) for item in story):
            canvas.drawString(72, 810, "Internal use only")
        canvas.drawCentredString(297, 30, f"- {document.page} -")

    return saved(lambda buffer: platypus.SimpleDocTemplate(buffer, **options).build(list(story), furnish, furnish))


def report_pdf():
    return pdf(
        [
            pdf_text(TITLE, 18),
            pdf_text("上期の実績", 13),
            pdf_text(RESULTS),
            pdf_table([HEADER, *ROWS], PDF_GRID, ("ALIGN", (1, 1), (-1, -1), "RIGHT")),
            platypus.PageBreak(),
            pdf_text("下期の計画", 13),
            pdf_text(PLAN),
            *(pdf_text(f"・{action}") for action in ACTIONS),
            platypus.Image(io.BytesIO(picture()), 240, 150),
        ]
    )


def report_pptx():
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text = TITLE
    results = deck.slides.add_slide(deck.slide_layouts[5])
    results.shapes.title.text = "上期の実績"
    results.shapes.add_textbox(Inches(1), Inches(1.5), Inches(8), Inches(1)).text = RESULTS
    values = CategoryChartData(number_format="#,##0")
    values.categories = [row[0] for row in ROWS]
    for name, series in zip(HEADER[1:], SERIES, strict=True):
        values.add_series(name, series)
    results.shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, Inches(1), Inches(3), Inches(8), Inches(4), values)
    plan = deck.slides.add_slide(deck.slide_layouts[1])
    plan.shapes.title.text = "下期の計画"
    plan.placeholders[1].text = "\n".join(ACTIONS)
    plan.shapes.add_picture(io.BytesIO(picture()), Inches(5), Inches(4))
    plan.notes_slide.notes_text_frame.text = PLAN
    return saved(deck.save)


def report_xlsx():
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "上期の実績"
    sheet["B2"], sheet["D3"] = TITLE, date(2026, 10, 5)
    sheet.merge_cells("B2:D2")
    for row, cells in enumerate([HEADER, *zip([row[0] for row in ROWS], *SERIES, strict=True)], 5):
        for column, value in enumerate(cells, 2):
            sheet.cell(row, column, value).number_format = '#,##0;[Red]"▲"#,##0'
    sheet["B10"] = RESULTS
    plan = book.create_sheet("下期の計画")
    for line in (PLAN, *(f"・{action}" for action in ACTIONS)):
        plan.append([line])
    return saved(book.save)


def _delimited(separator):
    rows = [[TITLE], [], HEADER, *ROWS, [], [RESULTS]]
    return "".join(separator.join(f'"{c}"' if separator in c else c for c in row) + "\r\n" for row in rows)


def report_html():
    rows = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>\n" for row in [HEADER, *ROWS])
    return f"""<!DOCTYPE html><html><head><meta charset="Shift_JIS"><title>社内ポータル</title>
<script>var menu = "<p>メニュー</p>";</script></head><body><nav><a href="/">ホーム</a></nav>
<h1>{TITLE}</h1><h2>上期の実績</h2><p>{RESULTS[:30]}
  {RESULTS[30:]}</p><table>{rows}</table><h2>下期の計画</h2><p>{PLAN}
<ul><li>{ACTIONS[0]}<li><p>{ACTIONS[1]}</p></ul><footer>無断転載禁止</footer></body></html>""".encode("cp932")


def report_text():
    table = ["\t".join(row) for row in [HEADER, *ROWS]]
    lines = [TITLE, "", "■上期の実績", RESULTS[:36], RESULTS[36:72], RESULTS[72:], "", *table, "", "■下期の計画", PLAN]
    return "\r\n".join([*lines, *(f"・{action}" for action in ACTIONS)]).encode("cp932")


def report_markdown():
    table = "\n".join(f"| {' | '.join(row)} |" for row in [HEADER, ["---"] * 3, *ROWS])
    actions = "\n".join(f"- {action}" for action in ACTIONS)
    return f"# {TITLE}\n\n## 上期の実績\n\n{RESULTS}\n\n{table}\n\n## 下期の計画\n\n{PLAN}\n\n{actions}\n".encode()


REPORTS = {
    "報告.docx": report_docx,
    "報告（手打ち）.DOCX": report_docx_without_styles,
    "報告.pdf": report_pdf,
    "報告.pptx": report_pptx,
    "報告.xlsx": report_xlsx,
    "報告.CSV": lambda: _delimited(",").encode("cp932"),
    "報告.tsv": lambda: _delimited("\t").encode("utf-16"),
    "報告.html": report_html,
    "報告.txt": report_text,
    "報告.md": report_markdown,
}
"""By file name, a function that gives the same report in that format."""


def long_sections(pages=100):
    """A heading and five paragraphs for each page, with `PLANTED` in the body of the first, middle and last ones."""
    chance = random.Random(7)
    who = ["The team", "Each depot", "The planning office", "Local management", "The night shift", "Our carrier"]
    did = ["reviewed", "discussed", "kept to", "documented", "went through", "followed up on"]
    what = ["the loading routine", "the rota", "its stock records", "the safety checklist", "the delivery windows"]
    how = ["as in earlier years", "without notable change", "at the usual meetings", "together with the union"]
    facts = dict(zip((1, pages // 2, pages - 2), PLANTED, strict=True))
    for page in range(pages):
        paragraphs = [[" ".join(map(chance.choice, (who, did, what, how))) + "." for _ in range(6)] for _ in range(5)]
        paragraphs[2][3] = facts.get(page, paragraphs[2][3])
        yield f"Operations in district {page + 1}", [" ".join(sentences) for sentences in paragraphs]


def long_pdf(pages=100):
    story = [pdf_text("Annual logistics review", 20, "Helvetica-Bold")]
    for heading, paragraphs in long_sections(pages):
        story += [pdf_text(heading, 14, "Helvetica-Bold"), *(pdf_text(text, 10, "Helvetica") for text in paragraphs)]
        story.append(platypus.PageBreak())
    return pdf(story)


def long_docx(pages):
    document = docx.Document()
    for heading, paragraphs in long_sections(pages):
        document.add_paragraph().add_run(heading).bold = True
        for text in paragraphs:
            document.add_paragraph(text)
    return saved(document.save)


def long_pptx(slides):
    deck = pptx.Presentation()
    for heading, paragraphs in long_sections(slides):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = heading, "\n".join(paragraphs)
    return saved(deck.save)


def _long_text(pages, heading="■ {}\n", paragraph="{}\n\n"):
    sections = long_sections(pages)
    return "".join(heading.format(name) + "".join(map(paragraph.format, texts)) for name, texts in sections).encode()


def _ledger(rows):
    yield ["日付", "品番", "拠点", "数量", "金額", "利益率"]
    for row in range(rows):
        yield [date(2026, row % 12 + 1, row % 28 + 1), f"P-{row}", "東京", row % 900, row * 37.5, row % 97 / 100]


def long_xlsx(rows):
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in _ledger(rows):
        sheet.append(row)
    return saved(book.save)


def _export_rows(rows):
    chance = random.Random(1)
    yield [
        "日付",
        "伝票",
        "拠点",
        "担当",
        "顧客",
        "商品",
        *(f"数量{n}" for n in range(7)),
        *(f"金額{n}" for n in range(7)),
    ]
    for row in range(rows):
        labels = [f"D-{row:06}", chance.choice(["東京", "大阪"]), f"担当{row % 40}", f"顧客{row % 900}", f"P{row % 70}"]
        figures = [chance.randrange(top) for top in [500] * 7 + [10**7] * 7]
        yield [date(2026, row % 12 + 1, row % 28 + 1), *labels, *figures]


def export_xlsx(rows):
    def write(buffer):
        with xlsxwriter.Workbook(buffer, {"default_date_format": "yyyy/m/d"}) as book:
            sheet = book.add_worksheet()
            sheet.set_column(13, 19, 12, book.add_format({"num_format": "#,##0"}))
            for number, row in enumerate(_export_rows(rows)):
                sheet.write_row(number, 0, row)

    return saved(write)


EXPORTS = {
    "export.xlsx": export_xlsx,
    "export.csv": lambda rows: "\n".join(",".join(map(str, row)) for row in _export_rows(rows)).encode("cp932"),
}
"""By file name, a builder of so many records in 20 columns."""

SCALABLE = {
    "long.docx": (long_docx, 50, "pages"),
    "long.pdf": (long_pdf, 50, "pages"),
    "long.pptx": (long_pptx, 40, "slides"),
    "long.xlsx": (long_xlsx, 2000, "rows"),
    "long.csv": (lambda rows: "\n".join(",".join(map(str, row)) for row in _ledger(rows)).encode(), 2000, "rows"),
    "long.html": (lambda pages: _long_text(pages, "<h2>{}</h2>", "<p>{}</p>"), 100, "pages"),
    "long.md": (lambda pages: _long_text(pages, "## {}\n"), 100, "pages"),
    "long.txt": (_long_text, 100, "pages"),
}
"""By file name: a builder that takes a size, the usual size, and what that counts."""
