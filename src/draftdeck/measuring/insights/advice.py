"""What the measurements say should change. The view puts each piece into words."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from draftdeck.measuring.insights.acceptance import Positions
from draftdeck.measuring.insights.baselines import MIN_TOKENS, is_like_load
from draftdeck.measuring.insights.break_even import BreakEven
from draftdeck.measuring.insights.comparison import Comparison
from draftdeck.measuring.insights.setups import Setup
from draftdeck.measuring.insights.summaries import SetupSummary
from draftdeck.measuring.insights.verdict import SetupVerdict
from draftdeck.measuring.results.judge import SpeedRuling

_MIN_STEPS = 100
_RARELY_ACCEPTED = 0.10
_FALL_IN_ACCEPTANCE = 0.10
_LARGE_SHARES: dict["AdviceKind", float] = {"thinking": 0.25, "queue": 0.25, "prompt": 0.40}
_AGAINST_A_RIVAL: dict[SpeedRuling, "AdviceKind"] = {"faster": "ahead", "slower": "behind", "tie": "level"}
_ON_STEPS: dict[SpeedRuling, "AdviceKind"] = {"faster": "steps_pay", "slower": "steps_lose", "tie": "steps_tie"}

type AdviceKind = Literal[
    "slower", "faster", "tie", "ahead", "behind", "level", "no_baseline", "not_drafting", "tuned", "too_few",
    "too_deep", "acceptance_fell", "thinking", "queue", "prompt",
    "steps_pay", "steps_lose", "steps_tie", "steps_mixed", "full_precision", "other_profile",
]  # fmt: skip


@dataclass(frozen=True)
class Advice:
    """`slower`, `faster` and `tie` judge drafting against none; `ahead`, `behind` and `level` any two setups."""

    kind: AdviceKind
    figures: Mapping[str, float] = field(default_factory=dict)
    comparison: Comparison | None = None
    change_to: Setup | None = None
    profile: str | None = None

    @property
    def tone(self) -> Literal["bad", "warn", "good", "note"]:
        if self.kind in ("tie", "level", "no_baseline", "not_drafting", "tuned", "too_few", "steps_tie"):
            return "note"
        if self.kind in ("full_precision", "other_profile"):
            return "note"
        return "bad" if self.kind == "slower" else "good" if self.kind in ("faster", "ahead", "steps_pay") else "warn"


def on_speed(current: SetupSummary, verdict: SetupVerdict, steps: BreakEven | None = None) -> list[Advice]:
    """Whether drafting pays and which setup is the faster, or what it would take to know."""
    is_current = verdict.setup == current.setup
    on_drafting = verdict.on_drafting if is_current else None
    best = verdict.defeats[0] if verdict.defeats else None
    # Where drafting has been judged, every other trial of a tuning would only be noise.
    rest = (each for each in verdict.comparisons if not (on_drafting and each.is_from_trials))
    on_rival = best or next((each for each in rest if each is not on_drafting), None)

    found = []
    if on_drafting:
        found.append(_compared(on_drafting.outcome, on_drafting, best))
    if on_rival and on_rival is not on_drafting:
        found.append(_compared(_AGAINST_A_RIVAL[on_rival.outcome], on_rival, best))
    has_met_plain = any(each.rival.method == "none" for each in verdict.comparisons)
    if not (is_current and found and (has_met_plain or current.setup.method == "none")):
        found += _what_is_missing(current, verdict, has_verdict=is_current and bool(found))
    if steps and steps.setup == current.setup and (by_steps := list(_on_steps(steps, is_judged=has_met_plain))):
        return [*(each for each in found if each.kind != "no_baseline"), *by_steps]
    return found


def _on_steps(steps: BreakEven, is_judged: bool) -> Iterator[Advice]:
    """Steps tell only of decoding, so a verdict on whole decks goes before theirs."""
    overall = steps.overall
    if overall.ruling and overall.break_even and not is_judged:
        yield Advice(_ON_STEPS[overall.ruling], {"achieved": overall.tokens_per_step, "needed": overall.break_even})
    if steps.is_mixed:
        yield Advice("steps_mixed")


def on_savings(
    current: SetupSummary, verdict: SetupVerdict, previous: SetupSummary | None, positions: Positions | None
) -> list[Advice]:
    """What else would save time."""
    if (current.totals.completion_tokens or 0) < MIN_TOKENS:
        return []
    shares = current.totals.time_shares
    shares["queue"] = sum(shares.get(part, 0) for part in ("gateway_queue", "queue", "waiting"))
    return [
        *(_too_deep(positions, verdict) if positions else ()),
        *(_acceptance_fell(current, previous, verdict) if previous else ()),
        *(
            Advice(part, {"share": shares[part]})
            for part, large in _LARGE_SHARES.items()
            if shares.get(part, 0) >= large
        ),
    ]


def _compared(kind: AdviceKind, comparison: Comparison, best: Comparison | None) -> Advice:
    return Advice(kind, {"ratio": comparison.ratio}, comparison, comparison.rival if comparison is best else None)


def _what_is_missing(current: SetupSummary, verdict: SetupVerdict, has_verdict: bool) -> Iterator[Advice]:
    setup = current.setup
    if verdict.recommended and not has_verdict:
        yield Advice("tuned", change_to=None if verdict.recommended == setup else verdict.recommended)
    elif (current.totals.completion_tokens or 0) < MIN_TOKENS and not has_verdict:
        yield Advice("too_few")
    elif setup.method == "none":
        yield Advice("not_drafting")
    elif not verdict.recommended and (setup.method or current.totals.acceptance is not None):
        yield Advice("no_baseline")


def _too_deep(positions: Positions, verdict: SetupVerdict) -> Iterator[Advice]:
    useful = sum(share >= _RARELY_ACCEPTED for share in positions.shares)
    # A position costs time only when it is drafted, and a confidence threshold ends drafts early.
    is_drafted = positions.drafted_tokens / positions.steps >= useful + 0.5
    tried = {(each.rival.method, each.rival.depth) for each in verdict.comparisons}
    if positions.steps >= _MIN_STEPS and useful and is_drafted and (verdict.setup.method, useful) not in tried:
        gain = sum(positions.accepted[useful:]) / (positions.steps + sum(positions.accepted))
        yield Advice("too_deep", {"depth": useful, "share": gain})


def _acceptance_fell(current: SetupSummary, previous: SetupSummary, verdict: SetupVerdict) -> Iterator[Advice]:
    """A deeper draft lowers the rate even as it gains speed, so each step must also yield less."""
    now, before = current.totals, previous.totals
    if now.acceptance is None or before.acceptance is None or (before.completion_tokens or 0) < MIN_TOKENS:
        return
    if now.tokens_per_step and before.tokens_per_step:
        yields_less = now.tokens_per_step < before.tokens_per_step
    else:
        yields_less = (current.setup.depth or 0) <= (previous.setup.depth or 0)
    if comparison := verdict.against(previous.setup):
        is_faster = comparison.outcome == "faster"
    else:
        speeds = (now.stream_tokens_per_second or 0, before.stream_tokens_per_second or 0)
        is_faster = is_like_load(now.streams, before.streams) and speeds[0] > speeds[1] > 0
    if before.acceptance - now.acceptance >= _FALL_IN_ACCEPTANCE and yields_less and not is_faster:
        yield Advice("acceptance_fell", {"before": before.acceptance, "now": now.acceptance})
