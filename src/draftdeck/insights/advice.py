"""What the measurements say should change. The view puts each finding into words."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from draftdeck.insights.baselines import MIN_TOKENS, PlainSpeed, is_like_load, load_ratio
from draftdeck.insights.summaries import Positions, Summary
from draftdeck.results.saved import Speedup

_NOISE = 0.05
_MIN_STEPS = 100
_RARELY_ACCEPTED = 0.10
_FALL_IN_ACCEPTANCE = 0.10
_LARGE_SHARES: dict["Finding", float] = {"thinking": 0.25, "queue": 0.25, "prompt": 0.40}

type Finding = Literal[
    "slower", "faster", "tie", "no_baseline", "not_drafting", "too_few",
    "too_deep", "acceptance_fell", "thinking", "queue", "prompt",
]  # fmt: skip


@dataclass(frozen=True)
class Advice:
    finding: Finding
    figures: Mapping[str, float] = field(default_factory=dict)

    @property
    def tone(self) -> Literal["bad", "warn", "good", "note"]:
        if self.finding in ("tie", "no_baseline", "not_drafting", "too_few"):
            return "note"
        return "bad" if self.finding == "slower" else "good" if self.finding == "faster" else "warn"


def advise(
    current: Summary,
    *,
    previous: Summary | None = None,
    plain: PlainSpeed | None = None,
    deck_speedup: Speedup | None = None,
    positions: Positions | None = None,
) -> list[Advice]:
    """First whether drafting pays, then what else would save time."""
    if (current.totals.completion_tokens or 0) < MIN_TOKENS:
        return list(_payoff(current, plain, deck_speedup)) if deck_speedup else [Advice("too_few")]
    shares = current.totals.time_shares
    shares["queue"] = shares.get("queue", 0) + shares.get("waiting", 0)
    return [
        *_payoff(current, plain, deck_speedup),
        *(_too_deep(positions) if positions else ()),
        *(_acceptance_fell(current, previous) if previous else ()),
        *(
            Advice(part, {"share": shares[part]})
            for part, large in _LARGE_SHARES.items()
            if shares.get(part, 0) >= large
        ),
    ]


def _payoff(current: Summary, plain: PlainSpeed | None, deck_speedup: Speedup | None) -> Iterator[Advice]:
    """Judges by time alone, since a costly drafter loses even when most of its tokens are accepted."""
    speed = current.totals.stream_tokens_per_second
    if current.setting.method == "none":
        yield Advice("not_drafting")
    elif current.setting.method is None and current.totals.acceptance is None:
        return
    elif deck_speedup:
        # Whole decks come first: a drafter also slows the reading of prompts.
        yield _verdict(deck_speedup.ratio, noise=max(_NOISE, deck_speedup.margin))
    elif plain and speed and is_like_load(current.totals.streams, plain.streams):
        load = load_ratio(current.totals.streams, plain.streams)
        yield _verdict(speed / plain.stream_tokens_per_second, load, speed=speed, plain=plain.stream_tokens_per_second)
    else:
        yield Advice("no_baseline")


def _verdict(ratio: float, load: float = 1, *, noise: float = _NOISE, **speeds: float) -> Advice:
    # More streams slow each one by anything from nothing to their full number, and a verdict must hold either way.
    least, most = sorted((ratio, ratio * load))
    finding: Finding = "faster" if least > 1 + noise else "slower" if most < 1 - noise else "tie"
    return Advice(finding, {"ratio": ratio, **speeds})


def _too_deep(positions: Positions) -> Iterator[Advice]:
    useful = sum(share >= _RARELY_ACCEPTED for share in positions.shares)
    # A position costs time only when it is drafted, and a confidence threshold ends drafts early.
    is_drafted = positions.drafted_tokens / positions.steps >= useful + 0.5
    if positions.steps >= _MIN_STEPS and useful and is_drafted:
        gain = sum(positions.accepted[useful:]) / (positions.steps + sum(positions.accepted))
        yield Advice("too_deep", {"depth": useful, "share": gain})


def _acceptance_fell(current: Summary, previous: Summary) -> Iterator[Advice]:
    """A deeper draft lowers the rate even as it gains speed, so each step must also yield less."""
    now, before = current.totals, previous.totals
    if now.acceptance is None or before.acceptance is None or (before.completion_tokens or 0) < MIN_TOKENS:
        return
    if now.tokens_per_step and before.tokens_per_step:
        yields_less = now.tokens_per_step < before.tokens_per_step
    else:
        yields_less = (current.setting.depth or 0) <= (previous.setting.depth or 0)
    speeds = (now.stream_tokens_per_second or 0, before.stream_tokens_per_second or 0)
    is_faster = is_like_load(now.streams, before.streams) and speeds[0] > speeds[1] > 0
    if before.acceptance - now.acceptance >= _FALL_IN_ACCEPTANCE and yields_less and not is_faster:
        yield Advice("acceptance_fell", {"before": before.acceptance, "now": now.acceptance})
