"""The engine's setups side by side."""

import gradio as gr

from draftdeck.measuring.insights import MAX_JOBS, standings
from draftdeck_dashboard.panels import draw, live_panel, period_choice, period_start
from draftdeck_dashboard.site import Site, running_engine
from draftdeck_dashboard.words import Words


def build(site: Site, t: Words) -> None:
    def content(t: Words, days: int) -> str:
        return draw("compare", t, seen=standings(site.store, period_start(days), running_engine()), cap=MAX_JOBS)

    with gr.Row(elem_classes="scope"):
        period = period_choice(t)
    live_panel("compare", t, content, [period], seconds=10)
