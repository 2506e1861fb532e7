"""Advice in words, for the overview and for Compare."""

import shlex

from draftdeck.measuring.insights import Advice, Comparison
from draftdeck_dashboard.names import setup_name
from draftdeck_dashboard.words import Words


def in_words(advice: Advice, t: Words) -> tuple[str, str]:
    """What was found, and the measurement and remedy."""
    if advice.comparison:
        return _verdict(advice, advice.comparison, t)
    figures = advice.figures
    share = t.percent(figures.get("share"))
    match advice.kind:
        case "tuned" if advice.change_to:
            return t("The latest tuning recommends “{setting}”.", setting=setup_name(t, advice.change_to)), t(
                "To see whether that holds for your own decks, make the same ones with both settings."
            )
        case "tuned":
            return t("The latest tuning recommends this setting."), t(
                "To see whether that holds for your own decks, make the same ones with another setting."
            )
        case "no_baseline":
            return t("Whether drafting pays is not known yet."), t(
                "Only whole decks can tell. Restart with the method none and make the same decks again, "
                "or start a tuning."
            )
        case "not_drafting":
            return t("Drafting is off."), t("A tuning measures whether it would be faster on this machine.")
        case "too_few":
            return t("Too little has been measured with this setup."), t("Make a deck or two, and advice follows.")
        case "too_deep":
            return t("The last draft positions are hardly ever accepted."), t(
                "Those after position {depth} give only {share} of the tokens. Try depth {depth}.",
                depth=figures["depth"],
                share=share,
            )
        case "acceptance_fell":
            return t("Acceptance fell after the engine changed."), t(
                "It went from {before} to {now} with no gain in speed. Compare the two setups.",
                before=t.percent(figures["before"]),
                now=t.percent(figures["now"]),
            )
        case "steps_pay" | "steps_lose" | "steps_tie":
            return _on_steps(advice, t)
        case "steps_mixed":
            return t("Drafting pays for some calls and loses for others."), t(
                "The break-even table shows which. On vLLM, a tuning also tries depths that follow the number of calls."
            )
        case "full_precision":
            return t("A lower precision may gain more than drafting does."), (
                t("This times BF16 and NVFP4 on the same decks, shows their quality, and changes nothing:")
                if advice.profile
                else t(
                    "To time BF16 and NVFP4 on the same decks and see their quality, stop your vLLM and serve, and run:"
                )
            )
        case "other_profile":
            return t("The profile {name} is faster than yours.", name=advice.profile), t(
                "In bench it made the same decks {ratio}× as fast. Check its quality under Compare, and then run:",
                ratio=t.number(figures["ratio"], 2),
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
    raise ValueError(f"The advice {advice.kind} needs a comparison.")


def command_for(advice: Advice) -> str | None:
    """What its words end by telling the user to run."""
    if advice.kind == "full_precision":
        return shlex.join(
            ["draftdeck", "bench", "--profile", advice.profile or "nemotron-bf16", "--profile", "nemotron-nvfp4"]
        )
    return shlex.join(["draftdeck", "serve", "--profile", advice.profile]) if advice.profile else None


def tabs_for(advice: Advice) -> tuple[str, ...]:
    """Where the user can do what its words say."""
    if advice.kind in ("no_baseline", "steps_lose"):
        return "engine", "tune"
    if advice.kind in ("not_drafting", "steps_pay", "steps_tie", "steps_mixed"):
        return ("tune",)
    return ("engine",) if advice.change_to or advice.kind == "too_deep" else ()


def _on_steps(advice: Advice, t: Words) -> tuple[str, str]:
    figures = {name: t.number(advice.figures[name], 2) for name in ("achieved", "needed")}
    finding, remedy = {
        "steps_pay": (t("Drafting speeds up decoding."), t("Keep it on. A tuning checks that on whole decks.")),
        "steps_lose": (t("Drafting slows down decoding."), t("Restart with the method none, or start a tuning.")),
        "steps_tie": (t("Drafting only just breaks even."), t("A tuning may find a depth that pays.")),
    }[advice.kind]
    evidence = t("A step gives {achieved} tokens, and pays from {needed}.", **figures)
    return finding, ("" if t.language == "ja" else " ").join((evidence, remedy))


def _verdict(advice: Advice, comparison: Comparison, t: Words) -> tuple[str, str]:
    # The faster of two setups is named first.
    shown = (
        comparison.reversed()
        if advice.kind == "behind" or (comparison.is_open and comparison.ratio < 1)
        else comparison
    )
    first, second = setup_name(t, shown.setup, [shown.rival]), setup_name(t, shown.rival, [shown.setup])
    headings = {
        "faster": t("Drafting pays off."),
        "slower": t("Drafting is slower than plain decoding."),
        "tie": t("Drafting makes no clear difference."),
        "level": t("There is no clear difference between “{first}” and “{second}”.", first=first, second=second),
    }
    heading = headings.get(advice.kind, t("“{first}” is faster than “{second}”.", first=first, second=second))
    sentences = [_evidence(shown, t)]
    if shown.is_open:
        heading = t("“{first}” may be faster than “{second}”.", first=first, second=second)
        sentences.append(t("Chance, or a difference in the work, could still explain that."))
    if (shown.is_thin or shown.is_open) and not shown.is_from_trials:
        sentences.append(t("Make a few more to be sure."))
    if advice.change_to:
        name = setup_name(t, advice.change_to, [comparison.setup])
        sentences.append(t("Restart the engine with “{setup}”.", setup=name))
    return heading, ("" if t.language == "ja" else " ").join(sentences)


def _evidence(comparison: Comparison, t: Words) -> str:
    figures = {
        "first": t.seconds(comparison.seconds),
        "second": t.seconds(comparison.rival_seconds),
        "ratio": t.number(comparison.ratio, 2),
        "n": comparison.pairs,
    }
    match comparison.basis:
        case "decks":
            return t("Decks of like size took {first} against {second} ({ratio}× the speed, {n} pair(s)).", **figures)
        case "jobs":
            return t("Jobs of like size took {first} against {second} ({ratio}× the speed, {n} pair(s)).", **figures)
        case "replays":
            return t("Replays of your jobs took {first} against {second} ({ratio}× the speed).", **figures)
        case "samples":
            return t("In bench or tune, the same decks took {first} against {second} ({ratio}× the speed).", **figures)
