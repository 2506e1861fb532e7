"""An address for each tab, `#TAB`, and for a place within it, `#TAB/PLACE`.

A link goes there by its `href`, and any other element by its `data-address="TAB/PLACE"`.
"""

import json

import gradio as gr


class Addresses:
    """Create it, and ask for places, outside the tabs: Gradio draws a tab's components only once it is opened."""

    def __init__(self) -> None:
        self._tabs: list[gr.Tab] = []
        self._places: dict[str, gr.Textbox] = {}

    def tab(self, name: str, label: str) -> gr.Tab:
        """The first one is shown where the address names none."""
        tab = gr.Tab(label, id=name)
        tab.select(None, js=f"() => draftdeck.enterTab({json.dumps(name)})")
        self._tabs.append(tab)
        return tab

    def place(self, tab: str) -> gr.Textbox:
        """A hidden input that holds what follows `#TAB/`, still percent-encoded."""
        self._places[tab] = gr.Textbox(visible="hidden", container=False)
        return self._places[tab]

    def follow(self, tabs: gr.Tabs) -> None:
        """Call it once every tab has been added. It needs no server, so it works while that is away."""
        names = json.dumps([tab.id for tab in self._tabs])
        follower = gr.HTML(elem_id="addresses", js_on_load=f"draftdeck.followAddress({names}, () => trigger('load'))")
        selection = "{__type__: 'update', selected: draftdeck.address().tab}"
        updates = f"() => [{selection}, ...{json.dumps(list(self._places))}.map(draftdeck.placeOf)]"
        outputs = [tabs, *self._places.values()]
        follower.load(None, None, outputs, js=updates, trigger_mode="multiple")
