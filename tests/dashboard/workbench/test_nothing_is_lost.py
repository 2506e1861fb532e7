"""Chromium takes the steps in which work could be lost: it is kept, or the page says what became of it."""

import io
import re
import zipfile

from playwright.sync_api import expect
from pptx import Presentation

from draftdeck.pipeline import Design, render_text
from draftdeck.serving.jobs import Job, Status
from draftdeck.workbench.store import DeckStore
from tests.support.browsing import press
from tests.support.editing import DECK, SITES, WRITTEN, edit, editor, paste, picture, revise
from tests.support.planned import MEMO
from tests.support.serving import stored, wait_until
from tests.support.workbench import act, download, expect_slides, follow, titles, upload

TEMPLATE = "Use your template, or a deck to add to"
COLOUR = "12CDAB"


def company_deck():
    return render_text("## Last month\n- Fine\n\n## Before\n- Fair", Design(theme="dark", accent=f"#{COLOUR}")).pptx


def is_in_the_template(pptx):
    return COLOUR.encode() in zipfile.ZipFile(io.BytesIO(pptx)).read("ppt/theme/theme1.xml")


def kept(page):
    return DeckStore().find(re.search("#make/([0-9a-f]{32})", page.url)[1])


def plan(page):
    upload(page, "Add documents", {MEMO.name: MEMO.data})
    act(page, "Plan the deck")
    expect(page.get_by_label("Message of slide 2")).to_have_value(WRITTEN[1])


def from_the_menu(page, name):
    press(page, "More")
    return download(page, name)


def type_in_both(one, other, label, first, second):
    """The second window has not heard of what the first has saved."""
    other.route("**/component_server/", lambda call: call.abort())
    other.get_by_label(label, exact=True).fill(second)
    before = kept(one).read()
    one.get_by_label(label, exact=True).fill(first)
    wait_until(lambda: kept(one).read() != before)
    return lambda: other.unroute("**/component_server/")


def test_two_windows_keep_both_edits_or_show_the_one_that_gave_way(page, gateway, visit):
    paste(page, DECK)
    follow(page, "Edit the text")
    expect(editor(page)).to_have_value(DECK)
    other = visit(gateway.dashboard_url, page.url.removeprefix(gateway.dashboard_url))
    expect(editor(other)).to_have_value(DECK)

    connect = type_in_both(page, other, "Markdown", DECK.replace("## North", "## Top"), DECK + "## Added\n")
    act(page, "Update the slides")
    connect()
    assert titles(download(other)[1]) == ["Sites", "Top", *SITES[2:], "Added"]
    expect(other.locator("#set-aside")).to_be_hidden()

    follow(page, "Edit the text")
    expect(editor(page)).to_have_value(re.compile("Added"))
    text = editor(page).input_value()
    first = text.replace("## South", "## First words").replace("## Hill", "## Peak")
    type_in_both(page, other, "Markdown", first, text.replace("## South", "## Second words"))()
    assert titles(download(other)[1])[2:6] == ["Second words", "East", "West", "Peak"]
    expect(other.locator("#set-aside pre")).to_have_text("## First words")

    act(other, "Dismiss")
    type_in_both(page, other, "Instruction", "Shorter", "In Japanese")()
    expect(other.locator("#set-aside pre")).to_have_text("Shorter")


def test_a_template_outlasts_discard_restore_and_a_revision_with_its_own_slides(page):
    paste(page, DECK)
    edit(page, "## North", "## Top")
    act(page, "Update the slides")
    edit(page, "## South", "## Unwanted")
    follow(page, "Sources")
    upload(page, TEMPLATE, {"company.pptx": company_deck()})
    follow(page, "Deck")

    act(page, "Discard")
    expect(page.locator("#pending p")).to_contain_text("The new design is saved")
    press(page, "More")
    page.get_by_role("link", name="Versions").click()
    act(page, "Restore version 1")
    _, pptx = download(page)
    assert (titles(pptx), is_in_the_template(pptx)) == (SITES, True)

    follow(page, "Sources")
    page.get_by_label("Keep this file's slides").check()
    download(page)
    follow(page, "Deck")
    revise(page, 4, "Call it The top")
    expect_slides(page, ["Sites", "The top", *SITES[2:]])
    _, pptx = download(page)
    assert (titles(pptx), is_in_the_template(pptx)) == (["Last month", "Before", "Sites", "The top", *SITES[2:]], True)


def test_undo_takes_back_the_revision_alone(page):
    paste(page, DECK)
    revise(page, 5, "Call it The coast")
    expect(page.locator("#changes")).to_be_visible()
    edit(page, "## North", "## Top")
    act(page, "Undo")
    expect_slides(page, ["Sites", "Top", *SITES[2:]])

    revise(page, 5, "Call it The shore")
    expect(editor(page)).to_have_value(re.compile("The shore"))
    editor(page).fill(editor(page).input_value().replace("The shore", "My shore"))
    act(page, "Update the slides")
    act(page, "Undo")
    expect(page.locator("#refusal")).to_contain_text("You have edited what this revision wrote")
    assert titles(download(page)[1])[4] == "My shore"


def test_typing_on_after_a_download_is_no_clash(page):
    def type_on(call):
        if "download:" in call.request.post_data:
            editor(page).press_sequentially(" on")
        call.continue_()

    paste(page, DECK)
    edit(page, "Harbour depot is open\n\n", "Harbour depot is open\n\n## Typed")
    page.route("**/component_server/", type_on)
    download(page)
    page.unroute("**/component_server/")

    deck = wait_until(lambda: (deck := kept(page).read()).edit and deck)
    expect(editor(page)).to_have_attribute("data-value", re.compile("## Typed on$"))
    assert (deck.latest, deck.edit.base, deck.set_aside) == (2, 2, [])
    expect(page.locator("#deck-messages")).to_be_hidden()


def test_a_changed_count_or_topic_is_followed_or_told(page, engine):
    def prompts_of(name):
        with engine.holding() as calls:
            act(page, name)
        wait_until(lambda: not kept(page).read().task)
        return str([call.body["messages"] for call in calls])

    plan(page)
    follow(page, "Sources")
    page.get_by_label("Topic or purpose").fill("Driver shortage")
    expect(page.locator("#departures")).to_contain_text("You changed the topic after this plan was made, so the deck")
    assert "Driver shortage" in prompts_of("Make the deck")
    assert kept(page).read().plan is None

    follow(page, "Sources")
    act(page, "Plan the deck")
    page.get_by_label("The deck's title").fill("My review")
    follow(page, "Sources")
    page.get_by_label("Topic or purpose").fill("Canteen prices")
    page.get_by_text("More options").click()
    page.get_by_label("Slides", exact=True).fill("9")
    told = [re.compile("The deck follows the plan, without that change"), re.compile("plan of 4 slides, not the 9")]
    expect(page.locator("#departures p")).to_have_text(told)
    assert "Canteen prices" not in prompts_of("Make the deck")
    expect_slides(page, ["My review", *WRITTEN[1:]])
    expect(page.locator("#deck-warnings .notice")).to_contain_text(told)

    follow(page, "Plan")
    assert "Canteen prices" in prompts_of("Plan again")
    expect(page.locator("#set-aside pre")).to_have_text("My review")
    expect(page.locator("#departures")).to_be_hidden()


def test_a_check_says_when_it_had_no_source_and_when_it_is_out_of_date(page):
    verdicts, check = page.locator("#verdicts b"), "Check against the sources"
    paste(page, "# Depots\n\n## Staff\n- The depots employ 240 people\n\n## Sales\n- Revenue rose to $170 million\n")
    act(page, check)
    expect(verdicts).to_have_text("Nothing was checked against a document")

    follow(page, "Add documents")
    upload(page, "Add documents", {MEMO.name: MEMO.data})
    follow(page, "Deck")
    expect(verdicts).to_have_text("The check is out of date")
    act(page, "Check again")
    expect(verdicts).to_have_text("1 unsupported claim")

    edit(page, "240 people", "999 people")
    expect(verdicts).to_have_text("The check is out of date")
    act(page, "Update the slides")
    expect(verdicts).to_have_text("The check is out of date")
    expect(page.locator("#slide-3 .mark.bad")).to_have_text("1")
    page.locator("#slide-2").click()
    expect(page.locator("#slide-panel h2")).to_have_text("Slide 2")
    expect(page.locator("#slide-panel .claim")).to_have_count(0)


def test_a_corrected_file_replaces_the_old_one_and_the_deck_is_known_to_be_older(page):
    upload(page, "Add documents", {MEMO.name: MEMO.data})
    act(page, "Make the deck")
    expect_slides(page, WRITTEN)
    follow(page, "Sources")

    upload(page, "Add documents", {MEMO.name: MEMO.data.replace(b"240", b"260")})

    expect(page.locator("#sources li")).to_have_text([re.compile(r"memo.md\s*Replaced the earlier file")])
    follow(page, "What was read")
    expect(page.locator("#transcript")).to_contain_text("260 people")
    follow(page, "Deck")
    expect(page.locator("#old-sources")).to_contain_text("has since been replaced")


def test_a_deck_that_cannot_be_saved_yet_is_held_until_it_can(page):
    upload(page, "Add documents", {MEMO.name: MEMO.data})
    done = len(stored(Job, status=Status.DONE))
    (obstacle := kept(page).path / "versions" / "1").touch()

    act(page, "Make the deck")

    expect(page.locator("#deck-status")).to_contain_text("could not save this: File exists. The work is held")
    assert len(stored(Job, status=Status.DONE)) == done
    obstacle.unlink()
    expect_slides(page, WRITTEN)
    assert len(stored(Job, status=Status.DONE)) == done + 1


def test_the_downloaded_markdown_opens_again_with_its_pictures(page):
    paste(page, "# Plant\n\n## Our plant\n![The plant](写真/図.png)\n")
    follow(page, "Edit the text")
    upload(page, "Add pictures", {"図.png": picture("blue")})
    name, packed = from_the_menu(page, "Download the Markdown and pictures")
    follow(page, "Your decks")
    follow(page, "Start from Markdown")

    upload(page, "Open a Markdown file", {name: packed})

    expect_slides(page, ["Plant", "Our plant"])
    with zipfile.ZipFile(io.BytesIO(download(page)[1])) as deck:
        assert picture("blue") in map(deck.read, deck.namelist())


def test_evidence_is_shown_and_is_downloaded_only_while_it_is_asked_for(page):
    def notes():
        slides = Presentation(io.BytesIO(download(page)[1])).slides
        return "".join(slide.notes_slide.notes_text_frame.text for slide in slides if slide.has_notes_slide)

    upload(page, "Add documents", {MEMO.name: MEMO.data})
    page.get_by_text("More options").click()
    page.get_by_label("Speaker notes", exact=True).select_option("evidence")
    act(page, "Make the deck")
    expect_slides(page, WRITTEN)
    assert "Revenue rose from $80 million" in notes()
    expect(page.locator("#with-evidence")).to_be_visible()

    follow(page, "Sources")
    page.get_by_text("More options").click()
    page.get_by_label("Speaker notes", exact=True).select_option("")
    assert notes() == ""
    follow(page, "Deck")
    page.locator("#slide-2").click()
    expect(page.locator("#slide-panel blockquote")).to_contain_text(["Revenue rose from $80 million"])


def test_reworded_titles_reach_the_writer_and_stay_on_the_page_when_a_file_is_added(page, engine):
    own = "No region comes near the North"
    plan(page)
    page.get_by_label("Message of slide 3").fill(own)
    follow(page, "Sources")
    upload(page, "Add documents", {"canteen.md": b"# Canteen\n\nThe canteen opens at noon.\n"})

    with engine.holding() as calls:
        act(page, "Fit the plan to these documents")

    wait_until(lambda: not kept(page).read().task)
    assert own in str([call.body["messages"] for call in calls])
    deck = kept(page).read()
    assert deck.plan.rows[1].message == own

    act(page, "Make the deck")

    expect(page.locator("#slides a").nth(2)).to_have_attribute("aria-label", re.compile(own))


def test_last_months_plan_gives_the_quick_writer_the_same_sections_and_forms(page):
    def choose_the_quick_writer(memo):
        upload(page, "Add documents", {MEMO.name: memo})
        if not page.get_by_label("Writer").is_visible():
            page.get_by_text("More options").click()
        page.get_by_label("Writer").select_option("quick")

    choose_the_quick_writer(MEMO.data)
    act(page, "Plan the deck")
    page.get_by_label("Form of slide 2").select_option(label="Table")
    name, last_month = from_the_menu(page, "Download the plan, to use again")
    rows = [(row.message, row.visual) for row in kept(page).read().plan.rows]
    follow(page, "Your decks")
    choose_the_quick_writer(MEMO.data.replace(b"| 55 |", b"| 58 |").replace(b"240", b"250"))

    upload(page, "Use an earlier plan", {name: last_month})
    act(page, "Fit the plan to these documents")

    expect(page.get_by_label("Form of slide 2")).to_have_value("table")
    assert [(row.message, row.visual) for row in kept(page).read().plan.rows] == rows
    assert all(message for message, _ in rows)
    act(page, "Make the deck")
    expect(page.locator("#slides a")).to_have_count(len(rows) + 1)
    slides = from_the_menu(page, "Download the Markdown and pictures")[1].decode().split("\n## ")
    assert "| North | 58 |" in slides[1]
    assert "::: chart" not in slides[1]
    assert "250 people" in slides[-1]
