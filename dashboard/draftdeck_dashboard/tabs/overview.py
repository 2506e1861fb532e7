"""How fast decks are, whether drafting pays, and what to change."""

import gradio as gr

from draftdeck.insights import Advice, Scope, overview
from draftdeck_dashboard.panels import benchmarks_choice, draw, live_panel, period_choice, period_start
from draftdeck_dashboard.site import Site, running_engine
from draftdeck_dashboard.words import Words


def build(site: Site, t: Words) -> None:
    def content(t: Words, days: int, benchmarks: bool) -> str:
        seen = overview(site.store, Scope(period_start(days), benchmarks), running_engine())
        if not seen.trend and not seen.live.total:
            return draw("empty", t, has_other_jobs=bool(seen.latest.total))
        return draw("overview", t, seen=seen, advice=[(each.tone, *in_words(each, t)) for each in seen.advice])

    with gr.Row(elem_classes="scope"):
        benchmarks = benchmarks_choice(t, False)
        period = period_choice(t)
    live_panel("overview", t, content, [period, benchmarks])


def in_words(advice: Advice, t: Words) -> tuple[str, str]:
    """What was found, and the measurement and remedy."""
    figures = advice.figures
    share = t.percent(figures.get("share"))
    match advice.finding:
        case "faster":
            return t("Drafting pays off."), _evidence(advice, t)
        case "slower":
            remedy = t("Restart with the method none, or tune to find a better setting.")
            return t("Drafting is slower than plain decoding."), f"{_evidence(advice, t)} {remedy}"
        case "tie":
            return t("Drafting makes no clear difference."), _evidence(advice, t)
        case "no_baseline":
            return t("Whether drafting pays is not known yet."), t(
                "No baseline has been measured under a like load, and acceptance alone cannot tell. "
                "Run draftdeck bench, or start a tuning."
            )
        case "not_drafting":
            return t("Drafting is off."), t("A tuning measures whether it would be faster on this machine.")
        case "too_few":
            return t("Too little has been measured with this setting."), t("Make a deck or two, and advice follows.")
        case "too_deep":
            return t("The last draft positions are hardly ever accepted."), t(
                "Those after position {depth} give only {share} of the tokens. Try depth {depth}.",
                depth=figures["depth"],
                share=share,
            )
        case "acceptance_fell":
            return t("Acceptance fell after the engine changed."), t(
                "It went from {before} to {now} with no gain in speed. Compare the two settings.",
                before=t.percent(figures["before"]),
                now=t.percent(figures["now"]),
            )
        case "thinking":
            return t("Thinking takes {share} of the time.", share=share), t(
                "Turn it off in the Dify model's parameters, or give it a budget."
            )
        case "queue":
            return t("Queueing takes {share} of the time.", share=share), t(
                "Give the engine more slots (--slots), or run fewer jobs at once."
            )
        case "prompt":
            return t("Reading prompts takes {share} of the time.", share=share), t(
                "Drafting cannot shorten that. Send shorter documents or prompts."
            )


def _evidence(advice: Advice, t: Words) -> str:
    figures = advice.figures
    ratio = t.number(figures["ratio"], 2)
    if "speed" not in figures:
        return t("The same decks were made {ratio}× as fast as without it.", ratio=ratio)
    return t(
        "A stream runs at {speed} tok/s, against {plain} without it ({ratio}×).",
        speed=t.number(figures["speed"]),
        plain=t.number(figures["plain"]),
        ratio=ratio,
    )
