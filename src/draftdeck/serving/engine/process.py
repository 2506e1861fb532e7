"""One launched engine: its process, its port and its log."""

import logging
import os
import re
import socket
import subprocess
import threading
import time
from collections import deque
from logging.handlers import RotatingFileHandler
from pathlib import Path

from draftdeck.messages import Notice
from draftdeck.serving.engine.blueprint import Blueprint
from draftdeck.serving.engine.child_process import ChildProcess
from draftdeck.serving.engine.choice import EngineError
from draftdeck.serving.engine.command import launch_of
from draftdeck.serving.engine.endpoint import Endpoint
from draftdeck.serving.engine.failures import PORT_TAKEN, explain_failure
from draftdeck.serving.engine.flags import HOST
from draftdeck.serving.settings import Settings

_LOG_BYTES = 5 * 2**20
_OLD_LOGS = 3
_LINE_BYTES = 8192
_TAIL_LINES = 1000
_COLOURS = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


def log_path() -> Path:
    return Settings().home / "logs" / "engine.log"


def read_log(lines: int) -> str:
    """The end of the engine's log."""
    tail: deque[str] = deque(maxlen=max(lines, 0))
    for path in (Path(f"{log_path()}.1"), log_path()):
        try:
            with path.open("rb") as file:
                file.seek(max(0, path.stat().st_size - 512 * lines - _LINE_BYTES))
                tail.extend(file.read().decode(errors="replace").splitlines())
        except OSError:
            continue
    return "\n".join(tail)


class EngineProcess:
    """Starts the engine of `blueprint` on a free loopback port. Call `stop` however it ends."""

    def __init__(self, blueprint: Blueprint, key: str) -> None:
        port = _free_port()
        self.endpoint = Endpoint(f"http://{HOST}:{port}/v1", key)
        self.launch = launch_of(blueprint, port, key)
        self.last_output = time.monotonic()
        self._blueprint = blueprint
        self._tail: deque[str] = deque(maxlen=_TAIL_LINES)
        environment = os.environ | {"PYTHONUNBUFFERED": "1"} | self.launch.environment
        self._secrets = [secret for secret in (key, environment.get("HF_TOKEN")) if secret]

        for folder in (*self.launch.folders, log_path().parent):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._log = _QuietLog(log_path(), maxBytes=_LOG_BYTES, backupCount=_OLD_LOGS, encoding="utf-8", delay=True)
        self._write(f"{time.strftime('%Y-%m-%d %H:%M:%S')} {self.launch}")
        try:
            self._process = ChildProcess(
                self.launch.command,
                cleanup=self.launch.cleanup,
                env=environment,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
            )
        except OSError as error:
            self._log.close()
            raise EngineError(
                Notice("Cannot run {program}: {error}.", program=self.launch.command[0], error=error.strerror)
            ) from None
        self._reader = threading.Thread(target=self._copy_output, name="engine-log", daemon=True)
        self._reader.start()

    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def stop(self) -> None:
        self._process.stop()
        self._reader.join(5)

    def forget_output(self) -> None:
        """What a start that succeeded wrote cannot explain a later crash."""
        self._tail.clear()

    def lost_its_port(self) -> bool:
        """Whether it ended because another program took the port first. Call it after `stop`."""
        return bool(re.search(PORT_TAKEN, "\n".join(self._tail), re.IGNORECASE))

    def explain(self) -> str:
        """Why it ended, and the cure. Call it after `stop`, when the log is whole."""
        explanation = explain_failure(list(self._tail), self._process.poll())
        drafting = self._blueprint.drafting
        if (
            drafting.method == "dspark"
            and "mtp" in self._blueprint.profile.methods
            and "no usable GPU" not in explanation
        ):
            explanation += Notice(" If DSpark is the cause, --method mtp needs no drafter.")
        elif drafting.drafter and "--drafter" not in explanation:
            explanation += Notice(" To rule out the drafter, try --method none.")
        return Notice("{message} The log is {path}.", message=explanation, path=log_path())

    def _copy_output(self) -> None:
        assert self._process.stdout
        with self._process.stdout as output:
            while raw := output.readline(_LINE_BYTES):
                self.last_output = time.monotonic()
                # A progress bar redraws its line, and only the last drawing matters.
                line = _COLOURS.sub("", raw.decode(errors="replace")).rstrip().rpartition("\r")[2]
                for secret in self._secrets:
                    line = line.replace(secret, "[hidden]")
                self._tail.append(line)
                self._write(line)
        self._log.close()

    def _write(self, line: str) -> None:
        self._log.handle(logging.makeLogRecord({"msg": line}))


class _QuietLog(RotatingFileHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk loses log lines, and must not stop the engine or flood the terminal."""


def _free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return int(probe.getsockname()[1])
