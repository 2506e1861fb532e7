"""How much memory an engine takes, and whether the machine has it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

from draftdeck.messages import Notice
from draftdeck.serving.engine.flags import flag_number
from draftdeck.serving.engine.hardware import Gpu, Hardware
from draftdeck.serving.engine.profiles import Profile

GREATEST_FRACTION = 0.95
_LEAST_FRACTION = 0.1
_SPARE_SHARE = 0.03
# vLLM measures what is free after its own processes have started. They, the compiler and Dify all live in this.
_UNIFIED_HEADROOM_GB = 15
_COMPILE_JOB_GB = 8
_MOST_COMPILE_JOBS = 4


@dataclass(frozen=True)
class Shortage:
    """A `problem` would stop the engine. It is `certain` if it does not rest on a profile's estimate."""

    level: Literal["warning", "problem"]
    message: str
    certain: bool = False


@dataclass(frozen=True)
class Memory:
    """`needed_gb` is the profile's estimate for one device. `fraction` is vLLM's share of `gpu`."""

    hardware: Hardware
    gpu: Gpu | None
    needed_gb: float | None
    fraction: float
    is_reserved: bool
    """Whether the engine takes its whole share at the start, as vLLM does on a GPU."""

    @classmethod
    def of(
        cls, profile: Profile, hardware: Hardware, on_gpu: bool, fraction: float | None, flags: Sequence[str]
    ) -> Self:
        """`fraction` and `flags` are the user's."""
        gpu = hardware.gpu if on_gpu else None
        needed_gb = profile.memory_gb and _on_one_device(profile.memory_gb, flags)
        chosen = flag_number(flags, "--gpu-memory-utilization") or fraction
        fraction = chosen or _fitting_fraction(profile.memory_fraction, needed_gb, gpu)
        return cls(hardware, gpu, needed_gb, fraction, gpu is not None and profile.engine == "vllm")

    @property
    def taken_gb(self) -> float | None:
        return self.fraction * self.gpu.total_gb if self.gpu and self.is_reserved else self.needed_gb

    @property
    def compile_jobs(self) -> int:
        """How many of FlashInfer's compilers fit beside the weights. It would start one for each core."""
        is_shared = self.gpu and self.gpu.unified
        spare_gb = self.hardware.free_gb - ((self.needed_gb or self.taken_gb or 0) if is_shared else 0)
        return max(1, min(int(spare_gb // _COMPILE_JOB_GB), self.hardware.cores, _MOST_COMPILE_JOBS))

    def shortage(self, is_held: bool = False) -> Shortage | None:
        """What is wrong, with the cure. `is_held` says that a running engine has this memory already."""
        device = self.gpu or self.hardware
        total, free, needed, taken = device.total_gb, device.free_gb, self.needed_gb, self.taken_gb
        if needed and needed > total:
            return Shortage(
                "problem",
                Notice(
                    "The profile needs about {needed:.0f} GB of memory, and there are {total:.0f}. "
                    "Choose a smaller one.",
                    needed=needed,
                    total=total,
                ),
            )
        if needed and taken and taken < needed:
            return Shortage(
                "problem",
                Notice(
                    "vLLM would get {taken:.0f} of the {needed:.0f} GB that it needs. Raise --memory-fraction.",
                    taken=taken,
                    needed=needed,
                ),
            )
        if taken is None or is_held:
            return None
        if taken > free and self.is_reserved:
            return Shortage(
                "problem",
                Notice(
                    "vLLM takes {taken:.0f} GB of memory, and {free:.0f} of {total:.0f} are free. Stop other "
                    "programs, lower --memory-fraction, or choose a smaller profile.",
                    taken=taken,
                    free=free,
                    total=total,
                ),
                certain=True,
            )
        if taken > free:
            return Shortage(
                "warning",
                Notice(
                    "The engine takes about {taken:.0f} GB of memory, and {free:.0f} of {total:.0f} are free. Stop "
                    "other programs, or it will be slow or be killed.",
                    taken=taken,
                    free=free,
                    total=total,
                ),
            )
        if self.is_reserved and self.gpu and self.gpu.unified and free - taken < _UNIFIED_HEADROOM_GB:
            return Shortage(
                "warning",
                Notice(
                    "vLLM leaves only {count:.0f} GB of the unified memory for its own processes and all others. If "
                    "it does not start, stop other programs, lower --memory-fraction, or choose a smaller profile.",
                    count=free - taken,
                ),
            )
        return None

    def __str__(self) -> str:
        device = self.gpu or self.hardware
        has = f"{device.free_gb:.0f} of {device.total_gb:.0f} GB{' of GPU memory' if self.gpu else ''} is free"
        return f"{has}; the engine takes about {self.taken_gb:.0f}." if self.taken_gb else f"{has}."


def _on_one_device(needed_gb: float, flags: Sequence[str]) -> float:
    across = flag_number(flags, "--tensor-parallel-size", "-tp") or 1
    along = flag_number(flags, "--pipeline-parallel-size", "-pp") or 1
    return needed_gb / (across * along) - (flag_number(flags, "--cpu-offload-gb") or 0)


def _fitting_fraction(usual: float, needed_gb: float | None, gpu: Gpu | None) -> float:
    """The profile's share, raised until the model fits, or lowered to leave headroom if the model still fits."""
    if gpu is None:
        return usual
    headroom_gb = _UNIFIED_HEADROOM_GB if gpu.unified else _SPARE_SHARE * gpu.total_gb
    available = math.floor(100 * (gpu.free_gb - headroom_gb) / gpu.total_gb) / 100
    least = math.ceil(100 * needed_gb / gpu.total_gb + 5) / 100 if needed_gb else _LEAST_FRACTION
    return min(max(least, min(usual, available)), GREATEST_FRACTION)
