"""A gateway on a thread of the test's process, in front of a fake engine."""

from contextlib import ExitStack

import pytest

from draftdeck.serving.engine import EngineChoice
from draftdeck.serving.service import open_session
from tests.support.replay import ReplayEngine
from tests.support.serving import GatewayClient


@pytest.fixture
def engine(request):
    with ReplayEngine(kind=getattr(request, "param", "vllm")) as engine:
        yield engine


@pytest.fixture
def open_gateway(engine, monkeypatch):
    """Opens one with these settings, for an engine with this many slots."""
    with ExitStack() as stack:

        def start(slots=None, **settings):
            for name, value in settings.items():
                monkeypatch.setenv(f"DRAFTDECK_{name.upper()}", str(value))
            session = stack.enter_context(open_session(EngineChoice(url=engine.url, slots=slots), print))
            client = GatewayClient(session.url, session.key)
            stack.enter_context(client.http)
            return client

        yield start


@pytest.fixture
def gateway(open_gateway):
    return open_gateway()
