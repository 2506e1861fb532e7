"""The tokens a step at which drafting starts to pay: a step's time with drafting, over its time without."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from sqlalchemy import select
from sqlmodel import Session, col

from draftdeck.measuring.insights.scope import Scope
from draftdeck.measuring.insights.setups import SETUP_COLUMNS, Setup
from draftdeck.measuring.insights.steps import LEAST_TOKENS, Decoding, PlainSteps, decodings
from draftdeck.measuring.results.judge import USUAL_SPREAD, SpeedRuling
from draftdeck.serving.jobs import StoredRun

_LATEST_RUNS = 500


@dataclass(frozen=True)
class Steps:
    """The steps of some calls with drafting. `plain_seconds` is what a step takes without, under the same load."""

    tokens_per_step: float
    seconds: float
    plain_seconds: float | None

    @classmethod
    def of(cls, calls: Sequence[Decoding], plain: PlainSteps) -> Self:
        """Goes by the calls whose load was also measured without drafting, if they wrote most of the tokens."""
        matched = [(call, seconds) for call in calls if (seconds := plain.seconds(call.load))]
        matched_tokens = sum(call.tokens for call, _ in matched)
        plain_seconds = None
        if matched_tokens >= max(LEAST_TOKENS, sum(call.tokens for call in calls) / 2):
            calls = [call for call, _ in matched]
            plain_seconds = sum(call.tokens * seconds for call, seconds in matched) / matched_tokens
        steps = sum(call.steps for call in calls)
        tokens, seconds = sum(call.tokens for call in calls), sum(call.seconds for call in calls)
        return cls(tokens / steps, seconds / steps, plain_seconds)

    @property
    def break_even(self) -> float | None:
        return self.seconds / self.plain_seconds if self.plain_seconds else None

    @property
    def ruling(self) -> SpeedRuling | None:
        """How decoding with drafting fares against decoding without."""
        if self.break_even is None:
            return None
        lead = self.tokens_per_step / self.break_even - 1
        return "tie" if abs(lead) <= USUAL_SPREAD else "faster" if lead > 0 else "slower"


@dataclass(frozen=True)
class BreakEvenRow:
    language: str | None
    calls_at_once: tuple[int, int]
    """The fewest and the most."""
    steps: Steps


@dataclass(frozen=True)
class BreakEven:
    setup: Setup
    overall: Steps
    rows: list[BreakEvenRow]

    @property
    def is_mixed(self) -> bool:
        return {"faster", "slower"} <= {row.steps.ruling for row in self.rows}


def break_even(session: Session, scope: Scope, current: Setup) -> BreakEven | None:
    """Of the current setup or, if that does not draft, of the model's latest that did. None if it told no steps."""
    query = select(col(StoredRun.id), *SETUP_COLUMNS).where(col(StoredRun.model) == current.model)
    latest = session.connection().execute(query.order_by(col(StoredRun.started_at).desc()).limit(_LATEST_RUNS))
    runs: dict[Setup, list[str]] = defaultdict(list)
    for name, *columns in latest:
        runs[Setup.of_columns(columns)].append(name)
    setup = current if current.drafts else next((each for each in runs if each.drafts), current)
    counted = set(scope.latest_jobs(session, setup)) if setup.drafts else set()
    calls = [call for call in decodings(session, runs[setup]) if call.job in counted] if counted else []
    if sum(call.tokens for call in calls) < LEAST_TOKENS or all(call.accepted_tokens is None for call in calls):
        return None

    # A step costs the same whoever asked for it, and however many slides its writer would allow at once.
    alike = (each for each in runs if not each.drafts and each.but(parallel=None).differs_only_in_drafting(setup))
    plain = PlainSteps(decodings(session, [name for each in alike for name in runs[each]]))
    groups = defaultdict(list)
    for call in calls:
        groups[call.language, _band(call.load)].append(call)
    rows = [
        BreakEvenRow(language, band, Steps.of(group, plain))
        for (language, band), group in groups.items()
        if sum(call.tokens for call in group) >= LEAST_TOKENS
    ]
    rows.sort(key=lambda row: (row.language is None, row.language, row.calls_at_once))
    return BreakEven(setup, Steps.of(calls, plain), rows)


def _band(load: float) -> tuple[int, int]:
    """1, 2, 3 to 4, 5 to 8, and so on."""
    most = 1 << (round(load) - 1).bit_length()
    return most // 2 + 1, most
