"""The table of jobs, and one job in detail."""

from urllib.parse import unquote, urlencode

import gradio as gr

from draftdeck.measuring.insights import JobFilter, find_jobs, job_detail
from draftdeck.serving.engine import METHODS
from draftdeck.serving.jobs import Status
from draftdeck_dashboard.panels import chosen, draw, live_panel, period_choice, period_start
from draftdeck_dashboard.site import Site
from draftdeck_dashboard.words import Words


def job_filter(search: str, status: str, method: str, days: int) -> JobFilter:
    return JobFilter(search, Status(status) if status else None, method or None, period_start(days))


def build(site: Site, t: Words, opened: gr.Textbox) -> None:
    """`opened` holds the name of the job in the address, which is empty while the table shows."""
    page = gr.State(1)
    statuses = [(t.status(status), status.value) for status in Status if status is not Status.CUT_OFF]
    with gr.Row(elem_id="filters"):
        hint = t("Search names, models, errors and warnings")
        search = gr.Textbox(label=hint, placeholder=hint, container=False, max_lines=1, max_length=200)
        status = _choice(t("Status"), [(t("Any status"), ""), *statuses])
        method = _choice(t("Method"), [(t("Any method"), ""), *((name, name) for name in METHODS)])
        period = period_choice(t)
    filters: list[gr.Textbox | gr.Dropdown] = [search, status, method, period]

    def content(t: Words, name: str, number: int, search: str, status: str, method: str, days: int) -> str:
        if name and (detail := job_detail(site.store, unquote(name))):
            return draw("job", t, detail=detail)
        wanted = {"search": search, "status": status, "method": method, "days": days}
        found = find_jobs(site.store, job_filter(search or "", status, method, days), number)
        query = urlencode({key: value for key, value in wanted.items() if value})
        return draw("jobs", t, found=found, query=query, missing=unquote(name or ""))

    def turn_page(event: gr.SelectData) -> int:
        return int(chosen(event)[1])

    panel = live_panel("jobs", t, content, [opened, page, *filters])
    # A state tells of its change only when the event that changed it went through the queue.
    panel.select(turn_page, None, page, show_progress="hidden")
    gr.on([each.change for each in filters], lambda: 1, None, page, show_progress="hidden")
    gr.on([each.input for each in filters], None, filters, js="(...values) => { draftdeck.keepFilters(...values) }")
    # With nothing kept it must set nothing, or it would undo what is being typed.
    restorer = gr.HTML(elem_id="kept-filters", js_on_load="if (draftdeck.keptFilters()) trigger('load')")
    restorer.load(None, None, filters, js="() => draftdeck.keptFilters()")


def _choice(label: str, choices: list[tuple[str, str]]) -> gr.Dropdown:
    return gr.Dropdown(choices, value="", label=label, container=False, filterable=False, scale=0, min_width=160)
