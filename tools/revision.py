"""What Revise deck and Revise slide share."""

from draftdeck.pipeline import Model, revise_deck, uploaded_images
from tools.delivery import Result, deck_result
from tools.design import chosen_design
from tools.job import Job
from tools.sources import given_sources


def revision_result(job: Job, model: Model, slide: int | None) -> Result:
    given, design, sources = job.parameters, chosen_design(job), given_sources(job)
    outcome = revise_deck(
        given.deck(),
        slide,
        given.text("instruction"),
        model,
        design,
        uploaded_images(sources.pictures | given.images()),
        job.control,
        writer=given.writer(),
        documents=sources.documents,
        kind=given.text("kind"),
    )
    return deck_result(job, outcome)
