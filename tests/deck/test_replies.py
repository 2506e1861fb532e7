"""A deck is found in what a model really answers, and whatever is left out is reported."""

import json

import pytest

from draftdeck.deck import Code, parse_deck, to_markdown
from draftdeck.errors import DraftDeckError
from tests.support.places import DATA

A, B = "## A\n\n- x\n", "## B\n\n- y\n"


def read(text):
    deck, warnings = parse_deck(text)
    return to_markdown(deck), warnings


def test_chat_the_fence_and_slide_numbers_are_left_out():
    markdown, (before, after) = read((DATA / "awkward" / "model-reply.md").read_bytes())
    assert markdown == "---\ntitle: Office move\n---\n\n## Why\n\n- The lease ends in May\n"
    assert "Sure! Here is your deck:" in before
    assert "Let me know" in after


@pytest.mark.parametrize("opening", ["<think>", ""])
def test_thinking_is_left_out_with_or_without_its_opening_tag(opening):
    markdown, (warning,) = read((DATA / "awkward" / "think-block.md").read_text().replace("<think>", opening))
    assert markdown == "---\ntitle: 試験\nsubtitle: 副題\n---\n\n## 結論\n\n- 増収\n"
    assert "thinking" in warning


@pytest.mark.parametrize(
    "text",
    [
        f"```markdown\n{A}```\n```markdown\n{B}```",
        f"```markdown\n{A}``````markdown\n{B}```",
        f"Here is slide one:\n```\n{A}```\nHope it helps!\n\nSure:\n````md\n{B}````\n",
        f"```\n{A}```\n```\n{B}```",
        f"{A}\n```markdown\n{B}```",
        f"```markdown\n{A}```\n{B}",
        f"```markdown\n{A}\n```markdown\n{B}```",
        f"<think>## no</think>{A}<think>\n```\n</think>\n```md\n{B}```",
        f"First I plan.\n## Draft\nDone.</think>\n{A}\nNow the next one.\n</think>\n{B}",
        f"Certainly! Here are the slides.\n\n---\n\n{A}\n---\n{B}\n---\n\nWould you like me to add more?",
        f"承知しました。以下がスライドです。\n\n{A}{B}\n必要であれば修正します。",
        "**Slide 1: A**\n- x\n\n### スライド２：B\n- y",
        "### Slide 1\n**Title:** A\n- x\n\nSlide 2\n## B\n- y",
        json.dumps([f"```md\n{A}```", f"thinking</think>{B}"]),
    ],
)
def test_replies_joined_together_give_their_slides(text):
    assert read(text)[0] == f"{A}\n{B}"


def test_a_labelled_title_slide_is_the_cover():
    deck = parse_deck(f"## Slide 1: Title Slide\n- **Title:** Move\n- **Subtitle:** May\n{A}").deck
    assert (deck.title, deck.subtitle, len(deck.slides)) == ("Move", "May", 1)


@pytest.mark.parametrize("language", ["python", ""])
def test_code_inside_the_wrapping_fence_stays_code(language):
    deck = parse_deck(f"```markdown\n## A\n```{language}\n# note\nx = 1\n```\n{B}```\nEnjoy!").deck
    assert deck.slides[0].blocks == [Code(text="# note\nx = 1", language=language)]
    assert [slide.title for slide in deck.slides] == ["A", "B"]


@pytest.mark.parametrize(
    "body",
    [
        "- Models write <think> and then </think>",
        "The tag `</think>` ends it",
        "```text\n<think>\nplan\n</think>\n```",
        "```\n<think>\nplan\n</think>\n```",
        "```markdown\n## Example\n```",
        '```json\n{"title": "Example"}\n```',
        "Feel free to ask questions",
    ],
)
def test_a_slide_about_such_things_is_left_alone(body):
    deck, warnings = parse_deck(f"## A\n\n{body}\n")
    assert (len(deck.slides), len(deck.slides[0].blocks), warnings) == (1, 1, ())


def test_a_reply_cut_off_is_never_passed_in_silence():
    assert "cut off" in read(f"```markdown\n{A}")[1][0]
    with pytest.raises(DraftDeckError, match=r"line 4: .*cut off inside"):
        parse_deck(f"{A}<think>\nNow slide")
