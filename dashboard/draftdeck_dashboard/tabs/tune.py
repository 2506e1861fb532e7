"""The depth curve of the latest tuning, and starting another."""

import gradio as gr

from draftdeck.errors import DraftDeckError
from draftdeck.measuring.tuning import latest_tuning, tune, why_undecided
from draftdeck.serving.service import Session
from draftdeck_dashboard.panels import draw, live_panel, refusals_shown, still_panel
from draftdeck_dashboard.site import Site, required_session, running_engine
from draftdeck_dashboard.words import Words


def build(site: Site, t: Words) -> None:
    task = site.tuning

    def result(t: Words) -> str:
        run = running_engine()
        tuning = latest_tuning(run.model if run else None, unfinished=task.state == "running")
        return draw("tune", t, tuning=tuning, why_undecided=why_undecided)

    def start(minutes: float | None, resume: bool) -> str:
        with refusals_shown(t):
            session, seconds = required_session(t), 60 * (minutes or 1)
            site.start(task, lambda: tune_or_fail(session, seconds, resume), t)
        return progress(t)

    def tune_or_fail(session: Session, seconds: float, resume: bool) -> None:
        tuning = tune(session, budget_seconds=seconds, resume=resume, say=task.lines.append, cancel=task.cancel)
        if not tuning.winner:
            raise DraftDeckError(why_undecided(tuning))

    def progress(t: Words) -> str:
        return draw("task", t, task=task, can_stop=True, obstacle=_obstacle(t))

    def start_button() -> gr.Button:
        return gr.Button(interactive=not _obstacle(t) and task.state != "running")

    with gr.Row():
        with gr.Column(scale=2):
            live_panel("tuning", t, result, seconds=5)
        with gr.Column(scale=1, elem_id="tuning-form", elem_classes="form-card"):
            explanation = t(
                "A tuning makes sample decks with several methods and depths, restarting the engine for each, "
                "and saves the fastest. Choose a quiet hour: other jobs are held during the restarts."
            )
            still_panel(draw("heading", t, title=t("Find the fastest setting"), text=explanation))
            minutes = gr.Number(60, label=t("Time budget in minutes"), minimum=1, maximum=1440, precision=0)
            resume = gr.Checkbox(label=t("Go on from the last tuning"))
            begin = gr.Button(t("Start tuning"), variant="primary", size="md", interactive=False)
            panel = live_panel("tuning-progress", t, progress, seconds=2)
    begin.click(start, [minutes, resume], panel, show_progress="hidden")
    panel.load(start_button, None, begin, queue=False, show_progress="hidden")
    panel.select(task.cancel.set, queue=False)


def _obstacle(t: Words) -> str | None:
    """Why a tuning could only fail."""
    try:
        run = required_session(t).status().run
    except DraftDeckError as error:
        return t.message(str(error))
    if not run:
        return t("The engine is not ready yet.")
    if run.attached:
        return t(
            "A tuning restarts the engine, which --url does not allow. "
            "Start draftdeck serve with a --profile, or restart the engine yourself and look under Compare."
        )
    return None
