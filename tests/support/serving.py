"""Runs the real `draftdeck serve` on free ports, and calls a gateway as a client would.

with ReplayEngine() as engine, serving("--url", engine.url) as gateway:
    gateway.url, gateway.key, gateway.job("run-1")
"""

import json
import os
import re
import subprocess
import tempfile
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import quote

import httpx
from sqlmodel import select

from draftdeck.messages.transport import packed
from draftdeck.network.protocol import JOB_HEADER, PURPOSE_HEADER
from draftdeck.serving.jobs import Store
from tests.support.command import COMMAND

PATIENCE_SECONDS = 120


def wait_until(condition, seconds=PATIENCE_SECONDS):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value


def stored(table, **columns):
    """The rows of a table of the job store whose columns have these values."""
    with Store() as store, store.session() as session:
        return list(session.exec(select(table).filter_by(**columns)))


class GatewayClient:
    def __init__(self, url, key):
        self.url, self.key = url, key
        self.http = httpx.Client(
            base_url=url.removesuffix("/v1"),
            headers={"Authorization": f"Bearer {key}"},
            timeout=PATIENCE_SECONDS,
            trust_env=False,
            verify=False,
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=0),
        )

    def chat(self, job=None, purpose=None, **body):
        return self.http.post("/v1/chat/completions", **_chat_request(job, body, purpose))

    def stream(self, job=None, **body):
        """A context manager; leaving it early hangs up."""
        return self.http.stream("POST", "/v1/chat/completions", **_chat_request(job, {"stream": True} | body))

    def begin(self, job=None, **body):
        """Sends a call and returns its connection at once; `getresponse()` waits for the answer."""
        request = _chat_request(job, body)
        connection = HTTPConnection(self.http.base_url.netloc.decode(), timeout=PATIENCE_SECONDS)
        headers = request["headers"] | {"Authorization": f"Bearer {self.key}"}
        connection.request("POST", "/v1/chat/completions", json.dumps(request["json"]), headers)
        return connection

    def metric(self, name):
        return float(re.search(rf"^draftdeck_{name} (.+)", self.http.get("/metrics").text, re.MULTILINE)[1])

    def job(self, job):
        return self.http.get(f"/v1/jobs/{quote(job, safe='')}").raise_for_status().json()

    def report(self, job, **report):
        return self.http.post(f"/v1/jobs/{quote(job, safe='')}/render", json=packed(report)).raise_for_status().json()


class Served(GatewayClient):
    def __init__(self, process, home, output):
        self.process, self.home, self._output = process, home, output
        self.wait_for_output("Key: ")
        address = json.loads((home / "serve.json").read_text())
        super().__init__(address["url"], address["key"])

    @property
    def output(self):
        """All that `serve` has printed so far."""
        return self._output.read_text()

    @property
    def dashboard_url(self):
        return f"http://127.0.0.1:{self.wait_for_output(r'Dashboard: http://\S+:(\d+)')[1]}"

    def wait_for_output(self, pattern, seconds=PATIENCE_SECONDS):
        wait_until(lambda: self.process.poll() is not None or re.search(pattern, self.output), seconds)
        found = re.search(pattern, self.output)
        assert found, self.output
        return found


@contextmanager
def serving(*arguments, home=None, env=None, dashboard=False, ready=True, files=None):
    """Yields once the engine is ready, or with `ready=False` once the gateway listens.

    `home` is the test's own data folder unless it is named, as a fixture of wider scope must do.
    `files` is the soft and the hard limit of open files.
    """
    home = Path(home or os.environ["DRAFTDECK_HOME"])
    flags = ["--port", "0", *(["--dashboard-port", "0"] if dashboard else ["--no-dashboard"]), *map(str, arguments)]
    limited = ["/bin/sh", "-c", 'ulimit -Sn {} && ulimit -Hn {} && exec "$@"'.format(*files), "sh"] if files else []
    with tempfile.NamedTemporaryFile() as output:
        process = subprocess.Popen(
            [*limited, *COMMAND, "serve", *flags],
            env=os.environ | {"DRAFTDECK_HOME": str(home)} | (env or {}),
            stdout=output,
            stderr=subprocess.STDOUT,
        )
        try:
            served = Served(process, home, Path(output.name))
            with served.http:
                if ready:
                    # The first start of a real model includes its download and conversion.
                    served.wait_for_output("Ready: ", seconds=500)
                yield served
        finally:
            process.terminate()
            try:
                process.wait(PATIENCE_SECONDS)
            finally:
                process.kill()


def _chat_request(job, body, purpose=None):
    labels = {JOB_HEADER: job, PURPOSE_HEADER: purpose}
    return {
        "json": {"model": "draftdeck", "messages": [{"role": "user", "content": "売上をまとめて"}]} | body,
        "headers": {name: quote(text, safe="") for name, text in labels.items() if text},
    }
