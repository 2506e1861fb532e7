"""Inline Markdown reads as people mean it, and any text can be written so that it reads as itself."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from draftdeck.deck import Span, escape, plain, spans


@pytest.mark.parametrize(
    ("rich", "bold"),
    [
        ("売上は**「過去最高」**となり、**12%増（前年比）**を達成", ["「過去最高」", "12%増（前年比）"]),
        ("**注意：**期限は**5月。**必着", ["注意：", "5月。"]),
        ("grew **12%**last year", ["12%"]),
        ("**Owner: **Sales", ["Owner: "]),
        ("a <b>tag</b> and __this__", ["tag", "this"]),
    ],
)
def test_bold_needs_no_spaces_around_it(rich, bold):
    assert [span.text for span in spans(rich) if span.bold] == bold
    assert "*" not in plain(rich)


@pytest.mark.parametrize(
    "text",
    [
        "価格は$5から$8、型番 A_100_B、List<String>",
        "Set<B> and Map<K, V>",
        "2*3*4 and 2 ** 8 * 3",
        "*args and **kwargs",
        r"C:\Users\tanaka",
        "R&D <5% [draft]",
        "[notes](../notes.md) [run](javascript:alert(1))",
    ],
)
def test_what_only_looks_like_markup_stays_as_typed(text):
    assert spans(text) == [Span(text)]
    assert escape(text) == text


def test_styles_nest_and_links_keep_their_targets():
    assert spans("***a*** ~~b~~ `*c*`<br>[d](https://example.com/x_y) https://example.com/e.") == [
        Span("a", bold=True, italic=True),
        Span(" "),
        Span("b", strike=True),
        Span(" "),
        Span("*c*", code=True),
        Span("\n"),
        Span("d", link="https://example.com/x_y"),
        Span(" "),
        Span("https://example.com/e", link="https://example.com/e"),
        Span("."),
    ]


def test_entities_and_raised_digits_become_their_characters():
    assert plain("CO<sub>2</sub> per m<sup>2</sup> &amp; more") == "CO₂ per m² & more"


@settings(max_examples=400)
@given(
    st.lists(st.sampled_from([*"*_`~\\[]()<>&;#!\n a1あ", "<br>", "&amp;", "<b>", "</b>", "https://a.b"])).map("".join)
)
def test_escaped_text_reads_as_itself(text):
    assert plain(escape(text)) == text
