"""The job store: what each job's calls and renders took."""

from draftdeck.jobs.figures import job_figures
from draftdeck.jobs.tables import Call, EngineRun, Job, Render, Status

__all__ = ["Call", "EngineRun", "Job", "Render", "Status", "job_figures"]
