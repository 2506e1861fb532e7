import pytest

from draftdeck.serving.jobs import Store
from tests.support.history import History


@pytest.fixture
def store():
    with Store() as opened:
        yield opened


@pytest.fixture
def history(store):
    return History(store)
