"""The gateway's own Prometheus metrics. No label holds a job's name, so their number stays fixed."""

from collections.abc import Callable

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest

from draftdeck.serving.jobs import CallEnded

_TOKEN_KINDS = ("prompt", "cached", "completion", "reasoning", "drafted", "accepted")
_SECONDS = (0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 20, 40, 80, 160, 320)


class Metrics:
    def __init__(self) -> None:
        registry = self._registry = CollectorRegistry()
        self.refused = Counter("draftdeck_refused_calls", "Calls that the gateway turned away.", registry=registry)
        self.requeued = Counter(
            "draftdeck_requeued_calls", "Calls that the engine lost, to be sent again.", registry=registry
        )
        self.renders = Counter("draftdeck_renders", "Render reports.", ["status"], registry=registry)
        self._calls = Counter("draftdeck_calls", "Calls that have ended.", ["status"], registry=registry)
        self._tokens = Counter("draftdeck_tokens", "Tokens, as replies tell them.", ["kind"], registry=registry)
        self._seconds = Histogram("draftdeck_call_seconds", "Whole calls.", buckets=_SECONDS, registry=registry)
        self._queue = Histogram(
            "draftdeck_queue_seconds", "The wait in the gateway.", buckets=_SECONDS, registry=registry
        )
        self._first_token = Histogram(
            "draftdeck_first_token_seconds", "The wait for a stream's first token.", buckets=_SECONDS, registry=registry
        )

    def gauge(self, name: str, description: str, read: Callable[[], float]) -> None:
        Gauge(f"draftdeck_{name}", description, registry=self._registry).set_function(read)

    def count(self, call: CallEnded, started_at: float) -> None:
        self._calls.labels(call.status.value).inc()
        self._seconds.observe(call.at - started_at)
        self._queue.observe(call.columns["gateway_queue_seconds"])
        if first_token_at := call.columns["first_token_at"]:
            self._first_token.observe(first_token_at - started_at)
        for kind in _TOKEN_KINDS:
            if tokens := call.columns[f"{kind}_tokens"]:
                self._tokens.labels(kind).inc(tokens)

    def page(self) -> bytes:
        return generate_latest(self._registry)
