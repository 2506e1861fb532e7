"""What the recorded jobs say: summaries, advice, listings and CSV. It only reads."""

from draftdeck.insights.advice import Advice
from draftdeck.insights.listing import JobFilter, find_jobs, jobs_csv
from draftdeck.insights.overview import Overview, overview
from draftdeck.insights.summaries import by_setting
from draftdeck.insights.timeline import job_detail
from draftdeck.insights.totals import MAX_JOBS, Scope, Setting

__all__ = [
    "MAX_JOBS",
    "Advice",
    "JobFilter",
    "Overview",
    "Scope",
    "Setting",
    "by_setting",
    "find_jobs",
    "job_detail",
    "jobs_csv",
    "overview",
]
