"""What vLLM and llama.cpp report about a reply and about the whole server, in one form."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate, zip_longest
from typing import Any

from prometheus_client.parser import text_string_to_metric_families

_METRICS = {
    "vllm:spec_decode_num_drafts_total": "steps",
    "vllm:spec_decode_num_draft_tokens_total": "drafted",
    "vllm:spec_decode_num_accepted_tokens_total": "accepted",
    "vllm:spec_decode_num_accepted_tokens_per_pos_total": "position",
    "vllm:num_requests_running": "running",
    "vllm:num_requests_waiting": "waiting",
    "vllm:kv_cache_usage_perc": "cache",
    "llamacpp:spec_decode_num_drafts_total": "steps",
    "llamacpp:spec_decode_num_draft_tokens_total": "drafted",
    "llamacpp:spec_decode_num_accepted_tokens_total": "accepted",
    "llamacpp:spec_decode_num_accepted_tokens_per_pos_total": "position",
    "llamacpp:requests_processing": "running",
    "llamacpp:requests_deferred": "waiting",
}
_MAX_POSITIONS = 256
# What a database's integer column and a float both hold exactly.
_MAX_NUMBER = 2**53


@dataclass(frozen=True)
class Drafting:
    """What the drafter achieved. `accepted_by_position[i]` counts the steps that kept draft token `i`."""

    drafted_tokens: int
    accepted_tokens: int
    steps: int | None = None
    accepted_by_position: tuple[int, ...] | None = None

    def since(self, earlier: "Drafting") -> "Drafting | None":
        """The growth of server-wide counters; None if one fell, as they do when the engine restarts."""
        drafted = self.drafted_tokens - earlier.drafted_tokens
        accepted = self.accepted_tokens - earlier.accepted_tokens
        steps = None if self.steps is None or earlier.steps is None else self.steps - earlier.steps
        # llama.cpp lists a position only once it has been reached.
        pairs = zip_longest(self.accepted_by_position or (), earlier.accepted_by_position or (), fillvalue=0)
        positions = tuple(now - before for now, before in pairs)
        if min(drafted, accepted, steps or 0, *positions) < 0:
            return None
        return Drafting(drafted, accepted, steps, positions or None)


@dataclass(frozen=True)
class ReplyStatistics:
    """The engine's own figures for one call. What it did not report is None."""

    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    cached_tokens: int | None = None
    reasoning_tokens: int | None = None
    queue_seconds: float | None = None
    prompt_seconds: float | None = None
    decode_seconds: float | None = None
    drafting: Drafting | None = None


@dataclass(frozen=True)
class ServerMetrics:
    """One reading of `/metrics`. `cache_usage` is the share of the KV cache in use."""

    drafting: Drafting | None = None
    running: int | None = None
    waiting: int | None = None
    cache_usage: float | None = None


def read_reply(reply: Mapping[str, Any]) -> ReplyStatistics:
    """The statistics in a whole reply, or in the last chunk of a stream. Malformed fields are unknown."""
    usage, vllm, llama = _part(reply, "usage"), _part(reply, "metrics"), _part(reply, "timings")
    return ReplyStatistics(
        prompt_tokens=_count(usage.get("prompt_tokens"), _llama_prompt_tokens(llama)),
        completion_tokens=_count(usage.get("completion_tokens"), llama.get("predicted_n")),
        cached_tokens=_count(_part(usage, "prompt_tokens_details").get("cached_tokens"), llama.get("cache_n")),
        reasoning_tokens=_count(_part(usage, "completion_tokens_details").get("reasoning_tokens")),
        queue_seconds=_seconds(vllm.get("queue_time_ms")),
        prompt_seconds=_seconds(vllm.get("time_to_first_token_ms"), llama.get("prompt_ms")),
        decode_seconds=_seconds(vllm.get("generation_time_ms"), llama.get("predicted_ms")),
        drafting=_reply_drafting(_part(vllm, "speculative_decoding"), llama),
    )


def read_metrics(text: str) -> ServerMetrics:
    """The figures in an engine's Prometheus page, summed over its workers. Any other text gives unknowns."""
    values: defaultdict[str, list[float]] = defaultdict(list)
    positions: defaultdict[int, int] = defaultdict(int)
    for line in text.splitlines():
        # vLLM's page has hundreds of histogram lines, which are not worth parsing.
        kind = _METRICS.get(line.partition(" ")[0].partition("{")[0])
        if kind is None:
            continue
        try:
            sample = next(iter(text_string_to_metric_families(line))).samples[0]
            if _number(sample.value) is None:
                continue
            if kind != "position":
                values[kind].append(sample.value)
            elif 0 <= (position := int(sample.labels["position"])) < _MAX_POSITIONS:
                positions[position] += int(sample.value)
        except (ValueError, LookupError, StopIteration):
            continue

    totals = {kind: int(sum(found)) for kind, found in values.items()}
    drafting = None
    if "drafted" in totals and "accepted" in totals:
        by_position = tuple(positions[index] for index in range(max(positions, default=-1) + 1))
        drafting = Drafting(totals["drafted"], totals["accepted"], totals.get("steps"), by_position or None)
    return ServerMetrics(drafting, totals.get("running"), totals.get("waiting"), max(values["cache"], default=None))


def _reply_drafting(vllm: Mapping[str, Any], llama: Mapping[str, Any]) -> Drafting | None:
    drafted = _count(vllm.get("num_draft_tokens"), llama.get("draft_n"))
    accepted = _count(vllm.get("num_accepted_draft_tokens"), llama.get("draft_n_accepted"))
    if drafted is None or accepted is None:
        return None
    return Drafting(drafted, accepted, _count(vllm.get("num_spec_steps")), _tail_sums(vllm.get("acceptance_histogram")))


def _tail_sums(histogram: object) -> tuple[int, ...] | None:
    """A step that kept `k` draft tokens kept every position before `k`."""
    if not isinstance(histogram, list) or any(_count(steps) is None for steps in histogram):
        return None
    return tuple(accumulate(int(steps) for steps in reversed(histogram[1:])))[::-1] or None


def _llama_prompt_tokens(timings: Mapping[str, Any]) -> int | None:
    read = _count(timings.get("prompt_n"))
    return None if read is None else read + (_count(timings.get("cache_n")) or 0)


def _part(whole: Mapping[str, Any], key: str) -> Mapping[str, Any]:
    part = whole.get(key)
    return part if isinstance(part, Mapping) else {}


def _number(*candidates: object) -> float | None:
    for value in candidates:
        if isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < _MAX_NUMBER:
            return value
    return None


def _count(*candidates: object) -> int | None:
    number = _number(*candidates)
    return None if number is None else int(number)


def _seconds(*milliseconds: object) -> float | None:
    number = _number(*milliseconds)
    return None if number is None else number / 1000
