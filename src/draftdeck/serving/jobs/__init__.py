"""The job store: what each job's calls and renders took."""

from draftdeck.serving.jobs.database import StoreUnavailableError
from draftdeck.serving.jobs.drafts import Drafts
from draftdeck.serving.jobs.events import (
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
from draftdeck.serving.jobs.figures import job_figures
from draftdeck.serving.jobs.kept import KeptCall, KeptCalls
from draftdeck.serving.jobs.recorder import Recorder
from draftdeck.serving.jobs.search import searchable
from draftdeck.serving.jobs.store import Store
from draftdeck.serving.jobs.tables import Call, Job, Render, ReportKind, Status, StoredRun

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
    "Recorder",
    "Render",
    "ReportKind",
    "Reported",
    "Status",
    "StillRunning",
    "Store",
    "StoreUnavailableError",
    "StoredRun",
    "job_figures",
    "searchable",
]
