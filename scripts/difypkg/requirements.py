"""A plugin's pinned requirements, and their wheels for a host with no network."""

import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

from uv import find_uv_bin

from draftdeck.errors import DraftDeckError
from scripts.difypkg.imports import ROOT

MACHINES = {"amd64": "x86_64", "arm64": "aarch64"}
_PYTHON = "3.12"
_GLIBC_MINORS = range(17, 36)


def requirement_files(distributions: Iterable[str], offline_arch: str | None) -> dict[str, bytes]:
    """Returns `requirements.txt`, and with an architecture the wheels that it then points to."""
    pins = _uv(
        *("pip", "compile", "-", "--quiet", "--no-header", "--no-annotate"),
        *("--python-version", _PYTHON, "--python-platform", "linux", "--constraints", "constraints.txt"),
        stdin="\n".join(sorted(distributions)),
    )
    if offline_arch is None:
        return {"requirements.txt": pins.encode()}
    return {"requirements.txt": f"--no-index\n--find-links ./wheels\n{pins}".encode()} | _wheels(pins, offline_arch)


def _wheels(pins: str, arch: str) -> dict[str, bytes]:
    tags = ["manylinux2014", *(f"manylinux_2_{minor}" for minor in _GLIBC_MINORS)]
    with tempfile.TemporaryDirectory() as folder:
        _uv(
            *("tool", "run", "--quiet", "pip", "download", "--quiet", "--no-deps", "--only-binary", ":all:"),
            *("--python-version", _PYTHON, "--dest", folder),
            *(f"--platform={tag}_{MACHINES[arch]}" for tag in tags),
            *pins.split(),
        )
        return {f"wheels/{wheel.name}": wheel.read_bytes() for wheel in Path(folder).iterdir()}


def _uv(*arguments: str, stdin: str = "") -> str:
    result = subprocess.run([find_uv_bin(), *arguments], input=stdin, capture_output=True, text=True, cwd=ROOT)
    if result.returncode:
        raise DraftDeckError(f"The plugins' requirements could not be fetched:\n{result.stderr.strip()}")
    return result.stdout
