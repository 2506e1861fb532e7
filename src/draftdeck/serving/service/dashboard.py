"""Keeps the dashboard's process running beside the gateway, which does not depend on it."""

import subprocess
import sys
import time
from collections.abc import Callable

from draftdeck.serving.engine import ChildProcess
from draftdeck.serving.service.folder import data_folder

_MAX_QUICK_FAILURES = 3
_STEADY_SECONDS = 300


class Dashboard:
    def __init__(self, host: str, port: int, say: Callable[[str], None]) -> None:
        self._command = [sys.executable, "-P", "-m", "draftdeck_dashboard", "--host", host, "--port", str(port)]
        self._log = data_folder() / "logs" / "dashboard.log"
        self._say = say
        self._failures = 0
        self._started_at = 0.0
        self._process: ChildProcess | None = None

    def start(self) -> None:
        self._started_at = time.monotonic()
        try:
            self._log.parent.mkdir(exist_ok=True)
            if self._log.exists():
                self._log.replace(self._log.with_suffix(".log.1"))
            with self._log.open("wb") as log:
                self._process = ChildProcess(self._command, stdout=log, stderr=subprocess.STDOUT)
        except OSError as error:
            self._say(f"Warning: the dashboard cannot start: {error}. The gateway goes on.")

    def tend(self) -> None:
        """Starts it again if it has ended, unless it keeps doing so."""
        if self._process is None or self._process.poll() is None:
            return
        self.close()
        self._failures = 1 if time.monotonic() - self._started_at > _STEADY_SECONDS else self._failures + 1
        if self._failures < _MAX_QUICK_FAILURES:
            self._say("The dashboard ended. Starting it again.")
            self.start()
        else:
            self._say(f"Warning: the dashboard keeps failing; see {self._log}. The gateway goes on.")

    def close(self) -> None:
        if self._process:
            self._process.stop()
            self._process = None
