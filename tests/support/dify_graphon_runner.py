"""Runs in graphon's own environment: reads a job on stdin, runs its workflow, and prints the outputs."""

import base64
import json
import sys
from types import SimpleNamespace

from graphon.dsl import loads, node_factory, tool_runtime
from graphon.engine.filter import EngineEventFilterContext, ResponseStreamFilter, filter_engine_events
from graphon.engine_events.node import NodeRunStreamChunkEvent, NodeRunSucceededEvent
from graphon.file.models import File
from graphon.variables.segments import ArrayFileSegment

stored = {}


# These do what Dify's API server does with files, and graphon's runtime leaves out.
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
    value = value.value if isinstance(value, ArrayFileSegment) else value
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


def streamed_early(events):
    """The text that users saw while a tool was still at work."""
    ends = [at for at, one in enumerate(events) if isinstance(one, NodeRunSucceededEvent) and one.node_type == "tool"]
    return "".join(one.chunk for one in events[: max(ends, default=0)] if isinstance(one, NodeRunStreamChunkEvent))


if __name__ == "__main__":
    node_factory._UnsupportedToolFileManager.create_file_by_raw = create_file_by_raw
    tool_runtime.SlimToolNodeRuntime.build_file_reference = build_file_reference
    tool_runtime._merge_invocation_parameters = parameters_with_file_urls
    File.generate_url = lambda file, **_: f"/files/{file.filename}"

    job = json.load(sys.stdin)
    engine = loads(
        job["dsl"],
        credentials=job["credentials"],
        run_context={"workflow_run_id": job["run_id"]},
        start_inputs={name: as_variable(value) for name, value in job["inputs"].items()},
        workers=10,
    )
    pool = engine.runtime_state.variable_pool
    for name, value in job["variables"].items():
        pool.add(name.split("."), value)
    context = EngineEventFilterContext.from_engine(engine)
    events = list(filter_engine_events(engine.run(), context=context, filters=[ResponseStreamFilter()]))
    outputs = {name: map_files(value, with_content) for name, value in events[-1].outputs.items()}
    json.dump(
        outputs | {"streamed": streamed_early(events), "conversation": pool.get_by_prefix("conversation")}, sys.stdout
    )
