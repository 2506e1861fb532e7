"""A pytest plugin that marks each test by what it uses, skips what this machine lacks, and accounts for the skips."""

import inspect
import shutil
from collections import Counter

import pytest

from tests.support.places import SHARED

MARK_OF_FIXTURE = {
    "browser": pytest.mark.needs_program("chromium"),
    "package": pytest.mark.installs,
    "postgres_socket_folder": pytest.mark.postgres,
}
# Each of the slow ones starts a Python process of ours, which takes seconds.
MARK_OF_HELPER = {
    "COMMAND": pytest.mark.slow,
    "draftdeck": pytest.mark.slow,
    "serving": pytest.mark.slow,
    "TEST_PROFILE": pytest.mark.engine,
    "model_gguf": pytest.mark.engine,
}
NOT_QUICK = {"engine", "installs", "needs_program", "opt_in", "postgres", "slow"}


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail on any skip but for an absent shared folder")


def names_used(item):
    """The global names in a test's code, and in those fixtures and functions of its own file that it reaches."""
    names, pending = set(), [item.originalname, *item.fixturenames]
    while pending:
        function = inspect.unwrap(getattr(item.module, pending.pop(), None))
        if inspect.isfunction(function) and function.__module__ == item.module.__name__:
            pending += set(function.__code__.co_names) - names
            names.update(function.__code__.co_names)
    return names


# First, so that `-m` sees these marks.
@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        for fixture in MARK_OF_FIXTURE.keys() & item.fixturenames:
            item.add_marker(MARK_OF_FIXTURE[fixture])
        for helper in MARK_OF_HELPER.keys() & names_used(item):
            item.add_marker(MARK_OF_HELPER[helper])
        if NOT_QUICK.isdisjoint(mark.name for mark in item.iter_markers()):
            item.add_marker(pytest.mark.quick)

        programs = [name for mark in item.iter_markers("needs_program") for name in mark.args]
        if item.get_closest_marker("needs_shared") and not SHARED.is_dir():
            item.add_marker(pytest.mark.skipif(True, reason="no shared folder beside the clone"))
        elif missing := [name for name in programs if not shutil.which(name)]:
            item.add_marker(pytest.mark.skipif(True, reason=f"not installed: {', '.join(missing)}"))


def lacks_shared(report):
    # A module that skips itself is reported with no keywords.
    return "needs_shared" in getattr(report, "keywords", ()) and not SHARED.is_dir()


def forbidden_skips(reporter):
    skipped = reporter.stats.get("skipped", []) if reporter.config.getoption("--no-skips") else []
    return [report for report in skipped if not lacks_shared(report)]


def pytest_terminal_summary(terminalreporter):
    skipped = terminalreporter.stats.get("skipped", [])
    if left_out := Counter(report.fspath for report in skipped if lacks_shared(report)):
        terminalreporter.section("left out", yellow=True)
        terminalreporter.line(f"These tests need third parties' files and checkers, and there is no {SHARED}:")
        for path, count in sorted(left_out.items()):
            terminalreporter.line(f"{count:5} in {path}")
    for report in forbidden_skips(terminalreporter):
        terminalreporter.line(f"Skipped, which --no-skips forbids: {report.nodeid}", red=True)


def pytest_sessionfinish(session):
    if forbidden_skips(session.config.pluginmanager.get_plugin("terminalreporter")):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
