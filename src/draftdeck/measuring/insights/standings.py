"""Everything that Compare shows, gathered in one step."""

from dataclasses import dataclass

from draftdeck.measuring.insights.advice import Advice, on_speed
from draftdeck.measuring.insights.break_even import break_even
from draftdeck.measuring.insights.job_pages import JobFilter, find_jobs
from draftdeck.measuring.insights.precision import on_precision
from draftdeck.measuring.insights.sample_decks import DeckResult, deck_results
from draftdeck.measuring.insights.scope import MAX_JOBS, Scope
from draftdeck.measuring.insights.setups import Setup
from draftdeck.measuring.insights.summaries import SetupSummary, by_setup, current_summary
from draftdeck.measuring.insights.verdict import SetupVerdict, reach_verdict
from draftdeck.measuring.results.formats import ProfilesResult
from draftdeck.measuring.results.saved import saved_results
from draftdeck.serving.engine import EngineRun
from draftdeck.serving.jobs import Store

_RESULTS_SHOWN = 3


@dataclass(frozen=True)
class Standings:
    """`summaries` holds the user's own jobs, and `results` those of `bench` and `tune`."""

    summaries: list[SetupSummary]
    in_use: Setup | None
    verdict: SetupVerdict
    advice: list[Advice]
    results: list[DeckResult]
    is_capped: bool
    """The period has more than `MAX_JOBS` jobs."""
    profiles: ProfilesResult | None = None
    """The latest comparison of profiles."""


def standings(store: Store, since: float = 0, running: EngineRun | None = None) -> Standings:
    summaries = by_setup(store, Scope(since, benchmarks=False))
    current = current_summary(summaries, running)
    verdict = reach_verdict(store, since, current, summaries)
    with store.session() as session:
        steps = break_even(session, Scope(since, benchmarks=False), current.setup)
    results = deck_results(None, _RESULTS_SHOWN)
    compared = (each for each in saved_results() if isinstance(each, ProfilesResult))
    return Standings(
        summaries=summaries,
        in_use=current.setup if running else None,
        verdict=verdict,
        advice=[*on_speed(current, verdict, steps), *on_precision(running)],
        results=[each for each in results if each.provenance.measured_at.timestamp() >= since],
        is_capped=find_jobs(store, JobFilter(since=since)).total > MAX_JOBS,
        profiles=next((each for each in compared if each.provenance.measured_at.timestamp() >= since), None),
    )
