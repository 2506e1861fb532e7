"""A comparison of profiles as text for a terminal."""

from collections.abc import Iterator

from draftdeck.measuring.results.formats import ProfileRun, ProfilesResult
from draftdeck.measuring.results.judge import race
from draftdeck.measuring.tuning.text_tables import Figure, cell, table

_LANGUAGES = {"en": "English", "ja": "Japanese"}
_FIGURES: tuple[Figure, ...] = (
    ("seconds per deck", "seconds_per_deck", "{:.1f}"),
    ("decks counted", "runs", "{}"),
    ("tokens written", "completion_tokens", "{:.0f}"),
    ("tok/s", "tokens_per_second", "{:.1f}"),
    ("tokens per step", "tokens_per_step", "{:.2f}"),
    ("lines refused", "refused_lines", "{:.3g}"),
    ("slides that fell back", "fallback_slides", "{:.3g}"),
    ("figures kept or computed", "quality.true_figures", "{:.4g}"),
    ("figures invented", "quality.figures_invented", "{:.4g}"),
)
_SCORES = (
    ("false claims caught", "{caught} of {false_claims}"),
    ("true claims refused", "{refused} of {true_claims}"),
    ("claims left unchecked", "{unchecked}"),
)


def describe_profiles(result: ProfilesResult) -> Iterator[str]:
    runs = [run for run in result.runs if not run.error]
    yield "\n".join(f"{run.name}: {run.model}, {run.setting.label}, {run.writer} writer" for run in runs)
    for language in result.every_language if runs else ():
        yield _language_table(result, runs, language)
    flaws = [
        f"{run.name}: {each.document} does not count: {each.flaw}." for run in runs for each in run.samples if each.flaw
    ]
    failures = [f"{run.name} could not start. {run.error}" for run in result.runs if run.error]
    yield "\n".join([*dict.fromkeys(flaws), *failures, *result.notes])
    yield "\n".join([*_conclusions(runs), "Nothing was changed. To use a profile: draftdeck serve --profile NAME"])


def _language_table(result: ProfilesResult, runs: list[ProfileRun], language: str) -> str:
    rows = []
    if language in result.languages.values():
        summaries = [result.in_language(run, language).summary for run in runs]
        rows += [[figure[0], *(cell(summary, figure) for summary in summaries)] for figure in _FIGURES]
    if any(scores := [run.claims.get(language) for run in runs]):
        rows += [[name, *(form.format(**dict(each)) if each else "-" for each in scores)] for name, form in _SCORES]
    return table([_LANGUAGES.get(language, language), *(run.name for run in runs)], rows)


def _conclusions(runs: list[ProfileRun]) -> Iterator[str]:
    timed = [run for run in runs if run.summary]
    for run in timed[1:]:
        if found := race(run, timed[0], timed):
            ruling = "no clear difference" if found.ruling == "tie" else found.ruling
            yield f"{run.name} has {found.ratio:.2f}× the speed of {timed[0].name}: {ruling}."
