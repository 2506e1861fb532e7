"""Runs in vLLM's own environment: puts schemas and grammars through its request validation and its grammar backend."""

import json
import sys
from pathlib import Path
from types import SimpleNamespace


def main(model, structured_outputs_config, cases, results):
    from transformers import AutoConfig, AutoTokenizer
    from vllm.config import StructuredOutputsConfig
    from vllm.sampling_params import RepetitionDetectionParams, SamplingParams, StructuredOutputsParams
    from vllm.v1.structured_output.backend_types import StructuredOutputOptions
    from vllm.v1.structured_output.backend_xgrammar import XgrammarBackend

    tokenizer = AutoTokenizer.from_pretrained(model)
    outputs = StructuredOutputsConfig(**json.loads(structured_outputs_config))
    model_config = SimpleNamespace(is_diffusion=False, hf_config=AutoConfig.from_pretrained(model))
    config = SimpleNamespace(structured_outputs_config=outputs, model_config=model_config, speculative_config=None)
    backend = XgrammarBackend(config, tokenizer, len(tokenizer))

    def accepted(constraint, kind, source, loop, texts):
        request = SamplingParams(structured_outputs=StructuredOutputsParams(**constraint), repetition_detection=loop)
        request._validate_structured_outputs(model_config, outputs, tokenizer)
        grammar = backend.compile_grammar(kind, source)
        replies = [[*tokenizer.encode(text, add_special_tokens=False), tokenizer.eos_token_id] for text in texts]
        return [grammar.validate_tokens(tokens) == tokens for tokens in replies]

    def verdict(schema, fields, texts):
        loop = RepetitionDetectionParams(**fields["repetition_detection"])
        as_schema = accepted({"json": schema}, StructuredOutputOptions.JSON, json.dumps(schema), loop, texts)
        ours = fields["structured_outputs"]
        return {
            "schema": as_schema,
            "grammar": accepted(ours, StructuredOutputOptions.GRAMMAR, ours["grammar"], loop, texts),
        }

    verdicts = {}
    for name, case in json.loads(Path(cases).read_text()).items():
        try:
            verdicts[name] = verdict(**case)
        except Exception as error:
            verdicts[name] = {"error": repr(error)}
    Path(results).write_text(json.dumps(verdicts))


if __name__ == "__main__":
    main(*sys.argv[1:])
