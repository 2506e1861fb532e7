"""The built packages, each installed in a clean environment and running, and a stand-in for Dify's file server."""

import socket
import subprocess
import sys
import threading
import uuid
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tests.support.dify_chain import dify_chain
from tests.support.dify_daemon import Plugin, install
from tests.support.places import ROOT
from tests.support.replay import ReplayEngine
from tests.support.scripted import answer
from tests.support.serving import serving


@pytest.fixture(scope="session")
def package(tmp_path_factory):
    """Runs the packaging command, always with the same key, and returns what it printed."""
    key = tmp_path_factory.mktemp("signing") / "keys" / "private.pem"

    def run(output, *options):
        command = [sys.executable, "-m", "scripts.package", "--key", key, "--output", output, *options]
        return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)

    run.key = key
    return run


@pytest.fixture(scope="session")
def dist(package, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    result = package(folder)
    assert result.returncode == 0, result.stderr
    return folder


@pytest.fixture(scope="session")
def installed(dist, tmp_path_factory):
    return {
        name: install(dist / f"draftdeck-{name}.difypkg", tmp_path_factory.mktemp(name))
        for name in ("provider", "tools")
    }


@pytest.fixture(scope="session")
def closed_port():
    """A port that is ours and refuses every connection."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.fixture(scope="session")
def start_plugin(installed, closed_port):
    """Every plugin runs with a proxy that does not work, so a call that went through it would fail."""
    proxy = f"http://127.0.0.1:{closed_port}"
    return lambda name, **env: Plugin(installed[name], HTTP_PROXY=proxy, http_proxy=proxy, ALL_PROXY=proxy, **env)


@pytest.fixture(scope="module")
def provider(start_plugin):
    with start_plugin("provider") as plugin:
        yield plugin


@pytest.fixture(scope="module")
def tools(start_plugin):
    with start_plugin("tools") as plugin:
        yield plugin


@pytest.fixture(scope="module")
def upload(tmp_path_factory):
    """Returns a function that serves a file and describes it as Dify does to a plugin."""
    folder = tmp_path_factory.mktemp("uploads")

    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    def serve(name, data):
        key = uuid.uuid4().hex
        (folder / key).write_bytes(data)
        return {
            "dify_model_identity": "__dify__file__",
            "type": "custom",
            "filename": name,
            "extension": Path(name).suffix,
            "size": len(data),
            "url": f"http://127.0.0.1:{server.server_port}/{key}?sign=secret-signature",
        }

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield serve
        server.shutdown()


@pytest.fixture(scope="module")
def attached(tmp_path_factory):
    with ReplayEngine() as engine, serving("--url", engine.url, home=tmp_path_factory.mktemp("home")) as gateway:
        gateway.credentials = {"url": gateway.url, "api_key": gateway.key}
        yield engine, gateway


@pytest.fixture(scope="module")
def chain(tools, provider, upload, tmp_path_factory):
    """Like `attached`, with the context of a capable model."""
    with dify_chain(tools, provider, upload, tmp_path_factory.mktemp("home")) as running:
        yield running


@pytest.fixture
def scripted_engine(attached):
    """The engine behind `gateway`. It answers the writer's calls until a test gives it another `answer`."""
    engine, _ = attached
    engine.requests.clear()
    engine.answer = lambda seen: answer(seen.body["messages"], seen.schema)
    return engine


@pytest.fixture
def gateway(attached, scripted_engine):
    return attached[1]
