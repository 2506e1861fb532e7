"""A model's JSON is read through its slips, but never past a cut."""

import pytest

from draftdeck.text.loose_json import read_json_reply

ANSWER = {"title": 'The "big" one', "points": ["a", "b"], "n": 1.5}


@pytest.mark.parametrize(
    "reply",
    [
        '<think>{"title": 1}</think>Sure:\n```json\n'
        '{"title": "The \\"big\\" one", "points": ["a", "b"], "n": 1.5}\n``` {x}',
        "{title: 'The \"big\" one', 'points': ['a', 'b',], n: 1.5, // done\n}",
        '{"title": "The "big" one", "points": ["a", "b"], "n": 1.5}',
        '{"title": "The \\"big\\" one"\n"points": ["a" "b"]\n"n": 1.5}',
    ],
)
def test_slips_are_mended(reply):
    assert read_json_reply(reply) == ANSWER


@pytest.mark.parametrize("reply", ["No.", '{"points": ["a", "b', '{"slides": [{"title": "A"}', "{" + '"a":[' * 5000])
def test_a_reply_with_no_whole_object_is_refused(reply):
    with pytest.raises(ValueError, match=r"cut off|too deep|not found|Expecting"):
        read_json_reply(reply)
