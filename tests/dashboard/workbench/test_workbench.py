"""Chromium on the workbench of `draftdeck serve`."""

import io
import re
import zipfile

import httpx
from playwright.sync_api import expect
from pptx import Presentation

from draftdeck.making.saved_templates import SavedTemplates
from draftdeck.pipeline import Design, render_text
from draftdeck.serving.jobs import Job, Status
from tests.support.browsing import press
from tests.support.editing import DECK, SITES, WRITTEN, edit, editor, paste, picture, revise
from tests.support.planned import MEMO
from tests.support.serving import stored, wait_until
from tests.support.workbench import act, download, expect_slides, follow, titles, upload

MARKUP = """<img src=x onerror="document.title='run'"></textarea>${document.title='run'}{{7*7}}`&amp;"""


def test_edits_reach_the_right_slide_outlive_a_revision_and_are_downloaded(page, engine):
    paste(page, DECK)

    # A slide is added in the Markdown, and then picture 7 is clicked.
    edit(page, "## North", "## Added\n- By hand\n\n## North")
    revise(page, 7, "Call it The port")
    deck = ["Sites", "Added", *SITES[1:-1], "The port"]
    expect_slides(page, deck)
    expect(page.locator("#slides [aria-current]")).to_have_id("slide-8")
    expect(page.locator("#changes")).to_contain_text('Slide 8: rewrote "The port".')

    # The visitor types while a revision runs, and is still typing when it ends.
    with engine.holding() as calls:
        revise(page, 3, "Call it The top")
        wait_until(lambda: calls)
        page.get_by_label("Instruction", exact=True).fill("The next wish")
        editor(page).press("Control+End")
        editor(page).press_sequentially("## Typed")
        assert titles(download(page)[1]) == [*deck, "Typed"]
    editor(page).press_sequentially(" meanwhile", delay=200)
    expect(page.locator("#deck-messages")).to_contain_text("The model made version 4 while you typed.")
    expect(editor(page)).to_have_value(re.compile("## Typed meanwhile$"))
    expect(page.get_by_label("Instruction", exact=True)).to_have_value("The next wish")

    # The title is edited, and Download is pressed at once.
    editor(page).fill(editor(page).input_value().replace("# Sites", "# Budget v2.5: Q3/Q4 R&D"))
    name, pptx = download(page)
    assert name == "Budget v2.5 - Q3／Q4 R&D.pptx"
    assert titles(pptx) == ["Budget v2.5: Q3/Q4 R&D", "Added", "The top", *deck[3:], "Typed meanwhile"]


def test_a_double_click_makes_one_job_and_making_it_again_keeps_the_edits(page):
    before = {job.id for job in stored(Job)}
    upload(page, "Add documents", {MEMO.name: MEMO.data})

    page.get_by_role("button", name="Make the deck").dblclick(delay=100)

    expect_slides(page, WRITTEN)
    [job] = [job for job in stored(Job) if job.id not in before]
    assert (job.status, job.slides, job.writer) == (Status.DONE, 4, "planned")
    expect(page.locator("#deck-status")).to_be_hidden()

    edit(page, "## The North earns the most", "## My own words")
    follow(page, "Sources")
    act(page, "Make the deck")
    expect(page.locator("#deck-messages")).to_contain_text("Your edits are kept as version 2.")
    act(page, "Restore")
    assert titles(download(page)[1])[2] == "My own words"


def test_bad_input_is_explained_a_job_can_be_cancelled_and_every_control_has_a_name(page, engine):
    expect(page.get_by_role("button", name="Add documents")).to_have_count(1)
    act(page, "Make the deck")
    expect(page.locator("#refusal")).to_have_text("Give a source document or a topic.")
    upload(page, "Add documents", {"old.doc": b"x", "売上.CSV": "月,売上\r\n4月,120\r\n5月,135\r\n".encode("cp932")})
    expect(page.locator("#refusal")).to_contain_text("old.doc is in an old or unsupported format.")
    expect(page.locator("#sources li")).to_have_count(1)

    page.get_by_label("Topic or purpose").fill(MARKUP)
    page.get_by_text("More options").click()
    page.get_by_label("Slides", exact=True).fill("ten")
    act(page, "Plan the deck")
    expect(page.locator("#refusal")).to_have_text('Give the number of slides in digits, not "ten".')
    controls = re.findall(
        r"- (?:button|textbox|combobox|checkbox|link)\b.*", page.locator("#workbench").aria_snapshot()
    )
    assert len(controls) > 20
    assert [control for control in controls if '"' not in control or "common." in control] == []
    expect(page.locator("#own-decks .clip")).to_have_text(MARKUP)
    assert (page.locator("#workbench img").count(), page.title()) == (0, "DraftDeck")

    page.get_by_label("Slides", exact=True).fill("６")
    with engine.holding() as calls:
        act(page, "Make the deck")
        wait_until(lambda: calls)
        act(page, "Cancel")
        expect(page.locator("#deck-status")).to_have_text("Cancelled")
        wait_until(lambda: calls[0].left.is_set() and stored(Job, status=Status.CANCELLED))


def test_a_deck_takes_a_theme_a_saved_template_or_a_deck_to_add_to(page, home):
    company = render_text("## Last month", Design(theme="dark", accent="#12CDAB")).pptx
    SavedTemplates(home).save("営業部", company)
    paste(page, "# Plant\n\n## Our plant\n![The plant](図.png)\n")
    page.locator("#slide-2").click()
    expect(page.locator("#slide-panel .notice")).to_contain_text("図.png is not among the uploaded files")
    # Everyone can see the jobs.
    warnings = [warning for job in stored(Job) for warning in job.warnings or ()]
    assert any("is not among the uploaded files" in warning for warning in warnings)
    assert not any("図" in warning for warning in warnings)
    follow(page, "Edit the text")
    upload(page, "Add pictures", {"図.png": picture("blue")})
    follow(page, "Sources")
    page.get_by_label("Design").select_option(label="Business")
    page.get_by_text("More options").click()
    page.get_by_label("Accent").fill("#AB12CD")
    upload(page, "Add a logo", {"logo.png": picture("red")})

    with zipfile.ZipFile(io.BytesIO(download(page)[1])) as deck:
        assert b"AB12CD" in deck.read("ppt/theme/theme1.xml")
        assert {picture("red"), picture("blue")} <= {deck.read(name) for name in deck.namelist()}
    press(page, "More")
    name, packed = download(page, "Download the Markdown and pictures")
    assert (name, sorted(zipfile.ZipFile(io.BytesIO(packed)).namelist())) == ("Plant.zip", ["Plant.md", "図.png"])

    page.get_by_label("Design").select_option(label="営業部")
    cover = Presentation(io.BytesIO(company)).slide_layouts[1].name
    page.get_by_label("Layout: Cover").select_option(label=f"2. {cover}")
    _, pptx = download(page)
    assert b"12CDAB" in zipfile.ZipFile(io.BytesIO(pptx)).read("ppt/theme/theme1.xml")
    assert Presentation(io.BytesIO(pptx)).slides[0].slide_layout.name == cover

    upload(page, "Use your template, or a deck to add to", {"company.pptx": company})
    page.get_by_label("Keep this file's slides").check()
    assert titles(download(page)[1]) == ["Last month", "Plant", "Our plant"]
    follow(page, "Deck")
    revise(page, 3, "Call it The works")
    expect_slides(page, ["Plant", "The works"])


def test_a_deck_from_elsewhere_is_checked(page):
    deck = Presentation()
    for title, line in (("Staff", "The depots employ 240 people"), ("Revenue", "Revenue rose to $170 million")):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, line
    deck.save(saved := io.BytesIO())

    follow(page, "Check a deck")
    upload(page, "Choose a deck", {"theirs.pptx": saved.getvalue()})
    upload(page, "Add documents", {MEMO.name: MEMO.data})
    act(page, "Check the deck")

    expect(page.locator("#verdicts b")).to_have_text("1 unsupported claim")
    expect(page.locator("#slide-panel .claim.supported").filter(has_text="240 people")).to_have_count(1)
    follow(page, "Slide 2")
    expect(page.locator("#slide-panel .claim.unsupported p")).to_contain_text('"$170 million" is not in the sources')


def test_a_cut_connection_loses_neither_the_job_nor_what_is_typed(page, engine):
    paste(page, DECK)
    follow(page, "Edit the text")
    with engine.holding() as calls:
        revise(page, 2, "Call it The top")
        wait_until(lambda: calls)
        page.context.set_offline(True)
        editor(page).fill(DECK + "## Typed offline\n")
        expect(page.get_by_text("The server cannot be reached.")).to_be_visible()

    page.context.set_offline(False)

    expect_slides(page, ["Sites", "The top", *SITES[2:]])
    expect(page.get_by_text("The server cannot be reached.")).to_be_hidden()
    expect(editor(page)).to_have_value(DECK + "## Typed offline\n")

    # Nothing reaches the server before this reload.
    page.route("**/component_server/", lambda call: call.abort())
    editor(page).fill(DECK + "## Typed last\n")
    page.reload(wait_until="commit")
    page.unroute("**/component_server/")
    assert titles(download(page)[1]) == ["Sites", "The top", *SITES[2:], "Typed last"]


def test_two_users_see_only_their_own_decks_and_a_deleted_one_is_gone(page, gateway, visit, home):
    secret = "Merger with Falcon"
    upload(page, "Add documents", {f"{secret}.md": MEMO.data + secret.encode()})
    page.get_by_label("Topic or purpose").fill(secret)
    act(page, "Make the deck")
    expect_slides(page, WRITTEN)
    address = re.search("#make/([0-9a-f]{32})", page.url)[1]
    follow(page, "Your decks")
    other = visit(gateway.dashboard_url, "/#make")
    other.get_by_label("Topic or purpose").fill("Canteen menu")

    expect(other.locator("#own-decks .clip")).to_have_text(["Canteen menu"])
    expect(page.locator("#own-decks .clip")).to_have_text(["Depot review"])
    with httpx.Client(base_url=gateway.dashboard_url, trust_env=False, timeout=120) as http:
        assert "Falcon" not in http.get("/jobs.csv").text
        [file] = (home / "decks").glob(f"*/{address}/versions/1/deck.pptx")
        for path in (f"/en/gradio_api/file={file}", f"/decks/{'0' * 32}/1/pptx", "/decks/*/1/pptx", "/decks/"):
            assert http.get(path).status_code == 404
        assert not [path for path in (home / "dashboard").rglob("*") if path.is_file()]

        # The address is the way to share a deck.
        other.goto(f"{gateway.dashboard_url}/en/#make/{address}")
        expect_slides(other, WRITTEN)
        assert http.get(f"/decks/{address}/1/pptx").content == file.read_bytes()

        page.locator("#own-decks a").click()
        press(page, "More")
        act(page, "Delete this deck")
        expect(page.locator("#own-decks a")).to_have_count(0)
        assert http.get(f"/decks/{address}/1/pptx").status_code == 404
    other.locator("#slide-2").click()
    expect(other.locator("#workbench")).to_contain_text("There is no deck at this address.")
    assert not [path for path in home.rglob("*") if path.is_file() and b"Falcon" in path.read_bytes()]
