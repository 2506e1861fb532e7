"""What a drafter achieved in a call or a job."""

from dataclasses import asdict, dataclass
from itertools import zip_longest

from draftdeck.serving.jobs.tables import Job


@dataclass(frozen=True)
class Drafts:
    """The names are those of the columns."""

    drafted_tokens: int | None = None
    accepted_tokens: int | None = None
    draft_steps: int | None = None
    accepted_by_position: list[int] | None = None

    def __add__(self, other: "Drafts") -> "Drafts":
        positions = zip_longest(self.accepted_by_position or (), other.accepted_by_position or (), fillvalue=0)
        return Drafts(
            plus(self.drafted_tokens, other.drafted_tokens),
            plus(self.accepted_tokens, other.accepted_tokens),
            plus(self.draft_steps, other.draft_steps),
            [mine + theirs for mine, theirs in positions] or None,
        )


def choose_drafting(job: Job) -> None:
    """Gives the job the drafts that the counters or the replies told. One is taken whole, so that ratios stay true."""
    replies, counters = Drafts(**job.drafting_by_replies or {}), Drafts(**job.drafting_by_counters or {})
    # The counters know all that the replies do and more.
    counters_are_whole = not job.overlapped and (counters.drafted_tokens or -1) >= (replies.drafted_tokens or 0)
    for name, value in asdict(counters if counters_are_whole else replies).items():
        setattr(job, name, value)


def plus[Number: (int, float)](total: Number | None, amount: Number | None) -> Number | None:
    """The sum of what is known."""
    return total if amount is None else amount if total is None else total + amount
