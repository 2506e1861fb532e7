"""The links of the chain, in the order in which a call meets them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from draftdeck.errors import DraftDeckError
from draftdeck.network.http_client import fetch
from draftdeck.serving.engine import Diagnosis, EngineChoice, EngineRun
from draftdeck.serving.engine.endpoint import Endpoint
from draftdeck.serving.service.live.acceptance import drafting_findings
from draftdeck.serving.service.live.deck import deck_finding
from draftdeck.serving.service.live.probes import Prober, structured_output, thinking_switch
from draftdeck.serving.service.live.route import OWN_HOSTS, dify_route
from draftdeck.serving.service.owner import find_session, open_session
from draftdeck.serving.service.session import Session


@dataclass
class LiveCheck:
    """Checks `draftdeck serve`, the server at `choice.url`, or else an engine that it starts for `choice`."""

    choice: EngineChoice
    say: Callable[[str], None]
    calls_model: bool = True
    dify_container: str | None = None
    """The container to test the route from; empty finds Dify's, and None tests no route."""
    run: EngineRun | None = field(default=None, init=False)
    keys: list[str] = field(default_factory=list, init=False, repr=False)

    def findings(self) -> Iterator[Diagnosis]:
        """They end early where a link fails that the later ones hang on."""
        try:
            for finding in self._links():
                yield self._without_keys(finding)
        except DraftDeckError as error:
            yield self._without_keys(Diagnosis("engine", "problem", str(error)))

    def _links(self) -> Iterator[Diagnosis]:
        attached = Endpoint.parse(self.choice.url) if self.choice.url else None
        served = find_session()
        self.keys += [each.key for each in (attached, served) if each and each.key]
        if attached and (refusal := _key_refusal(attached)):
            yield refusal
            return
        if not (attached or served or (self.choice.given() and self.calls_model)):
            raise DraftDeckError("`draftdeck serve` is not running. Start it, or name a running server with --url.")
        with open_session(self.choice, self.say) as session:
            if session.owner:
                self.keys.append(session.key)
            self.run = run = session.status().run
            assert run is not None
            yield Diagnosis("engine", "ok", _described(run))
            if attached or served:
                yield _key_guard((attached or session).url)
            if self.calls_model:
                yield from self._model_links(session, run)
            if self.dify_container is not None:
                yield dify_route(attached, served, self.dify_container)

    def _model_links(self, session: Session, run: EngineRun) -> Iterator[Diagnosis]:
        with Prober(session) as prober:
            try:
                prober.ask("Say hello.", max_tokens=4)
            except DraftDeckError as error:
                yield Diagnosis("reply", "problem", f"A plain call failed. {error}")
                return
            yield Diagnosis("reply", "ok", "A plain call is answered.")
            yield _attempted("schema", lambda: structured_output(prober))
            yield _attempted("thinking", lambda: thinking_switch(prober, run))
        yield from drafting_findings(session, run, self.choice.method)
        self.say("Writing a short deck from a built-in memo.")
        yield _attempted("deck", lambda: deck_finding(session, self.say))

    def _without_keys(self, finding: Diagnosis) -> Diagnosis:
        """A server may echo a key in its refusal."""
        detail = finding.detail
        for key in self.keys:
            detail = detail.replace(key, "[hidden]")
        return Diagnosis(finding.check, finding.level, detail)


def _attempted(link: str, check: Callable[[], Diagnosis]) -> Diagnosis:
    try:
        return check()
    except DraftDeckError as error:
        return Diagnosis(link, "problem", str(error))


def _described(run: EngineRun) -> str:
    engine = "An OpenAI server" if run.engine == "other" else f"{run.engine} {run.version or ''}".strip()
    if run.context is None:
        return f"{engine} serves {run.model}, and does not tell its context. State it with --context."
    return f"{engine} serves {run.model}, with {run.context:,} tokens of context."


def _key_refusal(server: Endpoint) -> Diagnosis | None:
    if fetch(f"{server.url}/models", server.key).status not in (401, 403):
        return None
    if server.key:
        return Diagnosis("key", "problem", f"{server.url} refuses the key in DRAFTDECK_API_KEY. Copy it again.")
    return Diagnosis("key", "problem", f"{server.url} needs a key. Put it in DRAFTDECK_API_KEY.")


def _key_guard(url: str) -> Diagnosis:
    if fetch(f"{url}/models").status in (401, 403):
        return Diagnosis("key", "ok", "The key is accepted, and a call without it is refused.")
    if urlsplit(url).hostname in OWN_HOSTS:
        return Diagnosis("key", "ok", "No key is needed on this machine's loopback.")
    return Diagnosis("key", "warning", f"{url} needs no key, so anyone on its network can use the model.")
