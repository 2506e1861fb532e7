"""PDF pages drawn stroke by stroke, with heights measured from the top."""

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfgen.canvas import Canvas

from tests.support.documents import saved
from tests.support.reading import read

HEIGHT = 842
JAPANESE = "HeiseiMin-W3"


class Sheet(Canvas):
    def put(self, x, y, text, size=10, font=None, align="left"):
        """Returns where the text ends."""
        font = font or ("Helvetica" if max(text, default="") < "\u3000" else JAPANESE)
        width = self.stringWidth(text, font, size)
        x -= {"left": 0, "centre": width / 2, "right": width}[align]
        self.setFont(font, size)
        self.drawString(x, HEIGHT - y, text)
        return x + width

    def rule(self, left, right, y):
        self.line(left, HEIGHT - y, right, HEIGHT - y)

    def wall(self, x, top, bottom):
        self.line(x, HEIGHT - top, x, HEIGHT - bottom)

    def rows(self, rows, lefts, top=150, pitch=18, **look):
        for number, row in enumerate(rows):
            for left, cell in zip(lefts, row, strict=False):
                self.put(left, top + number * pitch, cell, **look)

    def boxed(self, rows, left=60, top=150, width=70, pitch=20):
        edges = [left + width * column for column in range(len(rows[0]) + 1)]
        self.grid(edges, [HEIGHT - top - pitch * row for row in range(len(rows) + 1)])
        self.rows(rows, [edge + 4 for edge in edges], top + 14, pitch)


def drawn(*pages):
    """What is read from a PDF with one page for each function that draws on a `Sheet`."""
    pdfmetrics.registerFont(UnicodeCIDFont(JAPANESE))

    def write(buffer):
        sheet = Sheet(buffer, pagesize=(595, HEIGHT))
        for draw in pages:
            draw(sheet)
            sheet.showPage()
        sheet.save()

    return read(saved(write), "a.pdf")


def texts(document, page=None):
    return [part.text for part in document.parts if hasattr(part, "text") and page in (None, part.place.page)]
