"""Finds what will run the model, and asks it what it can do."""

import re
import shutil
import sys
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Literal

from packaging.version import InvalidVersion, Version

from draftdeck.messages import Notice
from draftdeck.serving.engine.choice import EngineChoice, EngineError
from draftdeck.serving.engine.hardware import Hardware, output_of
from draftdeck.serving.engine.profiles import Profile

OLDEST_VLLM = Version("0.27.1")
NEWEST_VLLM = Version("0.36.0")
_IMAGE = "vllm/vllm-openai"
# The newest tag that is known to exist for arm64.
_IMAGE_VERSION = "0.32.0"
_VERSION_LINE = re.compile(r"^(?:vllm\s+)?v?(\d+\.\d+\S*)\s*$", re.MULTILINE | re.IGNORECASE)


@dataclass(frozen=True)
class Runtime:
    """`command` begins the engine's command line. `missing` says why it cannot run on this machine."""

    kind: Literal["embedded", "llama-server", "vllm", "container"]
    command: tuple[str, ...]
    version: str | None
    image: str | None = None
    help: str | None = None
    missing: str | None = None

    def since(self, version: str) -> bool:
        """Whether this vLLM is that release or later; its candidates and nightly builds count as the release."""
        return Version(Version(self.version or "0").base_version) >= Version(version)

    def has_package(self, name: str) -> bool:
        """Whether it is installed beside this vLLM program."""
        return self.kind == "vllm" and not self.missing and _installed_version(self.command[0], name) is not None

    def sees_gpu(self) -> bool:
        """Whether this llama.cpp was built for a GPU that is present."""
        return _lists_gpu(self.command)

    def __str__(self) -> str:
        names = {
            "embedded": Notice("embedded llama.cpp (xllamacpp {version})", version=self.version),
            "llama-server": f"{self.command[0]} {self.version or ''}".strip(),
            "vllm": f"vLLM {self.version}",
            "container": Notice("vLLM {version} in {image}", version=self.version, image=self.image),
        }
        return names[self.kind]


def find_runtime(profile: Profile, choice: EngineChoice, hardware: Hardware) -> Runtime:
    """The program or container for this profile. One that is absent is still described, for a dry run."""
    in_container = choice.container or bool(choice.image)
    if choice.program and in_container:
        raise EngineError(Notice("Give either --program or a container, not both."))
    if profile.engine == "llama.cpp":
        if in_container or choice.engine_version:
            raise EngineError(
                Notice(
                    "{name} runs on llama.cpp, and --container, --image and --engine-version are for vLLM.",
                    name=profile.name,
                )
            )
        return _llama(choice.program or profile.program)

    named = choice.program or profile.program
    if not in_container and not choice.program and choice.container is None:
        only_docker = not named and not _installed_vllm() and hardware.gpu and shutil.which("docker")
        in_container = bool(profile.image or only_docker)
    if in_container:
        return _container(choice.image or profile.image, choice.engine_version)
    return _vllm_program(named, choice.engine_version)


def can_run_vllm() -> bool:
    return bool(_installed_vllm() or shutil.which("docker"))


def _installed_vllm() -> str | None:
    # The `vllm` extra puts it beside our interpreter, which need not be on PATH.
    return shutil.which("vllm", path=Path(sys.executable).parent) or shutil.which("vllm")


def _located(program: str) -> str | None:
    found = shutil.which(Path(program).expanduser())
    return found and str(Path(found).absolute())


@cache
def _llama(program: str | None) -> Runtime:
    if program is None:
        # -P keeps this folder off the module path, where statistics.py would hide the standard library's.
        script = str(Path(__file__).with_name("embedded.py"))
        return Runtime("embedded", (sys.executable, "-P", script), metadata.version("xllamacpp"))
    if not (path := _located(program)):
        return Runtime(
            "llama-server", (program,), None, missing=Notice("Cannot find the program {program}.", program=program)
        )
    # Build numbers are unreliable, so only its help says what a binary supports.
    usage = output_of(path, "--help") or ""
    if "--ctx-size" not in usage:
        raise EngineError(
            Notice("{path} does not answer --help as llama-server does. For vLLM, choose a vLLM profile.", path=path)
        )
    version = re.search(r"^version: (.+)", output_of(path, "--version") or "", re.MULTILINE)
    return Runtime("llama-server", (path,), version[1].strip() if version else None, help=usage)


@cache
def _lists_gpu(command: tuple[str, ...]) -> bool:
    devices = output_of(*command, "--list-devices") or ""
    return bool(re.search(r"^\s+(?!BLAS|CPU)\w+: .*MiB", devices, re.MULTILINE))


def _vllm_program(named: str | None, stated: str | None) -> Runtime:
    path = _located(named) if named else _installed_vllm()
    if path:
        return Runtime("vllm", (path, "serve"), _checked(stated or _program_version(path), path))
    cure = Notice("Install DraftDeck's `vllm` extra, name it with --program, or pass --container.")
    missing = Notice("Cannot find the program {program}. {message}", program=named or "vllm", message=cure)
    return Runtime("vllm", (named or "vllm", "serve"), _checked(stated or str(NEWEST_VLLM), "vllm"), missing=missing)


@cache
def _program_version(path: str) -> str | None:
    # `vllm --version` imports torch first, and fails on a machine without a GPU.
    return _installed_version(path, "vllm") or _version_in(output_of(path, "--version", timeout=180))


def _installed_version(program: str, package: str) -> str | None:
    sites = [str(site) for site in Path(program).resolve().parents[1].glob("lib/python*/*-packages")]
    return next((release.version for release in metadata.distributions(name=package, path=sites)), None)


def _container(image: str | None, stated: str | None) -> Runtime:
    image = image or f"{_IMAGE}:v{(stated or _IMAGE_VERSION).removeprefix('v')}"
    if image.startswith("-"):
        raise EngineError(Notice("{image} is not the name of an image.", image=image))
    tag = re.search(r":v(\d+\.\d+\.\d+)", image)
    version = _checked(stated or (tag[1] if tag else _image_version(image)), image)
    missing = (
        None if shutil.which("docker") else Notice("Cannot find docker. Install it with NVIDIA's container toolkit.")
    )
    return Runtime("container", ("docker", "run"), version, image=image, missing=missing)


@cache
def _image_version(image: str) -> str | None:
    script = "import importlib.metadata as m; print(m.version('vllm'))"
    command = ("docker", "run", "--rm", "--pull", "never", "--entrypoint", "python3", image, "-c", script)
    return _version_in(output_of(*command))


def _version_in(output: str | None) -> str | None:
    found = _VERSION_LINE.search(output or "")
    return found[1] if found else None


def _checked(version: str | None, source: str) -> str:
    if version is None:
        raise EngineError(
            Notice("Cannot tell which vLLM {program} is. State it with --engine-version.", program=source)
        )
    try:
        parsed = Version(version)
    except InvalidVersion:
        raise EngineError(
            Notice("{text} is not a vLLM version. Write it like {version}.", text=version, version=NEWEST_VLLM)
        ) from None
    if Version(parsed.base_version) < OLDEST_VLLM:
        raise EngineError(
            Notice(
                "vLLM {version} is too old: DraftDeck launches {oldest_vllm} to {newest_vllm}. Upgrade it, pass "
                "--container, or start it yourself and pass --url.",
                version=version,
                oldest_vllm=OLDEST_VLLM,
                newest_vllm=NEWEST_VLLM,
            )
        )
    return str(parsed)
