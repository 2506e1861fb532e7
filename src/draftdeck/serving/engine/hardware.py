"""What this machine has to run a model on."""

import math
import os
import platform
import re
import shutil
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from draftdeck.messages import Notice

# Makers' figures in GB/s. The first name that matches wins.
_BANDWIDTHS = {
    "GB10": 273,
    "B200": 8000,
    "H200": 4800,
    "H100 NVL": 3900,
    "H100 PCIe": 2000,
    "H100": 3350,
    "A100.SXM4.80GB": 2039,
    "A100 80GB": 1935,
    "A100": 1555,
    "L40S?": 864,
    "L4": 300,
    "RTX 6000 Ada": 960,
    "RTX A6000": 768,
    "RTX 5090$": 1792,
    "RTX 4090$": 1008,
    "RTX 3090$": 936,
}
_GB_PER_MIB = 2**20 / 1e9


@dataclass(frozen=True)
class Gpu:
    """An NVIDIA GPU. With `unified` memory, the figures are the system's."""

    name: str
    total_gb: float
    free_gb: float
    unified: bool = False

    @property
    def bandwidth_gb_per_second(self) -> float | None:
        return next((speed for name, speed in _BANDWIDTHS.items() if re.search(rf"\b{name}\b", self.name)), None)

    def __str__(self) -> str:
        if self.unified:
            return Notice("{name} with {total_gb:.0f} GB of unified memory", name=self.name, total_gb=self.total_gb)
        return Notice("{name} with {total_gb:.0f} GB", name=self.name, total_gb=self.total_gb)


@dataclass(frozen=True)
class Hardware:
    """`cores` are those that this process may use; `gpu` is the one that an engine would take."""

    cpu: str
    cores: int
    total_gb: float
    free_gb: float
    gpu: Gpu | None = None
    has_avx512: bool = False

    def __str__(self) -> str:
        return Notice(
            "{gpu}; {cpu}, {cores} cores, {total_gb:.0f} GB",
            gpu=self.gpu or Notice("No GPU"),
            cpu=self.cpu,
            cores=self.cores,
            total_gb=self.total_gb,
        )


def probe_hardware() -> Hardware:
    """Reads the machine, with `nvidia-smi` for its GPU."""
    memory = psutil.virtual_memory()
    total_gb, free_gb = memory.total / 1e9, memory.available / 1e9
    cpu, has_avx512 = _cpu_fact("model name") or platform.machine(), "avx512_vnni" in _cpu_fact("flags").split()
    return Hardware(cpu, _usable_cores(), total_gb, free_gb, _gpu(total_gb, free_gb), has_avx512)


def output_of(*command: str, timeout: float = 60) -> str | None:
    """What a program prints on both streams; None if it cannot run or fails."""
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=timeout, check=True)
    except (OSError, subprocess.SubprocessError):
        return None
    return (done.stdout + done.stderr).decode(errors="replace")


def _gpu(system_total_gb: float, system_free_gb: float) -> Gpu | None:
    if not shutil.which("nvidia-smi"):
        return None
    visible = os.environ.get("CUDA_VISIBLE_DEVICES", "0").partition(",")[0].strip()
    if visible in ("", "-1"):
        return None
    table = output_of("nvidia-smi", "--query-gpu=name,memory.total,memory.free", "--format=csv") or ""
    rows = [[cell.strip() for cell in line.split(",")] for line in table.splitlines() if line.count(",") == 2]
    rows = [row for row in rows if row[0] != "name"]
    if not rows:
        return None
    name, total, free = rows[int(visible) if visible.isdecimal() and int(visible) < len(rows) else 0]
    try:
        return Gpu(name, float(total.split()[0]) * _GB_PER_MIB, float(free.split()[0]) * _GB_PER_MIB)
    except (ValueError, IndexError):
        # A DGX Spark answers [N/A]: its GPU has no memory of its own.
        return Gpu(name, system_total_gb, system_free_gb, unified=True)


def _cpu_fact(name: str) -> str:
    with suppress(OSError):
        if found := re.search(rf"^{name}\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.MULTILINE):
            return found[1]
    return ""


def _usable_cores() -> int:
    """llama.cpp's threads spin, so one more than the machine really grants slows all of them."""
    logical = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    # A second thread on a core pays only on the smallest machines.
    cores = min(logical, max(psutil.cpu_count(logical=False) or logical, 4))
    with suppress(OSError, ValueError):
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        cores = min(cores, math.ceil(int(quota) / int(period)))
    return cores
