"""The job store: what each job's calls and renders took."""

from draftdeck.jobs.database import StoreError, StoreUnavailableError
from draftdeck.jobs.events import CallEnded, CallStarted, CountersRead, Drafts, GatewayClosed, Reported, StillRunning
from draftdeck.jobs.figures import job_figures
from draftdeck.jobs.recorder import Recorder
from draftdeck.jobs.store import Store
from draftdeck.jobs.tables import Call, Job, Render, Run, Status

__all__ = [
    "Call",
    "CallEnded",
    "CallStarted",
    "CountersRead",
    "Drafts",
    "GatewayClosed",
    "Job",
    "Recorder",
    "Render",
    "Reported",
    "Run",
    "Status",
    "StillRunning",
    "Store",
    "StoreError",
    "StoreUnavailableError",
    "job_figures",
]
