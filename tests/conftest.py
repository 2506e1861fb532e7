"""What every test shares: its own data folder, its own cores, and seeded properties."""

import os
import signal

import pytest
from hypothesis import settings

pytest_plugins = ["tests.support.sorting"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


def take_a_share_of_the_cores(worker, workers):
    """The engine starts a thread for each core that it may use, and crawls when another worker holds one of them."""
    cores = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, cores[worker % workers :: workers] or cores)


def pytest_configure(config):
    if hasattr(config, "workerinput") and hasattr(os, "sched_setaffinity"):
        take_a_share_of_the_cores(
            int(config.workerinput["workerid"].removeprefix("gw")), config.workerinput["workercount"]
        )
    # Started in the background, we ignore Ctrl-C, and so would the commands that the tests interrupt.
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """The data folder of this test. The model cache stays shared, so that a model is converted once."""
    folder = tmp_path / "home"
    monkeypatch.setenv("DRAFTDECK_HOME", str(folder))
    return folder
