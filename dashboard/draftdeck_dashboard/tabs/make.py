"""The workbench, as one Gradio component.

Gradio's ready-made inputs hold their values in the page, which a reload or a lost connection empties, and an event's
reply overwrites what was typed meanwhile. So the fields are this component's own, and the server holds their values.
"""

from dataclasses import replace
from typing import Any

import gradio as gr

from draftdeck_dashboard.guard import browser_secret
from draftdeck_dashboard.site import Site
from draftdeck_dashboard.static_files import static_text
from draftdeck_dashboard.words import Words, browser_zone
from draftdeck_dashboard.workbench.exchange import PageRequest, exchange


def build(site: Site, t: Words) -> None:
    def call(given: dict[str, Any], request: gr.Request) -> dict[str, Any]:
        cookies = dict(request.cookies)
        local = replace(t, zone=browser_zone(cookies))
        return exchange(site, local, browser_secret(cookies), PageRequest.model_validate(given)).model_dump()

    gr.HTML(
        elem_id="workbench",
        elem_classes="dd",
        apply_default_css=False,
        # Gradio rewrites the selectors of the page's own style sheet, which upsets their order of precedence.
        head=f"<style>{static_text('.css', 'workbench')}</style><script>{static_text('.js', 'workbench')}</script>",
        server_functions=[call],
        js_on_load="draftdeck.workbench(element, server.call, (html) => (props.value = html))",
    )
