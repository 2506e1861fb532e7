"""Both engines' own figures, read from real captures."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from draftdeck.serving.engine import Drafting, ServerMetrics, read_metrics, read_reply
from draftdeck.serving.engine.statistics import ReplyStatistics
from tests.support.places import DATA


def captured(name):
    return (DATA / "captures" / name).read_text(encoding="utf-8")


def last_reply(name):
    text = captured(name)
    if name.endswith(".sse"):
        text = [line for line in text.splitlines() if line.startswith("data: {")][-1].removeprefix("data: ")
    return read_reply(json.loads(text))


def test_a_vllm_reply_gives_times_and_acceptance_by_position():
    assert last_reply("vllm-0.32/chat_nonstream.json") == ReplyStatistics(
        prompt_tokens=63,
        completion_tokens=30,
        cached_tokens=0,
        queue_seconds=pytest.approx(0.00004826, rel=1e-3),
        prompt_seconds=pytest.approx(3.090985),
        decode_seconds=pytest.approx(29.549658),
        drafting=Drafting(drafted_tokens=24, accepted_tokens=20, steps=8, accepted_by_position=(7, 7, 6)),
    )


def test_a_llama_stream_gives_counts_but_no_steps():
    assert last_reply("llama.cpp/stream.sse") == ReplyStatistics(
        prompt_tokens=38,
        completion_tokens=40,
        cached_tokens=37,
        prompt_seconds=pytest.approx(0.374561),
        decode_seconds=pytest.approx(18.283251),
        drafting=Drafting(drafted_tokens=53, accepted_tokens=25),
    )


@pytest.mark.parametrize(
    ("name", "tokens", "drafting"),
    [
        ("vllm-0.32/chat_stream_usage.sse", 30, Drafting(24, 20, 8, (7, 7, 6))),
        ("vllm-0.32/chat_stream_nousage.sse", None, None),
        ("vllm-0.32/chat_stop_string.sse", 13, None),
        ("vllm-0.32/chat_n2.json", 12, None),
        ("vllm-0.32/chat_one_token.json", 1, Drafting(0, 0, 0, (0, 0, 0))),
        ("vllm-0.32/err_wrong_key.json", None, None),
        ("llama.cpp/dspark_chat.json", 25, Drafting(46, 7)),
    ],
)
def test_what_a_reply_lacks_is_unknown(name, tokens, drafting):
    statistics = last_reply(name)

    assert (statistics.completion_tokens, statistics.drafting) == (tokens, drafting)


def test_llama_timings_stand_in_for_missing_usage():
    statistics = read_reply({"timings": {"prompt_n": 1, "cache_n": 37, "predicted_n": 40}})

    assert (statistics.prompt_tokens, statistics.cached_tokens, statistics.completion_tokens) == (38, 37, 40)


@given(st.none() | st.booleans() | st.text() | st.integers(max_value=-1) | st.sampled_from([float("nan"), 10**400, []]))
def test_a_field_that_is_no_count_is_unknown(junk):
    drafting = {"num_draft_tokens": 3, "num_accepted_draft_tokens": 1, "acceptance_histogram": [1, junk]}
    reply = {"usage": {"prompt_tokens": junk}, "timings": junk, "metrics": {"speculative_decoding": drafting}}

    assert read_reply(reply) == ReplyStatistics(drafting=Drafting(3, 1))


def test_the_growth_of_vllm_counters_equals_the_reply_between_them():
    before, after = (read_metrics(captured(f"vllm-0.32/metrics_{name}.txt")) for name in ("1_before", "2_after"))

    assert after == ServerMetrics(Drafting(24, 20, 8, (7, 7, 6)), running=0, waiting=0, cache_usage=0.0)
    assert after.drafting.since(before.drafting) == last_reply("vllm-0.32/chat_nonstream.json").drafting
    assert before.drafting.since(after.drafting) is None


def test_llama_counters_grow_from_a_reading_that_has_no_positions_yet():
    drafting = read_metrics(captured("llama.cpp/dspark_metrics.txt")).drafting

    assert drafting.since(Drafting(0, 0, 0)) == Drafting(141, 20, 48, (12, 6, 2))


def test_workers_are_summed_and_broken_lines_are_skipped():
    page = """<html>
vllm:num_requests_running{engine="0"} 2.0
vllm:num_requests_running{engine="1"} 3.0
vllm:num_requests_waiting{engine="0"} NaN
vllm:kv_cache_usage_perc{engine=
vllm:spec_decode_num_accepted_tokens_per_pos_total{position="x"} 1
"""

    assert read_metrics(page) == ServerMetrics(running=5)
