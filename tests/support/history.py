"""Writes made-up jobs into a job store, by the same events as the gateway."""

import os
import socket
from datetime import UTC, datetime

from draftdeck.measuring.results.formats import ProfilesResult
from draftdeck.measuring.results.samples import Quality
from draftdeck.measuring.results.saved import save
from draftdeck.measuring.tuning import BenchResult, TuneResult
from draftdeck.serving.jobs import CallEnded, CallStarted, Reported, Status, StoredRun

NOON = datetime(2026, 4, 1, 12, tzinfo=UTC).timestamp()
MODEL = "Nemotron BF16"


class History:
    """Each run and job begins when the one before it has ended."""

    def __init__(self, store, start=NOON):
        self.store, self.now, self.run_id, self.count = store, start, None, 0

    def run(self, method="dspark", depth=3, model=MODEL, **columns):
        self.now += 60
        self.run_id = f"run-{self.now}"
        setting = {"engine": "vllm", "model": model, "method": method, "depth": None if method == "none" else depth}
        gateway = {"draftdeck_version": "0", "gateway_host": socket.gethostname(), "gateway_pid": os.getpid()}
        self.store.write([StoredRun(id=self.run_id, started_at=self.now, **setting | columns, **gateway)])
        return self

    def job(self, name=None, *, speed=25, tokens=500, streams=1, steps=0, accepted=(), report=None, **columns):
        """A deck of `streams` calls at once. `accepted` counts by position; `report=False` leaves it running."""
        self.count += 1
        name, started = name or f"job-{self.count}", self.now + 1
        columns = {"completion_tokens": tokens, "decoded_tokens": tokens, "decode_seconds": tokens / speed} | columns
        if steps:
            columns |= {"draft_steps": steps, "drafted_tokens": steps * len(accepted)}
            columns |= {"accepted_tokens": sum(accepted), "accepted_by_position": list(accepted)}
        self.now = started + tokens / speed + sum(columns.get(f"{part}_seconds") or 0 for part in ("queue", "prompt"))
        calls = [f"{started}-{self.count}-{number}" for number in range(streams)]
        events = [CallStarted(name, started, call, self.run_id) for call in calls]
        events += [CallEnded(name, self.now, call, Status.DONE, columns) for call in calls]
        if report is not False:
            events.append(Reported(name, self.now, **{"slides": 8, "seconds": 0.5} | (report or {})))
        self.store.write(events)
        return self

    def decks(self, *seconds, tokens=500, **details):
        """A deck for each of these times, all of one size."""
        for each in seconds:
            self.job(speed=tokens / each, tokens=tokens, **details)
        return self

    def stages(self, name, *stages, report=None):
        """A deck whose stages follow one another. Each is a purpose, and the columns of its calls with `seconds`."""
        events = []
        self.now += 1
        for purpose, calls in stages:
            started = self.now
            for columns in sorted(calls, key=lambda columns: columns["seconds"]):
                self.count += 1
                call, self.now = f"{name}-{started}-{self.count}", started + columns["seconds"]
                told = {key: value for key, value in columns.items() if key != "seconds"}
                events.append(CallStarted(name, started, call, self.run_id, purpose=purpose))
                events.append(CallEnded(name, self.now, call, Status.DONE, told))
        events.sort(key=lambda event: (event.at, isinstance(event, CallStarted)))
        self.now += 0.5
        self.store.write([*events, Reported(name, self.now, **{"slides": 8, "seconds": 0.5} | (report or {}))])
        return self


def provenance(model=MODEL):
    unknown = dict.fromkeys(("hardware", "profile", "engine_command"))
    return unknown | {"measured_at": datetime.now(UTC), "command": "", "system": "", "versions": {}, "model": model}


def measured(method, depth, seconds, speed=10, streams=4, words=None, **setting):
    """What `bench` or `tune` keeps of one setting."""
    counts = {"engine_seconds": seconds, "prompt_seconds": 0, "decode_seconds": seconds * streams}
    sample = {"document": "memo", "job": "", "seconds": seconds, "counts": counts | {"stream_tokens_per_second": speed}}
    if words:
        sample["quality"] = dict.fromkeys(Quality.model_fields, 8) | {"words": words}
    return {"setting": {"method": method, "depth": depth} | setting, "samples": [sample]}


def save_bench(model=MODEL, **arms):
    arms = {name: arm | {"description": ""} for name, arm in arms.items()}
    save(BenchResult(provenance=provenance(model), arms=arms, documents={}, slides=8, rounds=1))


def save_profiles(seconds):
    """`seconds` is by profile, and each profile's model has its name."""
    runs = [measured("dspark", 3, each) | {"profile": name, "model": name} for name, each in seconds.items()]
    save(ProfilesResult(provenance=provenance(), runs=runs, languages={"memo": "en"}, slides=8, rounds=1))


def save_tuning(winner, *others, tied=(), model=MODEL, **details):
    """Each trial is `measured`. Those in `tied` are among the `others`."""
    result = {"winner": winner["setting"], "tied": [trial["setting"] for trial in tied], "status": "complete"}
    result |= {"trials": [winner, *others], **details}
    save(TuneResult(provenance=provenance(model), fingerprint="", start={}, **result))
