"""The suite's own rules, tried by running pytest in a small clone."""

import shutil
import subprocess
import sys

import pytest

from tests.support.places import ROOT

pytestmark = pytest.mark.slow

TESTS = """
import pytest

@pytest.fixture
def package(): ...

@pytest.fixture
def installed(package): ...

def serving(): ...

@pytest.fixture
def gateway():
    serving()

def test_plain(): ...

def test_served(gateway): ...

def test_installed(installed): ...

@pytest.mark.needs_shared
def test_shared(): ...

@pytest.mark.needs_shared
@pytest.mark.parametrize("template", [])
def test_templates(template): ...

@pytest.mark.needs_program("no-such-program")
def test_program(): ...
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    clone = tmp_path / "clone"
    (clone / "tests/support").mkdir(parents=True)
    for name in ("pyproject.toml", "tests/support/places.py", "tests/support/sorting.py"):
        shutil.copy(ROOT / name, clone / name)
    (clone / "tests/test_sample.py").write_text(TESTS)
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    command = [sys.executable, "-m", "pytest", "-p", "xdist", "-p", "tests.support.sorting", "--no-skips"]
    return lambda *options: subprocess.run([*command, *options], cwd=clone, capture_output=True, text=True, check=False)


def test_without_the_shared_folder_a_run_passes_and_says_what_it_left_out(run):
    done = run("-m", "quick", "-n", "1")

    assert done.returncode == 0, done.stdout
    assert "2 in tests/test_sample.py" in done.stdout
    assert "1 passed, 2 skipped" in done.stdout


def test_any_other_skip_fails_the_run(run):
    done = run()

    assert done.returncode == 1
    assert done.stdout.count("--no-skips forbids") == 1
    assert "forbids: tests/test_sample.py::test_program" in done.stdout


def test_a_shared_folder_that_lacks_its_files_fails_the_run(run, tmp_path):
    (tmp_path / "shared").mkdir()
    done = run("-m", "needs_shared")

    assert done.returncode == 1
    assert "1 passed, 1 skipped" in done.stdout
    assert "left out" not in done.stdout
