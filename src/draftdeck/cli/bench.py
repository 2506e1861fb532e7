"""`draftdeck bench`."""

from typing import Annotated

import typer

from draftdeck.cli import measurement, options
from draftdeck.cli.claims import bench_claims
from draftdeck.cli.console import say
from draftdeck.cli.engine_options import with_engine_options
from draftdeck.errors import DraftDeckError
from draftdeck.serving.engine import EngineChoice


@with_engine_options
def bench(
    choice: EngineChoice,
    sources: measurement.Sources = None,
    slides: measurement.Slides = None,
    writer: measurement.Writer = "auto",
    jobs: measurement.Jobs = None,
    last_jobs: measurement.LastJobs = None,
    quick: Annotated[bool, typer.Option("--quick", help="One round, on the first document or job.")] = False,
    rounds: Annotated[int | None, typer.Option(min=1, metavar="N", help="Runs of each arm; 2 unless --quick.")] = None,
    plain: Annotated[
        bool, typer.Option("--plain", help="Time one greedy answer with and without the drafter, instead of decks.")
    ] = False,
    prompt: Annotated[str, typer.Option(metavar="TEXT", help="Your own prompt for --plain, which it implies.")] = "",
    tokens: Annotated[int, typer.Option(min=2, metavar="N", help="The most tokens in an answer of --plain.")] = 512,
    claims: Annotated[
        bool, typer.Option("--claims", help="Score the model's judgement of true and false claims, instead.")
    ] = False,
    as_json: options.AsJson = False,
) -> None:
    """Measure seconds per deck: one call against our writer, each with and without drafting."""
    if (jobs or last_jobs) and (claims or plain or prompt):
        raise DraftDeckError("A replay sends a job's own calls. Leave out --claims, --plain and --prompt.")
    if claims:
        if sources or plain or prompt:
            raise DraftDeckError("--claims has its own passages. Leave out the documents, --plain and --prompt.")
        bench_claims(choice, as_json)
        return
    from draftdeck.measuring import tuning

    rounds = rounds or (1 if quick else 2)
    if plain or prompt:
        if sources:
            raise DraftDeckError("--plain times a prompt, not decks. Leave out the documents, or give --prompt.")
        with measurement.engine_to_measure(choice) as (session, change):
            answers = tuning.bench_prompt(session, prompt, tokens, rounds=rounds, change=change, say=say)
            measurement.show(answers, as_json)
        return
    workload_for = measurement.read_workload(sources, slides, writer, jobs, last_jobs, quick)
    with measurement.engine_to_measure(choice) as (session, change):
        result = tuning.bench(session, workload_for(session), rounds=rounds, change=change, say=say)
        measurement.show(result, as_json)
