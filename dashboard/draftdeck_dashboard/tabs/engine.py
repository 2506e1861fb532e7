"""The engine's state, command and log; restarting it; and what Dify needs."""

import gradio as gr

from draftdeck.errors import DraftDeckError
from draftdeck.serving.engine import METHODS, EngineChoice
from draftdeck.serving.service import find_session
from draftdeck_dashboard.panels import draw, live_panel, refusals_shown, still_panel
from draftdeck_dashboard.site import Site, engine_status, required_session
from draftdeck_dashboard.words import Words

_USUAL_DEEPEST = 7


def status_line(t: Words) -> str:
    try:
        return draw("status", t, status=engine_status())
    except DraftDeckError:
        return draw("status", t, status=None)


def build(site: Site, t: Words) -> None:
    def details(t: Words) -> str:
        session = find_session()
        return draw("engine", t, status=session and session.status(), log=session and session.log())

    def progress(t: Words) -> str:
        return draw("task", t, task=site.restart, can_stop=False, obstacle=None)

    def restart(method: str | None, depth: int | None) -> str:
        with refusals_shown(t):
            session = required_session(t)
            choice = EngineChoice.checked(method=method, depth=None if method == "none" else depth or None)
            site.start(site.restart, lambda: session.restart(choice), t)
        return progress(t)

    def running_values(filled_for: object) -> object:
        """Fills the form anew only when the engine has changed, so that a choice that is being made stays."""
        try:
            status = engine_status()
        except DraftDeckError:
            status = None
        if not (status and (run := status.run)) or (now := (status.starts, run.method, run.depth)) == filled_for:
            return gr.skip()
        methods = [name for name in METHODS if name in (*run.max_depths, run.method, "none")]
        depths = _depths(t, max(run.depth or 0, *run.max_depths.values(), 0))
        return (
            gr.Dropdown(methods, value=run.method, interactive=not run.attached),
            gr.Dropdown(depths, value=run.depth or 0, interactive=not run.attached),
            gr.Button(interactive=not run.attached),
            now,
        )

    filled = gr.State(None)
    with gr.Row():
        with gr.Column(scale=2):
            shown = live_panel("engine", t, details)
        with gr.Column(scale=1):
            with gr.Column(elem_id="restart-form", elem_classes="form-card"):
                explanation = t(
                    "Running jobs finish first, and new ones are held. "
                    "If the new setting fails to start, the old one returns. The change lasts until serve ends."
                )
                still_panel(draw("heading", t, title=t("Restart with another setting"), text=explanation))
                with gr.Row():
                    method = gr.Dropdown(METHODS, value=None, label=t("Method"), filterable=False, min_width=120)
                    depth = gr.Dropdown(_depths(t, _USUAL_DEEPEST), label=t("Depth"), filterable=False, min_width=100)
                button = gr.Button(t("Restart engine"), variant="primary", size="md")
                panel = live_panel("restart-progress", t, progress, seconds=2)
            live_panel("dify", t, lambda t: draw("dify", t, status=engine_status()), seconds=15)
    shown.load(running_values, filled, [method, depth, button, filled], queue=False, show_progress="hidden")
    button.click(restart, [method, depth], panel, show_progress="hidden")


def _depths(t: Words, deepest: int) -> list[tuple[str, int]]:
    return [(t("Default"), 0), *((str(depth), depth) for depth in range(1, deepest + 1))]
