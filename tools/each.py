"""Write deck with `each`: a file for each value of a column."""

from pathlib import PurePosixPath

from draftdeck.errors import DraftDeckError
from draftdeck.messages import Notice, in_file
from draftdeck.pipeline import Design, Outcome, make_decks
from draftdeck.pipeline.each import as_one_job, file_names, split_sources
from tools.delivery import Result, check_returnable
from tools.job import Job
from tools.model import chosen_model
from tools.sources import Sources


def each_result(job: Job, sources: Sources, design: Design) -> Result:
    """`markdown` stays empty, so that no later node can put all the decks' figures into one."""
    given = job.parameters
    brief = sources.brief(given)
    split = split_sources(brief, given.text("each"), design, job.control, sources.documents)
    stem = given.text("filename") or PurePosixPath(sources.documents[0].name).stem
    names, made, errors = file_names(stem, split.owners.values), dict[str, Outcome](), list[str]()
    for deck in make_decks(brief, split, chosen_model(job), design, job.control, compare=given.flag("compare")):
        for warning in deck.shared_warnings:
            job.warn(warning)
        if not deck.outcome:
            errors.append(deck.error)
            continue
        try:
            check_returnable(deck.outcome.pptx)
            made[deck.value] = deck.outcome
        except DraftDeckError as error:
            errors.append(in_file(names[deck.value], error.args[0]))
    if not made:
        raise DraftDeckError(errors[0])
    whole = as_one_job(list(made.values()))
    job.language = whole.deck.lang or job.language
    files = {names[value]: outcome.pptx for value, outcome in made.items()}
    if given.flag("return_images"):
        files |= {PurePosixPath(path).name: data for one in made.values() for path, data in one.images.items()}
    decks = [
        {"value": value, "filename": names[value], "slides": outcome.slides, "markdown": outcome.markdown}
        for value, outcome in made.items()
    ]
    return Result(
        Notice('{count} decks, one for each "{column}".', count=len(made), column=split.owners.column),
        {"markdown": "", "slides": whole.slides, "writer": whole.writer, "decks": decks},
        [*errors, *(in_file(names[value], text) for value, one in made.items() for text in one.warnings)],
        [Notice("{name}: {slides} slides.", name=names[value], slides=one.slides) for value, one in made.items()],
        files,
        whole,
    )
