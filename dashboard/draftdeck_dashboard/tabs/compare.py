"""Engine settings side by side."""

import gradio as gr

from draftdeck.insights import MAX_JOBS, JobFilter, Scope, Setting, by_setting, find_jobs
from draftdeck_dashboard.panels import benchmarks_choice, draw, live_panel, period_choice, period_start
from draftdeck_dashboard.site import Site, running_engine
from draftdeck_dashboard.words import Words


def build(site: Site, t: Words) -> None:
    def content(t: Words, days: int, benchmarks: bool) -> str:
        since = period_start(days)
        is_capped = find_jobs(site.store, JobFilter(since=since)).total > MAX_JOBS
        summaries, running = by_setting(site.store, Scope(since, benchmarks)), Setting.of(running_engine())
        return draw("compare", t, summaries=summaries, running=running, cap=MAX_JOBS if is_capped else None)

    with gr.Row(elem_classes="scope"):
        benchmarks = benchmarks_choice(t, True)
        period = period_choice(t)
    live_panel("compare", t, content, [period, benchmarks], seconds=10)
