"""`draftdeck bench`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer

from draftdeck.cli import measurement, options
from draftdeck.cli.claims import bench_claims
from draftdeck.cli.console import say
from draftdeck.cli.engine_options import with_engine_options
from draftdeck.errors import DraftDeckError
from draftdeck.serving.engine import EngineChoice

if TYPE_CHECKING:
    from draftdeck.measuring.tuning import Workload
    from draftdeck.serving.service import Session


@with_engine_options
def bench(
    choice: EngineChoice,
    sources: measurement.Sources = None,
    profile: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="A built-in profile, your own, or a TOML file. Repeat it to compare profiles on the same work.",
            rich_help_panel="Engine",
        ),
    ] = None,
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
    rounds = rounds or (1 if quick else 2)
    if profile and len(profile) > 1:
        if jobs or last_jobs or claims or plain or prompt:
            raise DraftDeckError(
                "Profiles are compared on decks. Leave out --job, --last-jobs, --claims, --plain and --prompt."
            )
        # Even a quick comparison keeps every document, since the built-in ones differ in language.
        workload_for = measurement.read_workload(sources, slides, writer, None, None, quick=False)
        _compare_profiles(profile, choice, workload_for, rounds, quick, as_json)
        return
    choice = EngineChoice.checked(**choice.given(), profile=profile[0] if profile else None)
    if (jobs or last_jobs) and (claims or plain or prompt):
        raise DraftDeckError("A replay sends a job's own calls. Leave out --claims, --plain and --prompt.")
    if claims:
        if sources or plain or prompt:
            raise DraftDeckError("--claims has its own passages. Leave out the documents, --plain and --prompt.")
        bench_claims(choice, as_json)
        return
    from draftdeck.measuring import tuning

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


def _compare_profiles(
    profiles: list[str],
    shared: EngineChoice,
    workload_for: Callable[["Session"], "Workload"],
    rounds: int,
    quick: bool,
    as_json: bool,
) -> None:
    from draftdeck.measuring.tuning.profiles import bench_profiles, downloads, profile_choices
    from draftdeck.serving.service import find_session

    served = find_session()
    choices = profile_choices(profiles, shared, served.status().run if served else None)
    for line in list(downloads(choices)):
        say(line)
    if served:
        say("`draftdeck serve` holds other jobs while another profile runs, and gets its own back at the end.")
    with measurement.engine_to_measure(shared if served else choices[0]) as (session, change):
        workload = workload_for(session)
        result = bench_profiles(session, workload, choices, rounds=rounds, quick=quick, change=change, say=say)
        measurement.show(result, as_json)
