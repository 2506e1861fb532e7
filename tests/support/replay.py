"""A fake engine that speaks real HTTP: it replays captures, or says what a test tells it to.

    with ReplayEngine(lambda request: "Hello") as engine:      # text, with drafting counts like vLLM's
        ...  # engine.url, engine.requests
    ReplayEngine(lambda request: capture("vllm-0.32/err_model.json"))

`answer` runs on the request's own thread, so it may block.
"""

import json
import select
import socket
import threading
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.grammars import schema_in
from tests.support.places import DATA

CAPTURES = DATA / "captures"
MODEL = "smol"
DEPTH = 3


@dataclass
class Say:
    """A reply made up here, streamed or not as asked. A token is 4 characters, or as `tokens` says.

    Every reply takes `steps` drafting steps, each of which drafts 3 tokens and has 2 accepted.
    A stream waits for `hold` after its first token, and a whole reply before it is sent.
    """

    text: str = "Hello there."
    finish_reason: str = "stop"
    reasoning: str | None = None
    tool_calls: list | None = None
    tokens: int | None = None
    steps: int = 2
    pause: float = 0
    hold: threading.Event | None = None
    die: bool = False


@dataclass
class Raw:
    """Bytes to send as they are; a stream goes out in pieces of `piece` bytes."""

    body: bytes
    status: int = 200
    content_type: str = "application/json"
    piece: int = 4096
    headers: dict = field(default_factory=dict)


@dataclass
class Seen:
    """A chat request that reached the engine. `left` is set if the client hung up before the reply's end."""

    body: dict
    headers: dict
    left: threading.Event = field(default_factory=threading.Event)

    @property
    def schema(self):
        """What the reply must fit, whether it came as a schema or as a grammar; None for free text."""
        return schema_in(self.body)

    @property
    def prompt(self):
        return "\n".join(str(message.get("content")) for message in self.body.get("messages", []))


def capture(name):
    """A file of tests/data/captures, with the status that it came with."""
    path = CAPTURES / name
    body = path.read_bytes()
    if path.suffix == ".sse":
        return Raw(body, content_type="text/event-stream", piece=97)
    if path.name.startswith("err_"):
        error = json.loads(body)["error"]
        return Raw(body, error["code"] if isinstance(error, dict) else 401)
    return Raw(body)


class ReplayEngine:
    """`answer(seen)` returns a str, a `Say` or a `Raw`. `kind` is "vllm", "vllm-0.27" or "llama.cpp".

    `pages` overrides GET routes: a path maps to a `Raw`, or to a function that returns one.
    """

    def __init__(self, answer=lambda seen: Say(), kind="vllm", key=None, context=8192, port=0):
        self.answer, self.kind, self.key, self.context = answer, kind, key, context
        self.requests = []
        self.pages = {}
        self.counters = Counter()
        self.lock = threading.Lock()
        self.closed = False
        self._server = _Server(("127.0.0.1", port), _Handler)
        self._server.engine = self
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closed = True
        self._server.shutdown()
        self._server.server_close()

    def page(self, path):
        if page := self.pages.get(path):
            return page() if callable(page) else page
        if path == "/metrics":
            return Raw(self._metrics().encode(), content_type="text/plain")
        pages = {"/health": {"status": "ok"}}
        if self.kind == "llama.cpp":
            pages["/v1/models"] = {"data": [{"id": MODEL, "owned_by": "llamacpp", "meta": {"n_ctx": self.context}}]}
            pages["/props"] = {"total_slots": 4, "default_generation_settings": {"n_ctx": self.context}}
        else:
            pages["/v1/models"] = {"data": [{"id": MODEL, "owned_by": "vllm", "max_model_len": self.context}]}
            pages["/version"] = {"version": "0.27.1" if self.kind == "vllm-0.27" else "0.32.0"}
        return Raw(json.dumps(pages[path]).encode()) if path in pages else Raw(b'{"detail":"Not Found"}', 404)

    def statistics(self, say, tokens):
        """Counts the reply in /metrics, and returns what this kind of engine puts in the reply itself."""
        with self.lock:
            self.counters["steps"] += say.steps
        drafted, accepted = DEPTH * say.steps, 2 * say.steps
        usage = {"usage": {"prompt_tokens": 20, "completion_tokens": tokens, "total_tokens": 20 + tokens}}
        if self.kind == "llama.cpp":
            times = {"prompt_n": 20, "prompt_ms": 10.0, "predicted_n": tokens, "predicted_ms": 10.0 * tokens}
            return usage | {"timings": times | {"draft_n": drafted, "draft_n_accepted": accepted}}
        metrics = {"queue_time_ms": 1.0, "time_to_first_token_ms": 10.0, "generation_time_ms": 10.0 * tokens}
        if self.kind == "vllm":
            metrics["speculative_decoding"] = {
                "num_spec_steps": say.steps,
                "num_draft_tokens": drafted,
                "num_accepted_draft_tokens": accepted,
                "acceptance_histogram": [0, 0, say.steps, 0],
            }
        return usage | {"metrics": metrics}

    def _metrics(self):
        prefix = f"{'llamacpp' if self.kind == 'llama.cpp' else 'vllm'}:spec_decode_num"
        steps = self.counters["steps"]
        lines = [f"drafts_total {steps}", f"draft_tokens_total {DEPTH * steps}", f"accepted_tokens_total {2 * steps}"]
        lines += [f'accepted_tokens_per_pos_total{{position="{at}"}} {n}' for at, n in enumerate((steps, steps, 0))]
        return "".join(f"{prefix}_{line}\n" for line in lines)


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_GET(self):
        if not self.path.startswith("/v1") or self._has_key():
            with suppress(ConnectionError):
                self._send(self.server.engine.page(self.path))

    def do_POST(self):
        engine = self.server.engine
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path != "/v1/chat/completions":
            self._send(Raw(b'{"detail":"Not Found"}', 404))
        elif self._has_key():
            seen = Seen(json.loads(body), dict(self.headers))
            engine.requests.append(seen)
            answer = engine.answer(seen)
            answer = Say(answer) if isinstance(answer, str) else answer
            try:
                self._send(answer) if isinstance(answer, Raw) else self._say(answer, seen.body)
            except ConnectionError:
                seen.left.set()

    def _has_key(self):
        key = self.server.engine.key
        if key and self.headers.get("Authorization") != f"Bearer {key}":
            self._send(capture("vllm-0.32/err_wrong_key.json"))
            return False
        return True

    def _say(self, say, request):
        tokens = say.tokens or max(1, -(-len(say.text) // 4))
        extras = {"reasoning": say.reasoning, "tool_calls": say.tool_calls}
        extras = {name: value for name, value in extras.items() if value}
        head = {"id": "chatcmpl-1", "created": 1, "model": MODEL}
        if not request.get("stream"):
            self._wait(say.hold)
            if say.die:
                self.close_connection = True
                return
            message = {"role": "assistant", "content": say.text, **extras}
            choices = [{"index": 0, "message": message, "finish_reason": say.finish_reason}]
            reply = head | {"object": "chat.completion", "choices": choices}
            self._send(Raw(json.dumps(reply | self.server.engine.statistics(say, tokens)).encode()))
            return

        def event(**fields):
            chunk = head | {"object": "chat.completion.chunk"} | fields
            self._chunk(f"data: {json.dumps(chunk, ensure_ascii=False)}\n\n".encode())

        def delta(content, finish_reason=None):
            event(choices=[{"index": 0, "delta": content, "finish_reason": finish_reason}])

        self._begin(200, "text/event-stream")
        delta({"role": "assistant", "content": ""})
        if say.reasoning:
            delta({"reasoning": say.reasoning})
        for start in range(0, max(1, len(say.text)), 4):
            delta({"content": say.text[start : start + 4]})
            time.sleep(say.pause)
            if not start:
                self._wait(say.hold)
                if say.die:
                    return
        for index, call in enumerate(say.tool_calls or ()):
            delta({"tool_calls": [{"index": index, **call}]})
        delta({}, say.finish_reason)
        statistics = self.server.engine.statistics(say, tokens)
        if (request.get("stream_options") or {}).get("include_usage"):
            event(choices=[], **statistics)
        self._chunk(b"data: [DONE]\n\n")
        self._chunk(b"")

    def _wait(self, hold):
        while hold and not hold.wait(0.01):
            readable = select.select([self.connection], [], [], 0)[0]
            if self.server.engine.closed or (readable and not self.connection.recv(1, socket.MSG_PEEK)):
                raise ConnectionResetError

    def _send(self, raw):
        self._begin(raw.status, raw.content_type, raw.headers)
        for start in range(0, len(raw.body), raw.piece):
            self._chunk(raw.body[start : start + raw.piece])
        self._chunk(b"")

    def _begin(self, status, content_type, headers=None):
        self.send_response(status)
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.send_header("Content-Type", content_type)
        self.send_header("Transfer-Encoding", "chunked")
        self.send_header("Connection", "close")
        self.end_headers()

    def _chunk(self, data):
        self.wfile.write(b"%x\r\n%b\r\n" % (len(data), data))
