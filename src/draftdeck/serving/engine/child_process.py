"""A child process that never outlives us, even when we are killed with `kill -9`.

A reaper, which is this file run as a script, holds the reading end of a pipe from us. However we end, the system
closes that pipe; the reaper then ends the child's whole process group.
"""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

_CLEANUP_SECONDS = 60.0


class ChildProcess:
    """Runs `command` in a process group of its own. `cleanup` runs once the group has ended, to remove a container.

    The other options are `subprocess.Popen`'s.
    """

    def __init__(
        self, command: Sequence[str], *, cleanup: Sequence[str] = (), grace_seconds: float = 10, **options: Any
    ) -> None:
        self._grace_seconds = grace_seconds
        self._reaper = subprocess.Popen(
            [sys.executable, "-I", "-S", __file__, str(grace_seconds), *cleanup],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
        )
        try:
            self._child = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True, **options)
        except BaseException:
            self._reaper.communicate()
            raise
        assert self._reaper.stdin
        self._pipe = self._reaper.stdin
        self._pipe.write(str(self._child.pid).encode())
        self.pid = self._child.pid
        self.stdout = self._child.stdout

    def poll(self) -> int | None:
        """The exit status, or None while the child runs."""
        return self._child.poll()

    def stop(self) -> None:
        """Ends the whole group, politely at first, and waits for that. Also call it after the child has ended."""
        if self._pipe.closed:
            return
        self._pipe.close()
        if self._reaper.poll() is not None:
            _signal_group(self.pid, force=True)
        try:
            self._child.wait(2 * self._grace_seconds)
        except subprocess.TimeoutExpired:
            _signal_group(self.pid, force=True)
            self._child.wait()
        self._reaper.wait()


def _signal_group(leader: int, *, force: bool) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/T", "/F", "/PID", str(leader)], capture_output=True, check=False)
        else:
            os.killpg(leader, signal.SIGKILL if force else signal.SIGTERM)


def _group_exists(leader: int) -> bool:
    try:
        os.killpg(leader, 0)
    except (OSError, AttributeError):
        return False
    # An ended worker stays in its group until it is reaped, which in a container may be never.
    states = []
    for record in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError, ValueError):
            state, _, group, *_ = record.read_bytes().rpartition(b")")[2].split()
            states += [state] if int(group) == leader else []
    return set(states) != {b"Z"}


def _watch(grace_seconds: float, cleanup: Sequence[str]) -> None:
    # systemd signals every process of a service at once, and the reaper must be the last to go.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if not (told := sys.stdin.read()):
        return
    leader = int(told)
    _signal_group(leader, force=False)
    deadline = time.monotonic() + grace_seconds
    while _group_exists(leader):
        if time.monotonic() > deadline:
            _signal_group(leader, force=True)
            break
        time.sleep(0.03)
    if cleanup:
        subprocess.run(cleanup, timeout=_CLEANUP_SECONDS, check=False)


if __name__ == "__main__":
    _watch(float(sys.argv[1]), sys.argv[2:])
