"""What the recorded jobs say: summaries, verdicts, advice, pages of jobs and CSV. It only reads."""

from draftdeck.measuring.insights.advice import Advice
from draftdeck.measuring.insights.comparison import Comparison
from draftdeck.measuring.insights.job_csv import jobs_csv
from draftdeck.measuring.insights.job_pages import JobFilter, find_jobs
from draftdeck.measuring.insights.overview import overview
from draftdeck.measuring.insights.scope import MAX_JOBS, Scope
from draftdeck.measuring.insights.setups import Setup
from draftdeck.measuring.insights.standings import standings
from draftdeck.measuring.insights.timeline import job_detail

__all__ = [
    "MAX_JOBS",
    "Advice",
    "Comparison",
    "JobFilter",
    "Scope",
    "Setup",
    "find_jobs",
    "job_detail",
    "jobs_csv",
    "overview",
    "standings",
]
