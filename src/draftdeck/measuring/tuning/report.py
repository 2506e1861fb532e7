"""Results as text for a terminal. The tables are Markdown, so that they can be pasted."""

from collections.abc import Iterator
from dataclasses import replace

from draftdeck.measuring.results.formats import (
    ArmComparison,
    BenchResult,
    ProfilesResult,
    PromptResult,
    SavedResult,
    TuneResult,
)
from draftdeck.measuring.results.judge import Race, race
from draftdeck.measuring.results.ranking import gain, objection, plain_trial
from draftdeck.measuring.results.samples import speedup
from draftdeck.measuring.tuning.profiles_report import describe_profiles
from draftdeck.measuring.tuning.text_tables import Figure, cell, formatted, side_by_side, table

_SPREAD: Figure = ("spread between rounds", "spread", "±{:.1%}")
_DRAFTING: tuple[Figure, ...] = (
    ("acceptance", "acceptance", "{:.0%}"),
    ("tokens per step", "tokens_per_step", "{:.2f}"),
)
_WORK: tuple[Figure, ...] = (
    ("tokens read", "prompt_tokens", "{:.0f}"),
    ("tokens written", "completion_tokens", "{:.0f}"),
    ("tok/s", "tokens_per_second", "{:.1f}"),
    ("tok/s per stream", "stream_tokens_per_second", "{:.1f}"),
    *_DRAFTING,
)
_REPLAY_FIGURES: tuple[Figure, ...] = (
    ("seconds per replay", "seconds_per_deck", "{:.1f}"),
    _SPREAD,
    ("replays counted", "runs", "{}"),
    *_WORK,
)
_DECK_FIGURES: tuple[Figure, ...] = (
    ("seconds per deck", "seconds_per_deck", "{:.1f}"),
    _SPREAD,
    ("decks counted", "runs", "{}"),
    *_WORK,
    ("time outside the engine", "own_share", "{:.1%}"),
    ("slides", "quality.slides", "{:.3g}"),
    ("text slides by the model", "model_share", "{:.0%}"),
    ("words on slides", "quality.words", "{:.0f}"),
    ("  in lines copied whole", "quality.copied_words", "{:.0f}"),
    ("words in notes", "quality.notes_words", "{:.0f}"),
    ("figures in the source", "quality.source_figures", "{:.4g}"),
    ("  kept on slides", "quality.figures_kept", "{:.4g}"),
    ("  only in notes", "quality.figures_only_in_notes", "{:.4g}"),
    ("figures computed", "quality.figures_computed", "{:.4g}"),
    ("figures invented", "quality.figures_invented", "{:.4g}"),
)
_PROMPT_FIGURES: tuple[Figure, ...] = (
    ("decoding, tok/s", "stream_tokens_per_second", "{:.1f}"),
    ("reading the prompt, tok/s", "prompt_tokens_per_second", "{:.1f}"),
    ("tokens written", "completion_tokens", "{:.0f}"),
    ("seconds", "seconds_per_deck", "{:.1f}"),
    _SPREAD,
    *_DRAFTING,
)
_TRIAL_FIGURES: tuple[Figure, ...] = (("s/deck", "seconds_per_deck", "{:.1f}"), ("decks", "runs", "{}"), *_DRAFTING)
_REPLAYED_TRIAL_FIGURES: tuple[Figure, ...] = (
    ("s/replay", "seconds_per_deck", "{:.1f}"),
    ("replays", "runs", "{}"),
    *_DRAFTING,
)


def describe(result: BenchResult | ProfilesResult | PromptResult | TuneResult) -> str:
    match result:
        case BenchResult():
            paragraphs = _bench(result)
        case ProfilesResult():
            paragraphs = describe_profiles(result)
        case PromptResult():
            paragraphs = _prompt(result)
        case TuneResult():
            paragraphs = _tune(result)
    return "\n\n".join(filter(None, (_heading(result), *paragraphs)))


def _bench(result: BenchResult) -> Iterator[str]:
    arms = result.arms
    yield "\n".join(
        " ".join([f"({name}) {arm.description}: {arm.setting.label}", *arm.flags]) for name, arm in arms.items()
    )
    columns = {f"({name})": arm for name, arm in arms.items()}
    yield side_by_side(columns, _REPLAY_FIGURES if result.replayed else _DECK_FIGURES)
    yield "\n".join([*_slower_flags(result), *result.notes])
    if len(result.documents) > 1:
        yield "\n".join(
            f"{name}: {formatted(each.drafting_speedup, '{:.2f}×') if result.replayed else _comparison(each)}"
            for name, each in result.documents.items()
        )
    yield "\n".join(_conclusions(result))


def _slower_flags(result: BenchResult) -> Iterator[str]:
    for name, arm in result.slower_arms.items():
        flags = " ".join(arm.flags) or "the writer's flags"
        seconds = formatted(arm.summary.seconds_per_deck if arm.summary else None, "{:.1f}")
        yield f"({name}) is shown at its better flags. Seconds per deck with {flags}: {seconds}."


def _conclusions(result: BenchResult) -> Iterator[str]:
    arms = result.arms
    if "c" in arms and "d" in arms and (drafting := race(arms["d"], arms["c"], (arms["c"], arms["d"]))):
        yield f"Drafting: {drafting.ratio:.2f}×, (c) over (d). {_ruling(drafting)}"
    if result.replayed:
        return
    if result.fastest and "b" in arms and (speedup(arms["a"].samples, arms["b"].samples) or 0) > 1:
        lead = formatted(speedup(arms["b"].samples, arms[result.fastest].samples), "{:.2f}×")
        yield f"The one call is faster with drafting: (b) over ({result.fastest}) gives {lead}."
    one_calls = [arm for name, arm in arms.items() if name in "ab"]
    writers = [arm.summary.seconds_per_deck for name, arm in arms.items() if name in "cd" and arm.summary]
    if one_calls and writers and not any(arm.summary for arm in one_calls):
        seconds = max(sample.seconds for arm in one_calls for sample in arm.samples)
        yield f"The one call gave no deck in {seconds:.1f} s. The writer made one in {min(writers):.1f} s."
    yield f"Speed-up: {_comparison(result)}"


def _ruling(drafting: Race) -> str:
    chance = f"Chance could explain ±{drafting.margin:.0%}"
    if drafting.ruling != "tie":
        return f"{chance}, so drafting is {drafting.ruling}."
    if replace(drafting, size_ratios=()).ruling == "tie":
        return f"{chance}, so it is a tie."
    return f"{chance}, and the faster arm wrote fewer tokens, so it is a tie."


def _comparison(comparison: ArmComparison) -> str:
    if comparison.speedup is None:
        return "none, for want of a sound deck from (a) and from the writer."
    lacking = f" Not like for like: {'; '.join(comparison.shortfalls)}." if comparison.shortfalls else ""
    return f"{comparison.speedup:.2f}×, (a) over ({comparison.fastest}).{lacking}"


def _prompt(result: PromptResult) -> Iterator[str]:
    yield side_by_side({each.setting.label: each for each in (result.plain, result.drafted)}, _PROMPT_FIGURES)
    yield "\n".join(result.notes)
    if difference := result.first_difference:
        yield (
            f"The answers part at character {difference.character}, on line {difference.line}, "
            f"after {difference.before!r}:\n  plain:   {difference.plain!r}\n  drafted: {difference.drafted!r}"
        )
    else:
        yield "The answers are identical."
    yield f"Speed-up of decoding: {formatted(result.speedup, '{:.2f}×')}"


def _tune(result: TuneResult) -> Iterator[str]:
    plain = plain_trial(result)
    columns = _REPLAYED_TRIAL_FIGURES if result.replayed else _TRIAL_FIGURES
    rows, objections = [], []
    for trial in result.trials:
        speed = gain(trial, plain) or None if plain else None
        figures = [cell(trial.summary, figure) for figure in columns]
        rows.append([trial.setting.label, formatted(speed, "{:.2f}×"), *figures])
        if reason := objection(trial, plain or trial):
            objections.append(f"Ruled out: {trial.setting.label}: {reason.rstrip('.')}.")
    if rows:
        yield table(["setting", "speed", *(heading for heading, _, _ in columns)], rows)
    yield "\n".join(objections)
    checked = [
        [f"{point.method}, depth {point.depth}", f"{point.predicted_seconds:.1f}", f"{point.measured_seconds:.1f}"]
        for point in result.curve
        if point.miss is not None
    ]
    if checked:
        yield table(["checked against the deep run", "predicted", "measured"], checked)
        yield f"The prediction missed by at most {result.prediction_error:.0%}."
    yield "\n".join(result.notes)
    yield result.verdict


def _heading(result: SavedResult) -> str:
    provenance = result.provenance
    versions = ", ".join(f"{name} {version}" for name, version in provenance.versions.items() if version)
    subject = "Profiles" if isinstance(result, ProfilesResult) else provenance.model
    lines = [f"{subject} on {provenance.hardware or 'unknown hardware'}", versions]
    lines += [f"Writer: {result.writer}"] if result.writer else []
    lines += [f"Jobs replayed: {len(result.replayed)}"] if result.replayed else []
    return "\n".join(lines)
