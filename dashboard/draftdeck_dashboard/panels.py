"""Panels: HTML drawn from a template, which keeps itself up to date while it is in sight."""

import shlex
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from html import escape
from typing import Any
from urllib.parse import unquote

import gradio as gr
from gradio.components import Component
from jinja2 import Environment, PackageLoader, StrictUndefined

from draftdeck.errors import DraftDeckError
from draftdeck_dashboard import findings, names
from draftdeck_dashboard.charts import depth_axis, time_axis, value_axis
from draftdeck_dashboard.words import Words, browser_zone

# Autoescaping is what keeps job names, errors and logs plain text.
_TEMPLATES = Environment(
    loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)
_TEMPLATES.globals.update(
    value_axis=value_axis,
    time_axis=time_axis,
    depth_axis=depth_axis,
    names=names,
    findings=findings,
)
_TEMPLATES.filters["shell_quote"] = shlex.quote
_SECONDS_PER_DAY = 86400


def draw(template: str, t: Words, **values: object) -> str:
    return _TEMPLATES.get_template(f"{template}.html").render(t=t, **values)


def still_panel(html: str = "", name: str | None = None) -> gr.HTML:
    return gr.HTML(html, elem_id=name, elem_classes="dd", apply_default_css=False, js_on_load=None)


def live_panel(
    name: str, t: Words, content: Callable[..., str], inputs: Sequence[Component] = (), seconds: float = 3
) -> gr.HTML:
    """Shows `content(t, *inputs)`, again when an input changes and every few seconds.

    A click on an element with `data-choice` raises the panel's `select` event, whose `value` is that attribute.
    """
    script = (
        f"draftdeck.live(element, {seconds}, () => trigger('load'), value => trigger('select', {{value, index: 0}}))"
    )
    panel = gr.HTML(elem_id=name, elem_classes="dd", apply_default_css=False, js_on_load=script)

    def refresh(request: gr.Request, *values: Any) -> str:
        try:
            return content(replace(t, zone=browser_zone(dict(request.cookies))), *values)
        except DraftDeckError as error:
            return draw("error", t, message=str(error))

    triggers = [panel.load, *(each.change for each in inputs)]  # type: ignore[attr-defined]
    # Outside the queue, a refresh is one plain request.
    gr.on(triggers, refresh, list(inputs), panel, queue=False, show_progress="hidden", trigger_mode="always_last")
    return panel


@contextmanager
def refusals_shown(t: Words) -> Iterator[None]:
    """Shows a `DraftDeckError` as a passing message. Gradio would read its text as HTML."""
    try:
        yield
    except DraftDeckError as error:
        raise gr.Error(escape(t.message(str(error))), print_exception=False) from None


def chosen(event: gr.SelectData) -> tuple[str, str]:
    """The two parts of a `data-choice="KIND:VALUE"`, whose value is percent-encoded."""
    kind, _, value = str(event.value).partition(":")
    return kind, unquote(value)


def period_choice(t: Words) -> gr.Dropdown:
    """Its value is a number of days, or 0 for all time."""
    periods = [(t("All time"), 0), (t("Last 24 hours"), 1), (t("Last 7 days"), 7), (t("Last 30 days"), 30)]
    return gr.Dropdown(periods, label=t("Period"), container=False, filterable=False, scale=0, min_width=160)


def period_start(days: int) -> float:
    return time.time() - days * _SECONDS_PER_DAY if days else 0


def benchmarks_choice(t: Words) -> gr.Checkbox:
    return gr.Checkbox(label=t("Include bench and tune"), container=False, scale=0, min_width=220)
