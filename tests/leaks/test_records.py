"""A job's record quotes no document."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from draftdeck.messages import Notice, in_file, joined, on_slide, translated
from draftdeck.messages.withholding import NOT_KEPT, engine_error, withheld
from draftdeck.pipeline import Upload, check_deck
from draftdeck.serving.jobs import Job, Store
from tests.support.places import DATA
from tests.support.serving import stored

EMPTY = Notice("{file} is empty. Check that it was saved or downloaded whole.", file="Acme.docx")
FOOTER = Notice(
    'Text that recurs on the template\'s slides was left out: "{text}". To keep it, set `footer`.', text="Acme"
)


@pytest.mark.parametrize(
    ("message", "kept"),
    [
        (on_slide(3, FOOTER), on_slide(3, FOOTER.but(text="…"))),
        (EMPTY, EMPTY.but(file="…")),
        (on_slide(3, "Acme is for sale"), "Slide 3: …"),
        (
            Notice("The model server failed: {message}", message="Bad input: Acme"),
            "The model server failed: Bad input …",
        ),
        (Notice("Acme is for sale at {count}", count=40), NOT_KEPT),
        ("Acme is for sale", NOT_KEPT),
    ],
)
def test_only_our_own_words_and_counts_are_kept(message, kept):
    found = withheld(message)

    assert (found, withheld(found)) == (kept, kept)
    assert "Acme" not in translated(found, "ja") != found


def test_a_slides_sum_is_no_count():
    table = "| Site | Staff |\n|---|---|\n| North | 4,100 |\n| South | 3,617 |\n| Total | {} |"
    deck, source = (
        Upload("a.md", f"## Staff\n{table}".format("9,000").encode()),
        Upload("b.md", table.rpartition("\n")[0].encode()),
    )

    [reason] = [one.reason for one in check_deck(deck, [source]).claims if one.verdict == "unsupported"]

    assert ("7,717" in reason, "add up to …" in withheld(reason)) == (True, True)


def test_joined_messages_and_unknown_fields_keep_no_quotation():
    assert withheld(in_file("Acme.pdf", joined([EMPTY.but(extra="Acme"), "Acme"]))) == f"…: {EMPTY.but(file='…')} …"
    assert "extra" not in withheld(EMPTY.but(extra="Acme")).fields


def test_an_engines_error_ends_where_it_may_begin_to_quote():
    assert engine_error("1 validation error for [{'content': 'Acme'}]") == "1 validation error for …"
    assert engine_error("This model's context is 4096 tokens.") == "This model's context is 4096 tokens."


def test_a_store_of_the_last_release_keeps_its_messages_but_neither_shows_nor_finds_their_quotations(home):
    home.mkdir()
    warning = 'Slide 2: "We bid for Acme" was left out: Acme is not in the source.'
    with closing(sqlite3.connect(shutil.copy(DATA / "stores" / "r0002.db", home / "draftdeck.db"))) as old, old:
        old.execute("UPDATE job SET warnings = json_array(?), search_text = id || ?", [warning, f"\n{warning}"])

    with Store() as store:
        shown = {tuple(job["warnings"]) for job in store.recent(10)}

    assert shown == {("Slide 2: …",)}
    assert all(job.warnings == [warning] and "Acme" not in job.search_text for job in stored(Job))
