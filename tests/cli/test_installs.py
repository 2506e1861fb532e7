"""DraftDeck installed outside the checkout, as a user would have it."""

import json
import os
import subprocess
import sys

import httpx
import pytest
from uv import find_uv_bin

from tests.support import serving as serving_module
from tests.support.models import TEST_PROFILE
from tests.support.places import ROOT
from tests.support.reopening import slide_texts
from tests.support.serving import serving, wait_until

MEMO = """# Office move

## Why
The lease on the old office ends in May. The rent would rise by 20% if we stayed. The team has grown to 45 people.
"""


def uv(*arguments):
    subprocess.run([find_uv_bin(), "--quiet", *map(str, arguments)], check=True)


def wheel(folder):
    uv("build", "--wheel", "--python", sys.executable, "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(_):
    if not (ROOT / ".git").exists():
        pytest.skip("not a git checkout")
    return f"git+{ROOT.as_uri()}"


def page(url):
    try:
        return httpx.get(url, trust_env=False, verify=False, follow_redirects=True).raise_for_status().text
    except httpx.TransportError:
        return None


@pytest.mark.engine
@pytest.mark.parametrize("package", [wheel, git_url])
def test_an_install_runs_make_serve_and_the_dashboard(package, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    uv("venv", "--python", sys.executable, "env")
    uv("pip", "install", "--python", "env", "--constraints", ROOT / "constraints.txt", package(tmp_path))
    program = os.fspath(tmp_path / "env" / "bin" / "draftdeck")
    (tmp_path / "memo.md").write_text(MEMO)

    command = [program, "make", "memo.md", "-o", "deck.pptx", "--profile", TEST_PROFILE, "--json"]
    job = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)

    assert "Office move" in slide_texts((tmp_path / "deck.pptx").read_bytes())[0]
    assert job["completion_tokens"] > 0
    monkeypatch.setattr(serving_module, "COMMAND", [program])
    with serving("--profile", TEST_PROFILE, dashboard=True) as gateway:
        assert gateway.job(job["job"])["completion_tokens"] == job["completion_tokens"]
        assert "DraftDeck" in wait_until(lambda: page(gateway.dashboard_url))
