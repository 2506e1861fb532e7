"""A program that stands in for `vllm serve` or `llama-server`: restarts take a moment, and a test sees what was asked.

Its model folder holds `rules.json`, which says how each method behaves, and gets `journal.jsonl`.
"""

import json
import sys
import threading
import time
from pathlib import Path

from tests.support.grammars import schema_in
from tests.support.replay import ReplayEngine, Say, capture

ONE_CALL_SLIDE = {"title": "Tickets rose 18%", "bullets": ["Overtime cost $62,000", "Some 77 agents left"]}
LLAMA_FLAGS = (
    "--model --alias --host --port --ctx-size --parallel --threads --threads-batch --metrics --jinja --cache-ram "
    "--slot-save-path --flash-attn --spec-type ngram-simple --spec-draft-n-max --spec-ngram-simple-size-n "
    "--spec-ngram-simple-size-m"
)


def install_llama(folder, **rules):
    """Here a rule may also be named for the value of `--flash-attn`: on, off or auto."""
    install(folder, **rules)
    (folder / "model" / "model.gguf").write_text("GGUF")
    program = folder / "llama-server"
    program.write_text(f'#!/bin/sh\n[ $# = 1 ] && echo {LLAMA_FLAGS} || exec "{folder / "vllm"}" "$@"\n')
    program.chmod(0o755)
    return ["--profile", "llama.cpp", "--model", folder / "model" / "model.gguf", "--program", program]


def install(folder, **rules):
    """Returns the flags that launch it. A method's rule is a delay in seconds, "crash", "refuse" or "loop"."""
    model = folder / "model"
    model.mkdir()
    for name in ("config.json", "tokenizer.json", "model.safetensors"):
        (model / name).write_text("{}")
    set_rules(folder, **rules)
    program = folder / "vllm"
    root = Path(__file__).parents[2]
    program.write_text(f'#!/bin/sh\nPYTHONPATH="{root}" exec "{sys.executable}" "{__file__}" "$@"\n')
    program.chmod(0o755)
    return ["--profile", "vllm", "--model", model, "--program", program, "--engine-version", "0.32.0"]


def set_rules(folder, **rules):
    (folder / "model" / "rules.json").write_text(json.dumps(rules))


def journal(folder):
    """What happened, in order: each entry has a `kind` (start, warm-up, one call, writer, prompt) and a `method`."""
    path = folder / "model" / "journal.jsonl"
    return [json.loads(line) for line in path.read_text().split("\n")[:-1]] if path.exists() else []


def reply_to(body):
    """The kind of a call, and a reply that fits its schema."""
    schema = schema_in(body)
    if "grammar" in body:
        return _reply_to_grammar(body)
    if schema is None:
        return "prompt", "def merge_sort(items):\n    return "
    if schema["type"] == "array":
        return "warm-up", "[]"
    if "compact JSON" in body["messages"][0]["content"]:
        slides = [ONE_CALL_SLIDE] * schema["properties"]["slides"]["minItems"]
        return "one call", json.dumps({"title": "Review", "slides": slides})
    if "claims" in schema["properties"]:
        return "check", json.dumps({"claims": [{"evidence": "P1", "reason": "It says so.", "verdict": "ok"}]})
    from tests.support.scripted import answer

    return "writer", answer(body["messages"], schema)


def _reply_to_grammar(body):
    """Enough for decks of two slides."""
    if "compact JSON" in body["messages"][0]["content"]:
        return "one call", json.dumps({"title": "Review", "slides": [ONE_CALL_SLIDE]})
    if len(body["messages"]) == 1:
        return "warm-up", "[]"
    return "writer", json.dumps({"title": "Tickets rose", "points": ["Tickets rose 18%"]})


def _serve(model, flags):
    config = json.loads(flags.get("--speculative-config", '{"method": "none"}'))
    method, attention = "ngram" if "--spec-type" in flags else config["method"], flags.get("--flash-attn", "auto")

    def record(kind, **facts):
        with (model / "journal.jsonl").open("a") as file:
            file.write(json.dumps({"kind": kind, "method": method, "attention": attention, **facts}) + "\n")
        rules = json.loads((model / "rules.json").read_text())
        return rules.get(attention) or rules.get(method.removesuffix("_gpu"), 0)

    def answer(seen):
        kind, text = reply_to(seen.body)
        rule = record(kind, body=seen.body)
        if (kind, rule) == ("one call", "loop"):
            return Say('{"title":"Review","slides":[{"title":"' + "It rose. " * seen.body["max_tokens"], "length")
        if kind in ("writer", "one call"):
            if rule == "refuse":
                return capture("vllm-0.32/err_model.json")
            time.sleep(0 if rule == "loop" else rule)
        return Say(text + method if kind == "prompt" else text, steps=0 if method == "none" else 2)

    if record("start", config=config) == "crash":
        sys.exit("ValueError: this drafter does not fit the model")
    with ReplayEngine(answer, "llama.cpp" if "--ctx-size" in flags else "vllm", port=int(flags["--port"])):
        threading.Event().wait()


if __name__ == "__main__":
    model = Path(sys.argv[2])
    _serve(model if model.is_dir() else model.parent, dict(zip(sys.argv, sys.argv[1:], strict=False)))
