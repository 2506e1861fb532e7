"""`draftdeck make --each`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from draftdeck.cli.console import print_json, say, warn
from draftdeck.cli.files import check_output, markdown_beside
from draftdeck.cli.model_job import model_job, save_deck
from draftdeck.errors import DraftDeckError
from draftdeck.pipeline import Brief, Design, Outcome, make_decks, new_job_id
from draftdeck.pipeline.each import as_one_job, file_names, split_sources
from draftdeck.serving.engine import EngineChoice


def make_each(
    brief: Brief,
    column: str,
    design: Design,
    choice: EngineChoice,
    output: Path,
    inputs: Sequence[Path],
    *,
    compare: bool,
    time_limit: float | None,
    force: bool,
    as_json: bool,
) -> None:
    """Saves each deck when it is done, and fails at the end if any could not be made."""
    split = split_sources(brief, column, design)
    paths = {value: output.with_name(name) for value, name in file_names(output.stem, split.owners.values).items()}
    for path in paths.values():
        check_output(path, inputs)
    decks, outcomes, shared = list[dict[str, Any]](), list[Outcome](), list[str]()
    with model_job(new_job_id(output.stem), choice, time_limit, "deck") as job:
        for number, deck in enumerate(make_decks(brief, split, job.model, design, job.control, compare=compare), 1):
            for warning in deck.shared_warnings[len(shared) :]:
                warn(warning)
            path, shared, outcome, error = paths[deck.value], list(deck.shared_warnings), deck.outcome, deck.error
            markdown = markdown_beside(path, inputs)
            try:
                if outcome:
                    save_deck(outcome, path, markdown, force=force)
            except (DraftDeckError, OSError) as failure:
                outcome, error = None, f"{path} was not saved: {failure}"
            if not outcome:
                warn(error)
                decks.append({"value": deck.value, "error": error})
                continue
            for warning in outcome.warnings:
                warn(f"{deck.value}: {warning}")
            say(f"{path}: {outcome.slides} slides ({number} of {len(paths)})")
            outcomes.append(outcome)
            files = {"output": str(path), "markdown": str(markdown)}
            decks.append({"value": deck.value, **files, "slides": outcome.slides, "warnings": outcome.warnings})
        if not outcomes:
            raise DraftDeckError(decks[0]["error"])
        figures = job.report(as_one_job(outcomes))
    say(f"{len(outcomes)} decks in {figures['seconds']:.1f} s")
    if as_json:
        print_json(figures | {"each": decks, "warnings": shared})
    if failed := [one["value"] for one in decks if "error" in one]:
        raise DraftDeckError(f"No deck was made for {', '.join(failed)}. The others are saved.")
