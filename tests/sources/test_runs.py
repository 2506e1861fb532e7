"""The one model of formatted text that every reader uses."""

import pytest

from draftdeck.making.sources.runs import TextRun, shown, without_marks


@pytest.mark.parametrize(
    ("before", "run", "after", "text"),
    [
        ("$", TextRun("120", struck=True), "95", "$95"),
        ("202", TextRun("5", struck=True), "6", "2026"),
        ("10", TextRun(" or ", struck=True), "20", "10 20"),
        ("Cost ", TextRun("secret ", hidden=True), "5", "Cost 5"),
        ("300", TextRun("1", raised=True), "", "300¹"),
        ("300", TextRun("１）", raised=True), "", "300¹⁾"),
        ("300", TextRun("m", raised=True), "", "300ᵐ"),
        ("300", TextRun("注1", raised=True), "円", "300[注1]円"),
        ("10", TextRun("-3", raised=True), "", "10⁻³"),
        ("1", TextRun("st", raised=True), "", "1st"),
        ("", TextRun("300", raised=True), "", "300"),
        ("CO", TextRun("2", lowered=True), "", "CO₂"),
        ("5 ", TextRun("m", font="Symbol"), "m", "5 μm"),
        ("", TextRun("\uf0b1\uf0b0\uf0a3\uf0b3\uf0b4\uf0ae\uf0e5", font="ABCDEF+SymbolMT"), "", "±°≤≥×→∑"),
        ("", TextRun("oþýüûàñò", font="Wingdings"), "", "☐☑☒✓✗→⇧⇩"),
        ("", TextRun("£RPO", font="Wingdings 2"), "", "☐☑✓✗"),
        ("", TextRun("pq", font="Wingdings 3"), "", "▲▼"),
        ("", TextRun("m", font="Segoe UI Symbol"), "", "m"),
    ],
)
def test_formatting_becomes_plain_text_with_the_same_meaning(before, run, after, text):
    assert shown([TextRun(before), run, TextRun(after)]) == text


@pytest.mark.parametrize(
    "marked", ["300¹", "300¹,²", "300⁽¹⁾", "300ᵃ", "300₂", "300[注1]", "300※1", "300 (注)", "*300"]
)
def test_a_figure_without_its_marks(marked):
    assert without_marks(marked) == "300"


@pytest.mark.parametrize("figure", ["10⁶", "2×10⁻³", "5 m²", "12 tCO₂"])
def test_exponents_are_no_marks(figure):
    assert without_marks(figure) == figure
