"""Making a deck, editing its Markdown, revising a slide, and downloading it."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import gradio as gr

from draftdeck.pipeline import Brief, Upload
from draftdeck.sources import SUFFIXES
from draftdeck_dashboard.design_form import DesignForm, Values
from draftdeck_dashboard.desk import Desk, saved_deck
from draftdeck_dashboard.panels import draw, still_panel, upload_field
from draftdeck_dashboard.previews import MAX_PICTURES, find_libreoffice, slide_pictures
from draftdeck_dashboard.site import Site, required_session
from draftdeck_dashboard.words import Words

_POLL_SECONDS = 0.25
_DECKS_AT_ONCE = 16
_SLIDE_COUNTS = [(str(count), count) for count in (*range(2, 31), 40, 50, 75, 100)]

type Updates = dict[Any, Any]


class MakeTab:
    """Creating it adds its components to the page being built."""

    def __init__(self, site: Site, t: Words) -> None:
        self.site, self.t = site, t
        self.desk = gr.State(None)
        with gr.Row():
            with gr.Column(scale=1, elem_classes="form-card"):
                self._add_brief()
            with gr.Column(scale=2):
                self._add_deck()
        self.actions = {self.make: self._make, self.render: self._render, self.revise: self._revise}
        brief = (self.topic, self.sources, self.slides, self.language, *self.design.inputs)
        inputs: set[Any] = {self.desk, self.markdown, self.slide, self.instruction, *brief}
        outputs = [self.desk, self.status, self.download, self.gallery, self.markdown, self.cancel, *self.actions]
        for button, work in self.actions.items():
            button.click(self._handler(work), inputs, outputs, show_progress="hidden", concurrency_limit=_DECKS_AT_ONCE)
        self.cancel.click(lambda desk: desk and desk.task.cancel.set(), self.desk, queue=False)
        self.gallery.select(_slide_number, None, self.slide, queue=False, show_progress="hidden")

    def _add_brief(self) -> None:
        t = self.t
        hint = t("What the deck is about; with documents, what to focus on")
        self.topic = gr.Textbox(label=t("Topic"), placeholder=hint, lines=2)
        label = t("Documents: Word, PDF, Excel, text and more")
        self.sources = upload_field(label, SUFFIXES, "sources", many=True)
        languages = [(t("As the source"), ""), ("日本語", "ja"), ("English", "en")]
        with gr.Row():
            self.slides = gr.Dropdown([(t("Automatic"), 0), *_SLIDE_COUNTS], label=t("Slides"), min_width=100)
            self.language = gr.Dropdown(languages, label=t("Language"), allow_custom_value=True, min_width=130)
        self.design = DesignForm(t)
        with gr.Row():
            self.make = gr.Button(t("Make the deck"), variant="primary", size="md", scale=2, min_width=140)
            self.cancel = gr.Button(t("Cancel"), interactive=False, size="md", min_width=100)

    def _add_deck(self) -> None:
        t = self.t
        with gr.Row(elem_id="deck-head"):
            self.status = still_panel(draw("deck", t, desk=None), "deck-status")
            self.download = gr.DownloadButton(t("Download"), visible=False, variant="primary", size="md", scale=0)
        self.gallery = gr.Gallery(
            show_label=False, columns=3, object_fit="contain", visible=False, buttons=[], elem_id="slides"
        )
        with gr.Column(elem_classes="form-card"):
            hint = t("The deck's text appears here to edit. You can also paste a deck of your own.")
            self.markdown = gr.Textbox(label="Markdown", placeholder=hint, lines=8, max_lines=14, elem_id="markdown")
            with gr.Row(elem_id="revision"):
                self.render = gr.Button(t("Render this text"), size="md", scale=0, min_width=190)
                self.slide = gr.Number(2, label=t("Slide number"), precision=0, scale=0, min_width=110)
                self.instruction = gr.Textbox(label=t("Instruction"), placeholder=t("Make it shorter"), max_lines=1)
                self.revise = gr.Button(t("Revise the slide"), size="md", scale=0, min_width=190)

    def _make(self, desk: Desk, values: Values) -> None:
        sources = [Upload(path.name, path.read_bytes()) for path in map(Path, values[self.sources] or ())]
        brief = Brief(sources, values[self.topic] or "", values[self.slides] or None, values[self.language] or "")
        desk.make(required_session(self.t), brief, self.design.read(values))

    def _render(self, desk: Desk, values: Values) -> None:
        desk.render(values[self.markdown] or "", self.design.read(values), self.design.images(values))

    def _revise(self, desk: Desk, values: Values) -> None:
        change = (values[self.markdown] or "", values[self.slide] or 0, values[self.instruction] or "")
        desk.revise(required_session(self.t), *change, self.design.read(values), self.design.images(values))

    def _handler(self, work: Callable[[Desk, Values], None]) -> Callable[[Values], Iterator[Updates]]:
        def follow(values: Values) -> Iterator[Updates]:
            desk = values[self.desk] or Desk()
            desk.progress, started = None, time.monotonic()
            desk.task.start(lambda: work(desk, values))
            try:
                yield {self.desk: desk, **self._buttons(working=True)}
                while desk.task.state == "running":
                    yield self._status(desk, seconds=time.monotonic() - started)
                    time.sleep(_POLL_SECONDS)
            finally:
                # A closed page ends this generator, and nobody is left to take the deck.
                desk.task.cancel.set()
            if desk.task.state == "done" and desk.outcome:
                deck = saved_deck(desk.outcome, self.site.files)
                shown: Updates = {self.download: gr.DownloadButton(value=str(deck), visible=True)}
                # Rendering leaves the text just as it was typed.
                shown |= {} if work == self._render else {self.markdown: desk.outcome.markdown}
                yield shown | self._status(desk, pictures="drawing") | {self.cancel: gr.Button(interactive=False)}
                yield self._pictures(desk, deck) | self._buttons(working=False)
            else:
                yield self._status(desk) | self._buttons(working=False)

        return follow

    def _pictures(self, desk: Desk, deck: Path) -> Updates:
        libreoffice = find_libreoffice()
        paths = slide_pictures(libreoffice, deck, self.site.files / "libreoffice") if libreoffice else []
        gallery = gr.Gallery([(str(path), str(number)) for number, path in enumerate(paths, 1)], visible=bool(paths))
        state = "shown" if paths else "failed" if libreoffice else "absent"
        return {self.gallery: gallery} | self._status(desk, pictures=state)

    def _status(self, desk: Desk, seconds: float = 0, pictures: str = "") -> Updates:
        return {self.status: draw("deck", self.t, desk=desk, seconds=seconds, pictures=pictures, most=MAX_PICTURES)}

    def _buttons(self, working: bool) -> Updates:
        actions = {button: gr.Button(interactive=not working) for button in self.actions}
        return actions | {self.cancel: gr.Button(interactive=working)}


def _slide_number(event: gr.SelectData) -> int:
    return int(event.index) + 1
