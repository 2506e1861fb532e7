from draftdeck.deck import DataLink, Deck, Paragraph, Slide, parse_deck, to_json, to_markdown

AWKWARD = {"table": "A --> B <!-- `x` ![y](z) [^1] ＊＊", "where": [["区分", "冷凍"]], "back": 1}
DECK = Deck(
    title="Report",
    links=[DataLink.to({"as_of": "2026-07"})],
    slides=[
        Slide(title="Sales", blocks=[Paragraph(text="$1.4M")], notes="Say it.", links=[DataLink.to(AWKWARD, "$1.4M")]),
        Slide(title="Next", blocks=[Paragraph(text="None")]),
    ],
)


def test_links_outlast_the_markdown_and_the_json():
    assert parse_deck(to_markdown(DECK)) == (DECK, ())
    assert parse_deck(to_json(DECK)) == (DECK, ())
    assert DECK.slides[0].links[0].fields == AWKWARD


def test_damaged_links_are_dropped_with_a_warning_and_never_become_notes():
    for stored in ('{"version":1,"links":[{"figure":', '{"version":2,"links":[]}'):
        deck, warnings = parse_deck(f"## Sales\n\nUp.\n\n<!-- links: {stored} -->\n")

        assert (deck.slides[0].links, deck.slides[0].notes) == ([], "")
        assert "will not refresh" in warnings[0]
