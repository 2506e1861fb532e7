"""The whole way of a deck in Dify: the packaged tools, the packaged provider, a real gateway and a `ReplayEngine`.

The `chain` fixture of tests/dify is a running `DifyChain`:

    result = chain.write_deck(planned_model(), [MEMO], audience="The board")
"""

from contextlib import contextmanager
from dataclasses import dataclass, field

from draftdeck.pipeline import Message, Request
from tests.support.dify_daemon import SERVED_MODEL, through
from tests.support.replay import ReplayEngine, Say
from tests.support.serving import serving


@contextmanager
def dify_chain(tools, provider, upload, home, context_tokens=131_072):
    with ReplayEngine(context=context_tokens) as engine, serving("--url", engine.url, home=home) as gateway:
        gateway.credentials = {"url": gateway.url, "api_key": gateway.key}
        yield DifyChain(tools, provider, upload, engine, gateway)


@dataclass
class DifyChain:
    tools: object
    provider: object
    upload: object
    engine: ReplayEngine
    gateway: object
    faults: list = field(default_factory=list)

    def write_deck(self, model, sources=(), **parameters):
        """Runs Write deck on these `Upload`s while the engine answers as `model` does, and returns its `ToolResult`."""
        return self.run("write_deck", model, sources, **parameters)

    def run(self, tool, model, sources=(), /, **parameters):
        self.answer_as(model)
        documents = [self.upload(source.name, source.data) for source in sources]
        parameters = {"model": SERVED_MODEL, "documents": documents} | parameters
        try:
            return self.tools.tool(tool, self.gateway.credentials, **parameters)
        finally:
            # The writer would hide the model's own fault, such as a request that a recording lacks, in a fall-back.
            if self.faults:
                raise self.faults[0]

    def answer_as(self, model):
        """Has the engine answer with `model.ask`, which gets each `Request` as it was at the engine."""
        purposes, ask_provider = {}, through(self.provider, self.gateway.credentials)

        def ask_model(call):
            # The gateway keeps a call's purpose to itself.
            purposes[_messages(call["prompt_messages"])] = call["completion_params"].get("purpose", "")
            return ask_provider(call)

        def answer(seen):
            messages = _messages(seen.body["messages"])
            request = Request(
                messages,
                seen.schema,
                seen.body["max_tokens"],
                seen.body["temperature"],
                purpose=purposes.get(messages, ""),
                thinking=seen.body["chat_template_kwargs"]["enable_thinking"],
            )
            try:
                reply = model.ask(request)
            except Exception as error:
                self.faults.append(error)
                return Say("")
            return Say(reply.text, "length" if reply.cut_off else "stop")

        self.faults.clear()
        self.engine.requests.clear()
        self.engine.answer, self.tools.ask_model = answer, ask_model


def _messages(entries):
    return tuple(Message(entry["role"], entry["content"]) for entry in entries)
