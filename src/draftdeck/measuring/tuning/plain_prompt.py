"""The published comparison: one greedy answer to a plain prompt, with and without the drafter."""

from collections.abc import Callable
from itertools import takewhile

from draftdeck.errors import DraftDeckError
from draftdeck.measuring.results.formats import Answers, Difference, PromptResult, Provenance
from draftdeck.measuring.results.samples import Sample, total_counts
from draftdeck.measuring.results.saved import save
from draftdeck.measuring.results.setting import Setting
from draftdeck.measuring.tuning.rounds import mirrored, settings_to_compare
from draftdeck.measuring.tuning.stopwatch import time_prompt
from draftdeck.measuring.tuning.under_test import engine_under_test
from draftdeck.pipeline import Control
from draftdeck.serving.engine import EngineChoice
from draftdeck.serving.jobs.rates import ratio
from draftdeck.serving.service import Session

_PROMPT = "Write merge sort in Python, explain how it works, and give its time and space complexity. /no_think"
_EXCERPT_CHARACTERS = 40


def bench_prompt(
    session: Session,
    prompt: str = "",
    max_tokens: int = 512,
    *,
    rounds: int = 2,
    change: EngineChoice | None = None,
    say: Callable[[str], None] = lambda _: None,
) -> PromptResult:
    """Measures and saves both settings' answers. With no prompt, it asks the published task."""
    prompt = prompt or _PROMPT
    runs: dict[bool, list[tuple[Setting, Sample, str]]] = {False: [], True: []}
    with engine_under_test(session, "bench", say, Control()) as engine:
        settings = settings_to_compare(engine, change or EngineChoice())
        if len(settings) < 2:
            raise DraftDeckError("Comparing with and without a drafter needs restarts: drop --url or --method none.")
        provenance = Provenance.of(engine.run)
        for number, setting in enumerate(mirrored(settings, rounds), 1):
            engine.use(setting)
            ran_as = Setting.of(engine.run).but(parallel=None)
            sample, text = time_prompt(engine, prompt, max_tokens)
            runs[setting.drafts].append((ran_as, sample, text))
            say(f"{number}/{2 * rounds} {ran_as.label}: {sample.outcome}")

        plain, drafted = _answers(runs[False]), _answers(runs[True])
        unsteady = [
            f"With {answers.setting.label}, the answer changed from one round to the next."
            for answers in (plain, drafted)
            if len(set(answers.texts)) > 1
        ]
        difference = first_difference(plain.texts[0], drafted.texts[0])
        result = PromptResult(
            provenance=provenance,
            prompt=prompt,
            max_tokens=max_tokens,
            plain=plain,
            drafted=drafted,
            speedup=ratio(*(total_counts(each.samples).stream_tokens_per_second for each in (drafted, plain))),
            identical=difference is None,
            first_difference=difference,
            notes=(*sorted(engine.notes), *unsteady),
        )
        save(result)
    return result


def first_difference(plain: str, drafted: str) -> Difference | None:
    if plain == drafted:
        return None
    shared = "".join(pair[0] for pair in takewhile(lambda pair: pair[0] == pair[1], zip(plain, drafted, strict=False)))
    after = slice(len(shared), len(shared) + _EXCERPT_CHARACTERS)
    return Difference(
        character=len(shared) + 1,
        line=shared.count("\n") + 1,
        before=shared[-_EXCERPT_CHARACTERS:],
        plain=plain[after],
        drafted=drafted[after],
    )


def _answers(runs: list[tuple[Setting, Sample, str]]) -> Answers:
    settings, samples, texts = zip(*runs, strict=True)
    return Answers(setting=settings[0], samples=samples, texts=texts)
