"""Runs in vLLM's own environment: reads commands as JSON, and prints what vLLM's parser and config make of each."""

import json
import sys
from pathlib import Path

import vllm.platforms

# 0.27.1 does not read VLLM_TARGET_DEVICE at run time, and builds no parser without a platform.
if vllm.__version__ == "0.27.1":
    vllm.platforms.builtin_platform_plugins["cpu"] = lambda: "vllm.platforms.cpu.CpuPlatform"
    vllm.platforms._current_platform = None


def verdict(parser, command, words):
    from vllm.config import ParallelConfig
    from vllm.engine.arg_utils import AsyncEngineArgs

    arguments = parser.parse_args(words)
    command.validate(arguments)
    arguments.model = arguments.model_tag
    engine = AsyncEngineArgs.from_cli_args(arguments)
    drafting = engine.create_speculative_config(engine.create_model_config(), ParallelConfig())
    if drafting is None:
        return {"method": None}
    draft = drafting.draft_model_config
    return {
        "method": drafting.method,
        "depth": drafting.num_speculative_tokens,
        "architecture": draft and draft.architectures[0],
    }


def main(commands, results):
    from vllm.entrypoints.cli.serve import ServeSubcommand
    from vllm.utils.argparse_utils import FlexibleArgumentParser

    parser, command = FlexibleArgumentParser(), ServeSubcommand()
    command.subparser_init(parser.add_subparsers())
    verdicts = {}
    for name, words in json.loads(commands.read_text()).items():
        try:
            verdicts[name] = verdict(parser, command, words)
        except (Exception, SystemExit) as error:
            verdicts[name] = {"error": repr(error)}
    results.write_text(json.dumps(verdicts))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
