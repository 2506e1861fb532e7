"""Follows an engine that someone else runs."""

from draftdeck.messages import Notice
from draftdeck.serving.engine.choice import EngineChoice, EngineError, Method, flag_of
from draftdeck.serving.engine.endpoint import Endpoint, StillLoadingError
from draftdeck.serving.engine.methods import llama_method
from draftdeck.serving.engine.status import EngineRun, EngineState
from draftdeck.serving.engine.supervised import Patience, Report, SupervisedEngine, is_out_of_files
from draftdeck.serving.engine.tuned import load_choice

_WITH_URL = {"url", "model", "method", "drafter", "depth", "context", "slots", "parallel"}


class AttachedEngine(SupervisedEngine):
    endpoint: Endpoint

    def __init__(self, choice: EngineChoice, report: Report, patience: Patience) -> None:
        if unusable := sorted(choice.given().keys() - _WITH_URL):
            flags = ", ".join(map(flag_of, unusable))
            raise EngineError(
                Notice("--url attaches to a server that is already running, so {flags} cannot apply.", flags=flags)
            )
        endpoint = Endpoint.parse(choice.url or "")
        super().__init__(choice.model_copy(update={"url": endpoint.url}), report, patience)
        self.endpoint = endpoint

    def _supervise(self) -> None:
        while not self.is_halted:
            try:
                self.run = self._describe()
            except StillLoadingError as error:
                self._enter(EngineState.LOADING, str(error))
            except EngineError as error:
                self._enter(EngineState.UNREACHABLE, str(error))
            else:
                self._enter(EngineState.READY)
                self._watch(is_unnamed=self.run.engine == "llama.cpp" and self.run.method != "none")
                continue
            self._halted.wait(self._patience.health_seconds)

    def _watch(self, is_unnamed: bool) -> None:
        """Returns at the first missed check; describing the server again is its second chance."""
        while not self._halted.wait(self._patience.health_seconds):
            if self.endpoint.request(f"{self.endpoint.url}/models").status != 200 and not is_out_of_files():
                return
            if is_unnamed and (types := self.endpoint.drafting_types()) is not None:
                is_unnamed = False
                self._take_method(llama_method(types))

    def _take_method(self, method: Method | None) -> None:
        """The engine's own word goes before the user's."""
        if self.run and method not in (None, self.run.method):
            self.run = self.run.model_copy(update={"method": method, "drafter": None})
            self._enter(EngineState.READY)

    def _describe(self) -> EngineRun:
        choice, told = self.choice, self.endpoint.describe(self.choice.model)
        parallel = choice.parallel or (load_choice(choice) or choice).parallel or told.parallel
        details = {
            "context": choice.context or told.context,
            "slots": choice.slots or told.slots,
            "parallel": parallel,
            "choice": choice.model_copy(update={"parallel": parallel}),
        }
        if told.method is None:
            # No server names its method before it has had a call, so the user's word is recorded.
            return told.model_copy(
                update=details
                | {"method": choice.method, "drafter": choice.drafter, "depth": told.depth or choice.depth}
            )
        return told.model_copy(update=details)
