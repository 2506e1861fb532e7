"""The job store: what each job's calls and renders took."""

from draftdeck.jobs.database import StoreDamagedError, StoreError, StoreUnavailableError
from draftdeck.jobs.drafts import Drafts
from draftdeck.jobs.events import (
    CallEnded,
    CallRequeued,
    CallSent,
    CallStarted,
    ClockSet,
    CountersRead,
    GatewayClosed,
    Reported,
    StillRunning,
)
from draftdeck.jobs.figures import job_figures
from draftdeck.jobs.kept import KeptCall, KeptCalls
from draftdeck.jobs.recorder import Recorder
from draftdeck.jobs.search import searchable
from draftdeck.jobs.store import Store
from draftdeck.jobs.tables import Call, Job, Kind, Render, Run, Status

__all__ = [
    "Call",
    "CallEnded",
    "CallRequeued",
    "CallSent",
    "CallStarted",
    "ClockSet",
    "CountersRead",
    "Drafts",
    "GatewayClosed",
    "Job",
    "KeptCall",
    "KeptCalls",
    "Kind",
    "Recorder",
    "Render",
    "Reported",
    "Run",
    "Status",
    "StillRunning",
    "Store",
    "StoreDamagedError",
    "StoreError",
    "StoreUnavailableError",
    "job_figures",
    "searchable",
]
