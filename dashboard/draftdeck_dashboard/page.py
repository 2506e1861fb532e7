"""The page of one language: its header and its tabs."""

import gradio as gr
from gradio.themes import Base, LocalFont, colors, sizes

from draftdeck_dashboard.addresses import Addresses
from draftdeck_dashboard.panels import draw, live_panel, still_panel
from draftdeck_dashboard.site import Site
from draftdeck_dashboard.tabs import compare, engine, jobs, make, overview, tune
from draftdeck_dashboard.words import LANGUAGES, Words

# Only fonts that ship with Gradio or the visitor's system: its own themes fetch theirs.
THEME = Base(
    primary_hue=colors.blue,
    neutral_hue=colors.slate,
    radius_size=sizes.radius_md,
    font=[LocalFont("IBM Plex Sans"), "Hiragino Sans", "Yu Gothic UI", "Noto Sans CJK JP", "sans-serif"],
    font_mono=["ui-monospace", "Consolas", "Noto Sans Mono CJK JP", "monospace"],
).set(
    body_background_fill="#f5f7fa",
    body_background_fill_dark="#0d1320",
    block_background_fill_dark="#161e2e",
    border_color_primary="#e0e5ec",
    border_color_primary_dark="#293347",
    input_background_fill="white",
    input_background_fill_dark="#111827",
    input_border_width="1px",
    button_border_width="1px",
    button_primary_background_fill="*primary_600",
    button_primary_background_fill_hover="*primary_700",
    button_primary_border_color="*primary_600",
    button_secondary_background_fill="white",
    button_secondary_background_fill_hover="*neutral_100",
    button_secondary_background_fill_dark="#161e2e",
    button_secondary_border_color_dark="#364259",
    color_accent="*primary_600",
    layout_gap="12px",
)


def build_page(site: Site, t: Words) -> gr.Blocks:
    page = gr.Blocks(title="DraftDeck", analytics_enabled=False, fill_width=True)
    with page:
        with gr.Row(elem_id="header"):
            still_panel(draw("brand", t), "brand")
            live_panel("status", t, engine.status_line)
            still_panel(draw("switches", t, languages=LANGUAGES), "switches")
        addresses = Addresses()
        opened_job = addresses.place("jobs")
        with gr.Tabs() as tabs:
            with addresses.tab("overview", t("Overview")):
                overview.build(site, t)
            with addresses.tab("make", t("Make a deck")):
                make.build(site, t)
            with addresses.tab("jobs", t("Jobs")):
                jobs.build(site, t, opened_job)
            with addresses.tab("compare", t("Compare")):
                compare.build(site, t)
            with addresses.tab("tune", t("Tune")):
                tune.build(site, t)
            with addresses.tab("engine", t("Engine")):
                engine.build(site, t)
        addresses.follow(tabs)
    return page
