"""Replies whose reported times follow a known cost for each step."""

import json

from tests.support.replay import Raw

ENGLISH = "Sales rose in the spring, and the costs of the warehouse fell with them."
JAPANESE = "春に売上が伸び、倉庫の費用も下がりました。"
STEPS = 300


def expert_step_ms(streams, depth):
    """A model of a mixture of experts: each token of a step chooses 6 of 128, and a drafter takes 3 ms."""
    tokens = streams * (depth + 1)
    return 22 + 2.15 * 128 * (1 - (122 / 128) ** tokens) + 0.1 * tokens + (3 if depth else 0)


def stepped_reply(text, streams, depth, tokens_per_step=2, kind="vllm", drafted_share=1, configuration=None):
    accepted = round(STEPS * (tokens_per_step - 1)) if depth else 0
    tokens, drafted = 1 + STEPS + accepted, round(STEPS * depth * drafted_share)
    milliseconds = STEPS * expert_step_ms(streams, depth)
    reply = {
        "choices": [{"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": 20, "completion_tokens": tokens},
    }
    if configuration:
        reply["system_fingerprint"] = f"vllm-0.36.0-{configuration * 8}"
    if kind == "llama.cpp":
        drafts = {"draft_n": drafted, "draft_n_accepted": accepted} if depth else {}
        reply["timings"] = {"prompt_ms": 10, "predicted_ms": milliseconds} | drafts
    else:
        reply["metrics"] = {"queue_time_ms": 0, "time_to_first_token_ms": 10, "generation_time_ms": milliseconds}
    if kind == "vllm" and depth:
        reply["metrics"]["speculative_decoding"] = {
            "num_spec_steps": STEPS,
            "num_draft_tokens": drafted,
            "num_accepted_draft_tokens": accepted,
            "acceptance_histogram": [0] * depth + [STEPS],
        }
    return Raw(json.dumps(reply).encode())
