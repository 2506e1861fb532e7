"""How fast decks are, whether drafting pays, and what to change."""

import gradio as gr

from draftdeck.measuring.insights import Scope, overview
from draftdeck_dashboard.panels import benchmarks_choice, draw, live_panel, period_choice, period_start
from draftdeck_dashboard.site import Site, running_engine
from draftdeck_dashboard.words import Words


def build(site: Site, t: Words) -> None:
    def content(t: Words, days: int, benchmarks: bool) -> str:
        seen = overview(site.store, Scope(period_start(days), benchmarks), running_engine())
        has_figures = seen.trend or seen.current.totals.decks or (seen.live.total and not seen.failures)
        return draw("overview" if has_figures else "empty", t, seen=seen)

    with gr.Row(elem_classes="scope"):
        benchmarks = benchmarks_choice(t)
        period = period_choice(t)
    live_panel("overview", t, content, [period, benchmarks])
