"""Users' own jobs, from the calls that the gateway kept."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from draftdeck.errors import DraftDeckError
from draftdeck.serving.jobs import KeptCall, KeptCalls


@dataclass(frozen=True)
class Recording:
    """The calls of one job, or of jobs that ran at the same time, in the order in which they began."""

    calls: tuple[KeptCall, ...] = field(repr=False)

    @property
    def jobs(self) -> list[str]:
        return list(dict.fromkeys(call.job for call in self.calls))

    @property
    def name(self) -> str:
        first, *others = self.jobs
        # A client chooses the key, and must not be able to steer the terminal with it.
        shown = "".join(char if char.isprintable() else " " for char in first)
        return f"{shown} (+{len(others)})" if others else shown

    @property
    def most_at_once(self) -> int:
        return max(
            sum(other.started_at <= call.started_at < other.ended_at for other in self.calls) for call in self.calls
        )


def load_recordings(jobs: Sequence[str], last: int) -> list[Recording]:
    """Returns the named jobs and the `last` ones that were kept, oldest first."""
    kept = KeptCalls()
    chosen = {job: kept.of(job) for job in (*jobs, *(kept.jobs()[:last] if last else ()))}
    if missing := next((job for job in jobs if not _has_an_answer(chosen[job])), None):
        raise DraftDeckError(f"No calls of the job {missing} are kept. `draftdeck jobs --kept` lists those that are.")
    calls = [call for own in chosen.values() if _has_an_answer(own) for call in own]
    if not calls:
        raise DraftDeckError("No calls are kept. `draftdeck serve --keep-calls DAYS` keeps them.")
    calls.sort(key=lambda call: call.started_at)
    leaders = _leaders(calls)
    return [
        Recording(tuple(call for call in calls if leaders[call.job] == leader))
        for leader in dict.fromkeys(leaders.values())
    ]


def _has_an_answer(calls: Sequence[KeptCall]) -> bool:
    return any(not call.shares_prompt for call in calls)


def _leaders(calls: Sequence[KeptCall]) -> dict[str, str]:
    """Gives jobs whose calls overlapped, directly or through others, the same one of their keys."""
    leaders = {call.job: call.job for call in calls}
    longest = calls[0]
    for call in calls:
        joining, joined = leaders[call.job], leaders[longest.job]
        if call.started_at < longest.ended_at and joining != joined:
            leaders = {job: joined if leader == joining else leader for job, leader in leaders.items()}
        longest = max(longest, call, key=lambda one: one.ended_at)
    return leaders
