"""Engine settings side by side."""

import gradio as gr

from draftdeck.insights import MAX_JOBS, Scope, Setting, by_setting
from draftdeck_dashboard.panels import benchmarks_choice, draw, live_panel, period_choice, period_start
from draftdeck_dashboard.site import Site, running_engine
from draftdeck_dashboard.words import Words


def build(site: Site, t: Words) -> None:
    def content(t: Words, days: int, benchmarks: bool) -> str:
        summaries = by_setting(site.store, Scope(period_start(days), benchmarks))
        return draw("compare", t, summaries=summaries, running=Setting.of(running_engine()), max_jobs=MAX_JOBS)

    with gr.Row(elem_classes="scope"):
        benchmarks = benchmarks_choice(t, True)
        period = period_choice(t)
    live_panel("compare", t, content, [period, benchmarks], seconds=10)
