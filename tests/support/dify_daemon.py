"""Stands in for Dify's plugin daemon: installs a built package, runs it, and talks to it over stdio."""

import base64
import json
import os
import queue
import subprocess
import threading
import time
import uuid
import zipfile
from dataclasses import dataclass

from uv import find_uv_bin

PROVIDER = "draftdeck/draftdeck/draftdeck"
SERVED_MODEL = {
    "provider": PROVIDER,
    "model": "draftdeck",
    "model_type": "llm",
    "mode": "chat",
    "completion_params": {},
}
PATIENCE = 300


def uv(*arguments, **options):
    subprocess.run([find_uv_bin(), "--quiet", *map(str, arguments)], check=True, **options)


def install(package, folder):
    """Unpacks a package, and gives it an environment that holds only what its own requirements.txt names."""
    with zipfile.ZipFile(package) as archive:
        archive.extractall(folder)
    uv("venv", "--no-project", "--python", "3.12", folder / ".venv")
    uv("pip", "install", "--python", ".venv", "--requirements", "requirements.txt", cwd=folder)
    return folder


class PluginError(Exception):
    """What a plugin raised. `kind` is the class name, by which Dify picks its own error class."""

    def __init__(self, error):
        super().__init__(error["message"])
        self.kind = error["error_type"]


@dataclass
class ToolResult:
    files: dict[str, bytes]
    mime_types: dict[str, str]
    variables: dict
    text: str
    progress: str = ""


class Plugin:
    """A running plugin. `ask_model` answers its reverse calls with chunks, or fails one with a `PluginError`."""

    def __init__(self, folder, **environment):
        self.ask_model = None
        self.heartbeats = []
        self.stray_output = []
        self._sessions = {}
        self._writing = threading.Lock()
        self._ready = threading.Event()
        self._process = subprocess.Popen(
            [folder / ".venv" / "bin" / "python", "-m", "main"],
            cwd=folder,
            env={"PATH": os.defpath, "INSTALL_METHOD": "local", "HEARTBEAT_INTERVAL": "0.05", **environment},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def __enter__(self):
        self._ready.wait(PATIENCE)
        assert self.heartbeats, "the plugin did not start"
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._reader.join()
        self._process.communicate()
        assert not self.stray_output

    def request(self, action, **data):
        """Yields what the plugin streams in answer."""
        session = uuid.uuid4().hex
        inbox = self._sessions[session] = queue.SimpleQueue()
        kind = "tool" if "tool" in action else "model"
        self._send(session, "request", {"type": kind, "action": action, "user_id": "user", **data})
        while (message := inbox.get(timeout=PATIENCE))["type"] != "end":
            if message["type"] == "error":
                raise PluginError(message["data"])
            if message["type"] == "mock failed":
                raise message["data"]
            if message["type"] == "invoke":
                threading.Thread(target=self._answer, args=(session, message["data"]), daemon=True).start()
            else:
                yield message["data"]

    def model(self, action, credentials, model="draftdeck", **data):
        return self.request(
            action, provider="draftdeck", model_type="llm", model=model, credentials=credentials, **data
        )

    def tool(self, name, credentials=None, on_progress=lambda line: None, **parameters):
        result = ToolResult({}, {}, {}, "")
        for item in self.request(
            "invoke_tool",
            provider="draftdeck_tools",
            tool=name,
            credentials=credentials or {},
            credential_type="api-key",
            tool_parameters=parameters,
        ):
            message = item["message"]
            if item["type"] == "blob_chunk":
                filename = item["meta"]["filename"]
                result.files[filename] = result.files.get(filename, b"") + base64.b64decode(message["blob"])
                result.mime_types[filename] = item["meta"]["mime_type"]
            elif item["type"] == "variable" and message["stream"]:
                assert message["variable_name"] == "progress"
                result.progress += message["variable_value"]
                on_progress(message["variable_value"])
            elif item["type"] == "variable":
                result.variables[message["variable_name"]] = message["variable_value"]
            elif item["type"] == "json":
                assert message["json_object"] == result.variables
            else:
                result.text += message["text"]
        return result

    def _answer(self, session, call):
        def respond(event, message="", data=None):
            body = {"backwards_request_id": call["backwards_request_id"], "event": event, "message": message}
            self._send(session, "backwards_response", body | {"data": data})

        try:
            for chunk in self.ask_model(call["request"]):
                respond("response", data=chunk)
            respond("end")
        except PluginError as error:
            respond("error", str(error))
        except BaseException as error:
            # The plugin would wait for its whole time limit, and then hide the mock's fault behind a fall-back.
            self._sessions[session].put({"type": "mock failed", "data": error})
            respond("error", repr(error))

    def _send(self, session, event, data):
        with self._writing:
            if self._process.poll() is None:
                line = {"session_id": session, "app_id": "app", "event": event, "data": data}
                self._process.stdin.write(json.dumps(line).encode() + b"\n")
                self._process.stdin.flush()

    def _read(self):
        for line in filter(bytes.strip, self._process.stdout):
            try:
                event = json.loads(line)
            except ValueError:
                self.stray_output.append(line)
                continue
            if event.get("event") == "heartbeat":
                self.heartbeats.append(time.monotonic())
                self._ready.set()
            elif event.get("event") == "session":
                self._sessions[event["session_id"]].put(event["data"])
        self._ready.set()
        for inbox in self._sessions.values():
            inbox.put({"type": "error", "data": {"error_type": "Exited", "message": "The plugin exited."}})


def through(provider, credentials):
    """Returns an `ask_model` that passes reverse calls to the provider plugin, as Dify's API server does."""

    def ask_model(call):
        assert call["provider"] == PROVIDER
        return provider.model(
            "invoke_llm",
            credentials,
            call["model"],
            model_parameters=call["completion_params"],
            **{name: call[name] for name in ("prompt_messages", "tools", "stop", "stream")},
        )

    return ask_model
