"""Installs real vLLM releases for a machine without a GPU, each in an environment of its own. For opt-in tests."""

import os
import re
import subprocess
import sys
from importlib.metadata import distributions
from pathlib import Path

from filelock import FileLock
from packaging.requirements import Requirement

from draftdeck.serving.settings import Settings

TORCH = "torch==2.13.0"
# Neither the parser nor a CPU server needs these, and they weigh several gigabytes.
GPU_ONLY = re.compile(
    r"torch|triton|nvidia|cuda|flashinfer|flash.attn|tilelang|quack|tvm|humming|tokenspeed|fastsafetensors"
    r"|instanttensor|pynv|nccl|deep.?gemm|b12x|opencv|compressed.tensors|xgrammar",
    re.IGNORECASE,
)
# These are needed, but would pull in the GPU packages.
WITHOUT_DEPENDENCIES = re.compile(r"compressed.tensors|xgrammar|apache.tvm.ffi", re.IGNORECASE)


def install_vllm(package, version):
    """The folder of programs of an environment that has this release."""
    root = Path(os.environ.get("DRAFTDECK_TEST_VLLM") or Settings().cache / "test-vllm")
    root.mkdir(parents=True, exist_ok=True)
    folder = root / f"{package}-{version}"
    with FileLock(root / f"{folder.name}.lock"):
        if not (folder / "installed").exists():
            _install(folder, package, version)
            (folder / "installed").touch()
    return folder / "bin"


def _install(folder, package, version):
    python = folder / "bin" / "python"
    interpreter = os.environ.get("DRAFTDECK_TEST_VLLM_PYTHON", "3.11")
    _run(sys.executable, "-m", "uv", "venv", "--seed", "--allow-existing", "--python", interpreter, folder)
    # pip, unlike uv, follows a machine's own setting of where the CPU build of torch lies.
    _run(python, "-m", "pip", "install", "--no-compile", TORCH)
    install = (sys.executable, "-m", "uv", "pip", "install", "--python", python)
    _run(*install, "--no-deps", f"{package}=={version}")

    site = next(folder.glob("lib/python*/site-packages"))
    (release,) = distributions(name=package, path=[str(site)])
    needed = [line for line in release.requires if "extra ==" not in line]
    _run(*install, *(line for line in needed if not GPU_ONLY.search(Requirement(line).name)))
    bare = [line for line in needed if WITHOUT_DEPENDENCIES.search(Requirement(line).name)]
    _run(*install, "--no-deps", *bare, "apache-tvm-ffi", "loguru")
    if package != "vllm":
        # vLLM picks its CPU platform by the version of a distribution with exactly this name.
        alias = site / f"vllm-{version}+cpu.dist-info"
        alias.mkdir(exist_ok=True)
        (alias / "METADATA").write_text(f"Metadata-Version: 2.1\nName: vllm\nVersion: {version}+cpu\n")


def _run(*command):
    subprocess.run(list(map(str, command)), check=True)
