"""Foretells seconds per deck at each depth from one deep run, since a restart can cost minutes."""

from collections.abc import Sequence

from draftdeck.measuring.results.samples import Counts, Sample, call_seconds, mean_seconds, paired, total_counts
from draftdeck.serving.jobs.rates import tokens_per_step


def predict_seconds(plain: Sequence[Sample], deep: Sequence[Sample], deep_depth: int) -> dict[int, float]:
    """Returns seconds per deck for depths 1 to `deep_depth`, or nothing if the engine's counts do not suffice.

    Cutting a draft short leaves its first positions as likely to be accepted as before, so acceptance by position
    gives the steps that each depth needs. A step is taken to cost a plain step plus a price for each position
    checked, and the deep run's decoding time sets that price. Reading prompts is taken to cost what it did there.
    """
    plain, deep = paired(plain, deep)
    counts = total_counts(deep)
    plain_rate, deep_rate = total_counts(plain).stream_tokens_per_second, counts.stream_tokens_per_second
    busy_seconds = call_seconds(counts)
    if not (plain_rate and deep_rate and counts.decode_seconds and busy_seconds):
        return {}
    if not (counts.draft_steps and counts.completion_tokens and counts.accepted_by_position):
        return {}

    # An n-gram drafter has nothing to offer at most steps, and those cost the same at every depth.
    covered = counts.draft_steps + sum(counts.accepted_by_position)
    drafted_share = min(1.0, covered / counts.completion_tokens)
    deep_step_cost = (plain_rate / deep_rate - 1 + drafted_share) / drafted_share * step_yield(counts, deep_depth)
    position_cost = max(0.0, deep_step_cost - 1) / deep_depth

    def token_cost(depth: int) -> float:
        return 1 - drafted_share + drafted_share * (1 + position_cost * depth) / step_yield(counts, depth)

    decoding = counts.decode_seconds / busy_seconds
    return {
        depth: mean_seconds(deep) * (1 - decoding + decoding * token_cost(depth) / token_cost(deep_depth))
        for depth in range(1, deep_depth + 1)
    }


def step_yield(counts: Counts, depth: int) -> float:
    """The tokens that a step would have yielded had its draft ended at `depth`."""
    return tokens_per_step(sum((counts.accepted_by_position or ())[:depth]), counts.draft_steps) or 1
