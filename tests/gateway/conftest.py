"""A gateway on a thread of the test's process, in front of a fake engine."""

from contextlib import ExitStack

import pytest

from draftdeck.engine import EngineChoice
from draftdeck.service import open_session
from tests.support.replay import ReplayEngine
from tests.support.serving import GatewayClient


@pytest.fixture
def engine(request):
    with ReplayEngine(kind=getattr(request, "param", "vllm")) as engine:
        yield engine


@pytest.fixture
def gateway(engine):
    with ExitStack() as stack:
        session = stack.enter_context(open_session(EngineChoice(url=engine.url), print))
        client = GatewayClient(session.url, session.key)
        stack.enter_context(client.http)
        yield client
