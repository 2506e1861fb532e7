"""Everything that the overview shows, gathered in one step."""

from dataclasses import dataclass, replace
from itertools import pairwise

from draftdeck.engine import EngineRun
from draftdeck.insights.advice import Advice, advise
from draftdeck.insights.baselines import PlainSpeed, deck_speedup, plain_speed
from draftdeck.insights.listing import JobFilter, JobPage, find_jobs
from draftdeck.insights.summaries import Positions, Summary, by_position, by_setting, over_time, waiting_ratio
from draftdeck.insights.totals import Scope, Setting, Totals
from draftdeck.jobs import Status, Store


@dataclass(frozen=True)
class Overview:
    """`current` sums the jobs of the running setting, or with no engine running those of the latest."""

    current: Summary
    trend: list[Summary]
    live: JobPage
    latest: JobPage
    advice: list[Advice]
    plain: PlainSpeed | None
    ceiling_tokens_per_second: float | None
    positions: Positions | None

    @property
    def changes(self) -> list[tuple[float, Setting]]:
        """Each change of setting, placed midway between the points of the trend that it parts."""
        pairs = pairwise(self.trend)
        return [((old.at + new.at) / 2, new.setting) for old, new in pairs if new.setting != old.setting]


def overview(store: Store, scope: Scope, running: EngineRun | None = None) -> Overview:
    summaries = by_setting(store, scope)
    setting = Setting.of(running) if running or not summaries else summaries[0].setting
    current = next((each for each in summaries if each.setting == setting), Summary(0, setting, Totals()))
    previous = next((each for each in summaries if each is not current), None)
    plain = plain_speed(current, summaries)
    current = replace(current, totals=replace(current.totals, waiting_ratio=waiting_ratio(store, scope, setting)))
    positions = by_position(store, scope, setting)
    return Overview(
        current=current,
        trend=over_time(store, scope),
        live=find_jobs(store, JobFilter(status=Status.RUNNING)),
        latest=find_jobs(store, JobFilter()),
        advice=advise(current, previous=previous, plain=plain, deck_speedup=deck_speedup(current), positions=positions),
        plain=plain,
        ceiling_tokens_per_second=running.ceiling_tokens_per_second if running else None,
        positions=positions,
    )
