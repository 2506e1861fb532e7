"""A company's files in which each branch's figures bear its own mark, and a search of a deck for the marks."""

import io
import json
import re
import zipfile

import docx
import openpyxl

from draftdeck.pipeline import Upload
from tests.support.documents import saved
from tests.support.marked import photo
from tests.support.planned import asked, planned_model, slide_number

# Each figure of a branch starts with its mark, and no sum of another's does.
MARKS = {"Ashford": 1357, "Brixham": 2468, "Conway": 7913}
CODES = {"Ashford": "B-01", "Brixham": "B-02", "Conway": "B-03"}
STAFF = {"Ashford": "Okafor", "Brixham": "Lindqvist", "Conway": "Moreau"}
CUSTOMERS = {"Ashford": ("Quillon", "Tarn"), "Brixham": ("Vesper", "Ulmwood"), "Conway": ("Zephyr", "Yarrow")}
OF_ALL = "9,876"
MONTHS = ("2026-07", "2026-08", "2026-09", "2026-10", "2026-11", "2026-12")


def sales(branch, month, customer):
    """Brixham's fall, and the others' rise."""
    step = -month if branch == "Brixham" else month
    return (MARKS[branch] * 1000 + 100 + 17 * step) if customer == 0 else 100 + step


def workbook(months=5, without_stock="Conway"):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Sales"
    sheet.append(["Month", "Branch code", "Manager", "Customer", "Sales ($)"])
    for month, name in enumerate(MONTHS[:months]):
        for branch in MARKS:
            for at, customer in enumerate(CUSTOMERS[branch]):
                sheet.append([name, CODES[branch], STAFF[branch], customer, sales(branch, month, at)])
    stocked = [branch for branch in MARKS if branch != without_stock]
    others = {
        "Branches": [["Branch code", "Branch"], *([code, branch] for branch, code in CODES.items())],
        "Stock": [
            ["Month", *stocked, "Total"],
            *([name, *(MARKS[one] * 10 + at for one in stocked), 9876] for at, name in enumerate(MONTHS[:months])),
        ],
        "Costs": [["Item", "Cost ($)"], ["Rent", 9876001], ["Fuel", 9876002]],
    }
    for title, rows in others.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return Upload("sales.xlsx", saved(book.save))


def memo():
    document = docx.Document()
    document.add_heading("Monthly meeting", 0)
    document.add_paragraph("Every manager sends a forecast to the head office before the next meeting.")
    document.add_paragraph(f"The company has {OF_ALL} customers.")
    document.add_paragraph(" ".join(f"{one} has {mark:,} square metres." for one, mark in MARKS.items()))
    document.add_picture(photo("group photograph", "PNG"))
    for branch, mark in MARKS.items():
        document.add_heading(branch, 1)
        document.add_paragraph(f"The new van cost ${mark:,}, and {STAFF[branch]} has asked for another driver.")
        if branch == "Brixham":
            document.add_picture(photo("its van", "PNG", halved=False))
    return Upload("memo.docx", saved(document.save))


STORYLINE = {
    "title": "Ashford in review",
    "subtitle": "For its manager",
    "slides": [
        {"title": "Ashford's sales rose to {LATEST}", "visual": "column", "evidence": "T1a"},
        {"title": "Quillon is the largest customer", "visual": "table", "evidence": "T1b"},
        {"title": "Stock is steady", "visual": "line", "evidence": "T3"},
    ],
}


def _latest(evidence):
    return re.search(r"\[T1a\].*\n.*?\| (\w+):", evidence)[1] + "5"


def _columns(request):
    return request.schema["properties"]["columns"]["items"]["enum"]


def branch_model(requests=None, change=None):
    """It mends "rose" where sales fell, and otherwise finds every line true."""

    def reply(request, usual):
        text = asked(request.messages)
        if request.purpose == "adapt":
            if "Brixham's sales rose" in text:
                usual = {"changes": [["1", f"Brixham's sales fell to {{{_latest(text)}}}"]]}
        elif request.purpose == "storyline" and "sources" in request.schema["properties"]:
            usual = json.loads(json.dumps(usual).replace("LATEST", _latest(text)))
        elif slide_number(request) and "columns" in request.schema["properties"]:
            usual = {"columns": _columns(request)[:1], "highlight": ["1"], "text": []}
        elif slide_number(request) and request.purpose == "slide":
            usual = {"title": "What else there is to know", "text": re.findall(r"^\[P\d+\] (.*)", text, re.MULTILINE)}
        return (change and change(request, usual)) or usual

    return planned_model(STORYLINE, change=reply, requests=requests)


def all_text(data):
    """Every part of a file, and of each file in it, without the markup's own numbers."""
    if not zipfile.is_zipfile(io.BytesIO(data)):
        text = data.decode(errors="ignore")
        names = re.findall(r'\b(?:val|name|descr|title|Target)="([^"]*[A-Za-z][^"]*)"', text)
        return " ".join([re.sub(r"<[?/]?\w[^<>]*>", " ", text), *names])
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        return "\n".join(all_text(package.read(name)) for name in package.namelist() if "/media/" not in name)


def traces(text, branch):
    """What a text holds of the other branches, or of the whole company."""
    others = [one for one in MARKS if one != branch]
    words = [word for one in others for word in (one, CODES[one], STAFF[one], *CUSTOMERS[one])]
    marks = [*(str(MARKS[one]) for one in others), OF_ALL.replace(",", "")]
    figures = re.findall(r"\d[\d,.]*", text)
    return {word for word in words if word in text} | {
        one for one in figures if re.sub("[,.]", "", one).startswith(tuple(marks))
    }
