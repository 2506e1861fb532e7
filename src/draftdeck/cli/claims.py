"""`draftdeck bench --claims`."""

from dataclasses import asdict

from draftdeck.cli.console import print_json, stdout
from draftdeck.cli.model_job import model_job
from draftdeck.making.audit.scores import score_claims
from draftdeck.pipeline import new_job_id
from draftdeck.serving.engine import EngineChoice


def bench_claims(choice: EngineChoice, as_json: bool) -> None:
    with model_job(new_job_id("claims"), choice, None, "check") as job:
        scores = {"model": score_claims(job.model, job.control), "figures_only": score_claims(None, job.control)}
        job.report(None)
    if as_json:
        print_json({name: asdict(score) for name, score in scores.items()})
        return
    for mistake in scores["model"].mistakes:
        stdout.print(f"Misjudged: {mistake}", soft_wrap=True)
    for name, score in zip(("With the model", "By figures alone"), scores.values(), strict=True):
        stdout.print(
            f"{name}: caught {score.caught} of {score.false_claims} false claims, "
            f"refused {score.refused} of {score.true_claims} true ones, left {score.unchecked} unchecked.",
            soft_wrap=True,
        )
