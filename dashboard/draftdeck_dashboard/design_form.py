"""The design options of a deck: those of the command line and the Dify tools."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import gradio as gr

from draftdeck.render import ROLES, THEMES, Design, describe_template
from draftdeck_dashboard.panels import refusals_shown, upload_field
from draftdeck_dashboard.words import Words

type Values = Mapping[Any, Any]
"""What Gradio hands to an event: each input component's value."""

_IMAGE_SUFFIXES = [".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp"]


class DesignForm:
    """Creating it adds its components to the page being built. With a template, layouts replace the theme's options."""

    def __init__(self, t: Words) -> None:
        self._t = t
        self._template = upload_field(t("Template: .pptx or .potx"), [".pptx", ".potx"], "template")
        with gr.Accordion(t("More design options"), open=False, elem_id="design"):
            with gr.Column() as self._theme_options:
                with gr.Row():
                    themes = [(t.status(name), name) for name in THEMES]
                    self._theme = gr.Dropdown(themes, value="light", label=t("Theme"), filterable=False, min_width=120)
                    self._accent = gr.Textbox(label=t("Accent"), placeholder="#1F4E9E", max_lines=1, min_width=120)
                self._logo = upload_field(t("Logo"), _IMAGE_SUFFIXES, "logo")
            with gr.Column(visible=False) as self._layout_options:
                self._layouts: dict[str, gr.Dropdown] = {
                    role: gr.Dropdown([], value=None, label=t("Layout: {role}", role=t.status(role)), filterable=False)
                    for role in ROLES
                }
            self._images = upload_field(t("Images that the Markdown names"), _IMAGE_SUFFIXES, "images", many=True)
        self.inputs = (self._template, self._theme, self._accent, self._logo, self._images, *self._layouts.values())
        groups = [self._theme_options, self._layout_options]
        self._template.change(
            self._offer_layouts, self._template, [*groups, *self._layouts.values()], show_progress="hidden"
        )

    def read(self, values: Values) -> Design:
        if template := _content(values[self._template]):
            chosen = {role: str(values[field]) for role, field in self._layouts.items() if values[field]}
            return Design(template=template, layouts=chosen)
        accent = (values[self._accent] or "").strip() or None
        return Design(theme=values[self._theme], accent=accent, logo=_content(values[self._logo]))

    def images(self, values: Values) -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in map(Path, values[self._images] or ())}

    def _offer_layouts(self, path: str | None) -> dict[Any, Any]:
        shown: dict[Any, Any] = {
            self._theme_options: gr.Column(visible=not path),
            self._layout_options: gr.Column(visible=bool(path)),
        }
        if not path:
            return shown | {field: gr.Dropdown([], value=None) for field in self._layouts.values()}
        with refusals_shown():
            template = describe_template(Design(template=_content(path)))
        choices = [(f"{layout.number}. {layout.name}", layout.number or 0) for layout in template.layouts]
        for role, field in self._layouts.items():
            chosen = template.roles[role]
            automatic = self._t("Automatic ({layout})", layout=chosen.name if chosen else self._t("none"))
            shown[field] = gr.Dropdown([(automatic, 0), *choices], value=0)
        return shown


def _content(path: str | None) -> bytes | None:
    return Path(path).read_bytes() if path else None
