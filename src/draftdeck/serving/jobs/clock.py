"""The time of day, read so that a difference between two readings is a true duration."""

import time

_JUMP_SECONDS = 0.5


class Clock:
    """Runs with the monotonic clock, and follows the system's only when asked to."""

    def __init__(self) -> None:
        self._offset = time.time() - time.monotonic()

    def now(self) -> float:
        return self.time_of(time.monotonic())

    def time_of(self, monotonic: float) -> float:
        return monotonic + self._offset

    def follow_jump(self) -> float:
        """Returns by how many seconds the system's clock has been set since the last time, mostly 0."""
        jump = time.time() - self.now()
        if abs(jump) < _JUMP_SECONDS:
            return 0
        self._offset += jump
        return jump
