"""Programs that stand in for `vllm`, `docker`, `llama-server` and `nvidia-smi`, as real processes.

`StandIns` puts them on a PATH. Run as a script, this file is those programs. They take orders from files in the
`StandIns` folder, and leave a record there of each start.
"""

import json
import os
import shlex
import signal
import subprocess
import sys
import time
from contextlib import suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


class StandIns:
    def __init__(self, folder):
        self.folder = folder
        self.bin = folder / "bin"
        self.bin.mkdir(parents=True)
        self.checkpoint = folder / "my checkpoint"
        self.checkpoint.mkdir()
        (self.checkpoint / "config.json").write_text('{"model_type": "llama"}')
        (self.checkpoint / "model.safetensors").touch()

    def add(self, name):
        """Installs `vllm` or `docker`."""
        return self._script(name, f'exec {shlex.join([sys.executable, "-I", __file__, str(self.folder), name])} "$@"')

    def add_printing(self, name, text):
        """Installs a program that prints `text`, whatever it is asked."""
        return self._script(name, f"printf %s {shlex.quote(text)}")

    def order(self, name, text=""):
        """`fail` is printed before exiting, if the arguments hold the text of `only`; `print` before serving.

        `sick` fails health checks, and `hang` never serves. `chat` is the port of a `ReplayEngine` that answers
        calls, and `context` the tokens that it says it takes. With `squat`, another server takes the next start's port.
        """
        (self.folder / name).write_text(text)

    def cancel(self, name):
        (self.folder / name).unlink()

    def starts(self, program="vllm"):
        """Each start's `pids`, `arguments` and `environment`."""
        record = self.folder / f"{program}.jsonl"
        return [json.loads(line) for line in record.read_text().splitlines()] if record.exists() else []

    def _script(self, name, line):
        path = self.bin / name
        path.write_text(f"#!/bin/sh\n{line}\n")
        path.chmod(0o755)
        return path


def _record(folder, program, arguments, pids):
    with (folder / f"{program}.jsonl").open("a") as record:
        record.write(json.dumps({"pids": pids, "arguments": arguments, "environment": dict(os.environ)}) + "\n")


def _vllm(folder, arguments):
    if arguments == ["--version"]:
        print("INFO 01-01 Automatically detected platform cuda.\n0.29.0")
        return
    # Like vLLM's engine core, this worker would live on if only its parent were ended.
    worker = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(600)"])
    _record(folder, "vllm", arguments, [os.getpid(), worker.pid])
    if (folder / "fail").exists() and (
        not (folder / "only").exists() or (folder / "only").read_text() in str(arguments)
    ):
        sys.exit((folder / "fail").read_text())
    if (folder / "print").exists():
        print((folder / "print").read_text(), os.environ["VLLM_API_KEY"], flush=True)
    if (folder / "hang").exists():
        time.sleep(600)
    context = int((folder / "context").read_text()) if (folder / "context").exists() else 2048
    pages = {
        "/health": {},
        "/version": {"version": "0.29.0"},
        "/v1/models": {"data": [{"id": arguments[1], "owned_by": "vllm", "max_model_len": context}]},
    }

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            has_key = self.headers["Authorization"] == f"Bearer {os.environ['VLLM_API_KEY']}"
            self.send_response(500 if (folder / "sick").exists() else 200 if has_key else 401)
            self.end_headers()
            self.wfile.write(json.dumps(pages.get(self.path)).encode())

        def do_POST(self):
            engine = HTTPConnection("127.0.0.1", int((folder / "chat").read_text()))
            engine.request("POST", self.path, self.rfile.read(int(self.headers["Content-Length"])))
            reply = engine.getresponse()
            self.send_response(reply.status)
            self.send_header("Content-Type", reply.headers["Content-Type"])
            self.end_headers()
            while piece := reply.read1():
                self.wfile.write(piece)

        def log_message(self, *_):
            pass

    address = arguments[arguments.index("--host") + 1], int(arguments[arguments.index("--port") + 1])
    ThreadingHTTPServer.request_queue_size = 64
    if (folder / "squat").exists():
        (folder / "squat").unlink()
        pages = {}
        squatter = ThreadingHTTPServer(address, Handler)
        for _ in range(3):
            squatter.handle_request()
    ThreadingHTTPServer(address, Handler).serve_forever()


def _docker(folder, arguments):
    """A container belongs to the daemon: ending this client does not end it, and only `rm` does."""
    _record(folder, "docker", arguments, [os.getpid()])
    if arguments[0] == "rm":
        with suppress(OSError):
            os.killpg(int((folder / arguments[-1]).read_text()), signal.SIGKILL)
    elif "--entrypoint" in arguments:
        print("0.28.1")
    elif arguments[0] == "run":
        image = next(index for index, word in enumerate(arguments) if word.startswith("vllm/"))
        named = [arguments[index + 1] for index in range(image) if arguments[index] == "-e"]
        container = subprocess.Popen(
            [sys.executable, "-I", __file__, folder, "vllm", "serve", *arguments[image + 1 :]],
            env={name: os.environ[name] for name in named if name in os.environ},
            start_new_session=True,
        )
        (folder / arguments[arguments.index("--name") + 1]).write_text(str(container.pid))
        sys.exit(container.wait())


if __name__ == "__main__":
    {"vllm": _vllm, "docker": _docker}[sys.argv[2]](Path(sys.argv[1]), sys.argv[3:])
