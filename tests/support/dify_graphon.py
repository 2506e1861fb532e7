"""Runs a workflow in graphon, Dify's own engine, against running plugins."""

import json
import os
import socketserver
import subprocess
import threading
from pathlib import Path

import yaml

from tests.support.dify_daemon import PATIENCE, PluginError, uv
from tests.support.places import ROOT

# graphon declares document readers and tokenizers of several gigabytes, which our nodes never import.
_GRAPHON = "graphon==0.8.0"
_ITS_NEEDS = [
    "charset-normalizer",
    "httpx",
    "json-repair",
    "jsonschema",
    "pyyaml",
    "orjson==3.13.0",
    "pydantic-extra-types==2.11.1",
]
_RUNNER = Path(__file__).with_name("dify_graphon_runner.py")


class Graphon:
    """graphon reaches plugins through a program, which here is a relay to a server in the test's process."""

    def __init__(self, folder, provider, tools, installed):
        self._folder, self._provider, self._tools, self._installed = folder, provider, tools, installed
        self._python = folder / "venv" / "bin" / "python"
        uv("venv", "--no-project", "--python", "3.12", folder / "venv")
        uv("pip", "install", "--python", self._python, "--no-deps", _GRAPHON)
        uv("pip", "install", "--python", self._python, "--constraints", ROOT / "constraints.txt", *_ITS_NEEDS)
        relay = folder / "relay"
        relay.write_text(
            f'#!/bin/sh\nexec "{self._python}" -I -S "{_RUNNER.with_name("dify_graphon_relay.py")}" "$@"\n'
        )
        relay.chmod(0o755)

    def run(self, workflow, credentials, run_id, variables=(), **inputs):
        """Returns the outputs of the end node, with a file as its name and its bytes in base64.

        Beside them stand the text that was `streamed` before the last tool ended, and the `conversation`'s variables.
        `variables` are what Dify's API server would supply, by names such as `sys.query`.
        """
        dsl = yaml.safe_load(workflow.read_bytes())
        for node in dsl["workflow"]["graph"]["nodes"]:
            if node["data"]["type"] == "knowledge-retrieval":
                # That node is the API server's, so one that does nothing takes its place in the graph.
                node["data"] = {"type": "variable-aggregator", "title": "", "output_type": "string", "variables": []}
        for dependency in dsl["dependencies"]:
            identifier = dependency["value"]["plugin_unique_identifier"]
            link = self._folder / "plugins" / identifier.replace(":", "-")
            link.parent.mkdir(parents=True, exist_ok=True)
            link.unlink(missing_ok=True)
            link.symlink_to(self._installed["tools" if "_tools:" in identifier else "provider"])
        # Dify's API server gives every field of the form a value: its default, or null.
        form = dsl["workflow"]["graph"]["nodes"][0]["data"]["variables"]
        job = {
            "dsl": yaml.safe_dump(dsl),
            "variables": dict(variables),
            "run_id": run_id,
            "inputs": {field["variable"]: field.get("default") for field in form} | inputs,
            "credentials": {
                "model_credentials": [{"vendor": "draftdeck", "values": credentials}],
                "tool_credentials": [{"provider": "draftdeck_tools", "values": credentials}],
                "slim": {"plugin_folder": str(self._folder / "plugins")},
            },
        }
        with socketserver.ThreadingTCPServer(("127.0.0.1", 0), self._serve) as server:
            threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
            relay = {"SLIM_BINARY_PATH": str(self._folder / "relay"), "RELAY_PORT": str(server.server_address[1])}
            result = subprocess.run(
                [self._python, "-I", _RUNNER],
                input=json.dumps(job),
                env={"PATH": os.defpath, **relay},
                capture_output=True,
                text=True,
                timeout=PATIENCE,
            )
            server.shutdown()
        if result.returncode:
            raise WorkflowError(result.stderr[-3000:])
        return json.loads(result.stdout)

    def _serve(self, connection, *_):
        with connection.makefile("rw", encoding="utf-8") as stream:
            for line in self._answer(**json.loads(stream.readline())):
                print(json.dumps(line), file=stream, flush=True)

    def _answer(self, action, data):
        if action == "extract":
            folder = self._installed["tools"]
            declaration = yaml.safe_load((folder / "tools" / "draftdeck_tools.yaml").read_bytes())
            declaration["tools"] = [yaml.safe_load((folder / path).read_bytes()) for path in declaration["tools"]]
            yield {"data": {"manifest": {"tool": declaration}}}
            return
        try:
            for chunk in (self._tools if "tool" in action else self._provider).request(action, **data):
                yield {"event": "chunk", "data": chunk}
            yield {"event": "done"}
        except PluginError as error:
            yield {"event": "error", "data": {"code": error.kind, "message": str(error)}}


class WorkflowError(Exception):
    """The run failed; the message is the end of graphon's traceback."""
