"""Runs in graphon's own environment: reads a job on stdin, runs its workflow, and prints the outputs."""

import base64
import json
import sys
from types import SimpleNamespace

from graphon.dsl import loads, node_factory, tool_runtime
from graphon.file.models import File

stored = {}


# These three do what Dify's API server does with files, and graphon's runtime leaves out.
def create_file_by_raw(_, *, file_binary, mimetype, filename):
    stored[filename] = file_binary
    return SimpleNamespace(id=filename)


def build_file_reference(_, *, mapping):
    name = mapping["tool_file_id"]
    return File(file_type="document", transfer_method="tool_file", reference=name, filename=name)


def parameters_with_file_urls(*, llm_parameters, form_values):
    return {name: map_files(value, for_plugin) for name, value in llm_parameters.items()} | form_values


def for_plugin(file):
    return file.model_dump(mode="json") | {"url": file.remote_url}


def map_files(value, convert):
    if isinstance(value, list):
        return [map_files(item, convert) for item in value]
    return convert(value) if isinstance(value, File) else value


def as_variable(value):
    if isinstance(value, list):
        return [as_variable(item) for item in value]
    if isinstance(value, dict):
        return File(
            file_type="custom", transfer_method="remote_url", remote_url=value["url"], filename=value["filename"]
        )
    return value


def with_content(file):
    return {"filename": file.filename, "base64": base64.b64encode(stored[file.filename]).decode()}


if __name__ == "__main__":
    node_factory._UnsupportedToolFileManager.create_file_by_raw = create_file_by_raw
    tool_runtime.SlimToolNodeRuntime.build_file_reference = build_file_reference
    tool_runtime._merge_invocation_parameters = parameters_with_file_urls

    job = json.load(sys.stdin)
    engine = loads(
        job["dsl"],
        credentials=job["credentials"],
        run_context={"workflow_run_id": job["run_id"]},
        start_inputs={name: as_variable(value) for name, value in job["inputs"].items()},
        workers=10,
    )
    *_, ending = engine.run()
    json.dump({name: map_files(value, with_content) for name, value in ending.outputs.items()}, sys.stdout)
