import json
import os
import shutil
import signal
import socket
import subprocess
import threading

import pytest

from tests.support.command import COMMAND, draftdeck
from tests.support.places import DATA, EXAMPLES
from tests.support.reopening import slide_texts
from tests.support.replay import ReplayEngine, Say
from tests.support.scripted import answer
from tests.support.serving import wait_until


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (folder := tmp_path / "work").mkdir()
    shutil.copy(EXAMPLES / "support-review-en.md", folder / "memo.md")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def engine():
    def reply(seen):
        return answer(seen.body["messages"], seen.schema)

    with ReplayEngine(reply) as engine:
        yield engine


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_make_writes_the_deck_and_its_markdown_and_reports_the_job(engine, folder):
    made = draftdeck("make", "memo.md", "-o", "提案 書.pptx", "--slides", 8, "--url", engine.url, "--json")

    job = json.loads(made.stdout)
    assert names(folder) == ["memo.md", "提案 書.md", "提案 書.pptx"]
    assert (job["status"], job["slides"], job["calls"], job["model_slides"]) == ("done", 8, 5, 5)
    assert (job["drafted_tokens"], job["accepted_tokens"]) == (30, 20)
    assert "Writing slides: 5 of 5 done" in made.stderr
    assert made.stderr.splitlines()[-1].endswith("tok/s, 67% of 30 drafted tokens accepted")
    assert all(seen.body["chat_template_kwargs"] == {"enable_thinking": False} for seen in engine.requests)
    assert json.loads(draftdeck("jobs", "--json").stdout)[0]["job"] == job["job"]

    assert draftdeck("render", "提案 書.md", "-o", "again.pptx").returncode == 0
    assert slide_texts((folder / "again.pptx").read_bytes()) == slide_texts((folder / "提案 書.pptx").read_bytes())


def test_the_source_an_earlier_deck_and_edited_markdown_all_survive(engine, folder):
    source = (folder / "memo.md").read_bytes()
    (folder / "memo.pptx").write_bytes(b"an earlier deck")
    (folder / "memo.deck.md").write_text("my edits")

    made = draftdeck("make", "memo.md", "-o", "memo.pptx", "--url", engine.url)

    assert made.returncode == 0, made.stderr
    assert (folder / "memo.md").read_bytes() == source
    assert (folder / "memo.bak1.pptx").read_bytes() == b"an earlier deck"
    assert (folder / "memo.deck.bak1.md").read_text() == "my edits"
    assert "Customer support review" in (folder / "memo.deck.md").read_text()


def test_revise_changes_one_slide_in_both_files_and_keeps_the_earlier_text(engine, folder):
    before = "# Move\n\n## Why\n- The lease ends\n\n## When\n*   In  May\n"
    (folder / "move.md").write_text(before)

    revised = draftdeck("revise", "move.md", "--slide", 2, "We must leave", "--url", engine.url)

    assert revised.returncode == 0, revised.stderr
    assert slide_texts((folder / "move.pptx").read_bytes())[1].startswith("We must leave")
    assert (folder / "move.md").read_text().endswith("## When\n*   In  May\n")
    assert (folder / "move.bak1.md").read_text() == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["make", "absent.md"], "absent.md does not exist"),
        (["make", "empty.md"], "empty.md"),
        (["make"], "source document or a topic"),
        (["make", "memo.md", "-o", "memo.md"], "ends in .pptx"),
        (["make", "memo.md", "-o", "memo.md/deck.pptx"], "Cannot write to"),
        (["make", "memo.md", "-o", "company.pptx", "--template", "company.pptx"], "one of the inputs"),
        (["make", "memo.md", "--template", "company.pptx"], "template"),
        (["make", "memo.md", "--url", "CLOSED"], "Cannot reach"),
        (["render", DATA / "awkward" / "cut-off.json", "-o", "deck.pptx"], "cut off"),
        (["revise", "memo.md", "--slide", 99, "Shorter"], "no slide 99"),
    ],
)
def test_bad_input_gives_one_line_and_no_file(folder, arguments, cause):
    (folder / "empty.md").write_text(" \n")
    (folder / "company.pptx").write_text("not a template")
    before = names(folder)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        result = draftdeck(*(url if argument == "CLOSED" else argument for argument in arguments))

    [line] = result.stderr.splitlines()
    assert cause in line
    assert (result.returncode, names(folder)) == (1, before)


def test_ctrl_c_stops_the_calls_records_the_job_and_leaves_no_file(folder):
    with ReplayEngine(lambda _: Say(hold=threading.Event())) as engine:
        process = subprocess.Popen(
            [*COMMAND, "make", "memo.md", "--url", engine.url],
            stderr=subprocess.PIPE,
            text=True,
        )
        wait_until(lambda: len(engine.requests) >= 4)
        process.send_signal(signal.SIGINT)
        _, stderr = process.communicate()
        wait_until(lambda: all(seen.left.is_set() for seen in engine.requests))

    assert (process.returncode, stderr.splitlines()[-1], names(folder)) == (130, "Interrupted.", ["memo.md"])
    assert "Traceback" not in stderr
    assert json.loads(draftdeck("jobs", "--json").stdout)[0]["status"] == "cancelled"


def test_a_job_name_that_the_locale_cannot_spell_is_still_listed(engine):
    draftdeck("make", "memo.md", "-o", "提案.pptx", "--url", engine.url)

    for encoding, shown in (("ascii", "提案"), ("latin-1", "??")):
        listed = draftdeck("jobs", env=os.environ | {"PYTHONIOENCODING": encoding}, errors="replace")
        assert (listed.returncode, shown in listed.stdout) == (0, True), encoding
