"""What one measured job gave, and what several of them come to."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import zip_longest
from math import sqrt
from statistics import fmean, variance
from typing import Self

from draftdeck.measuring.results.setting import Record
from draftdeck.messages import Notice
from draftdeck.messages.records import Said
from draftdeck.serving.jobs.rates import acceptance, ratio, tokens_per_step


class Quality(Record):
    """What a deck holds, counted the same way whoever wrote it. Notes are counted apart and earn nothing."""

    slides: float
    words: float
    notes_words: float
    source_figures: float
    figures_kept: float
    """Distinct figures of the source that stand on the slides."""
    figures_only_in_notes: float
    figures_invented: float
    text_slides: float
    model_slides: float
    """The text slides that the model wrote."""
    copied_words: float
    """Words on the slides in lines that the source has word for word."""
    figures_computed: float = 0
    """Distinct figures on the slides that the source does not state, and that we can work out from it."""

    @property
    def true_figures(self) -> float:
        return self.figures_kept + self.figures_computed


class Counts(Record):
    """A job's figures as the gateway recorded them from the engine. Unknown is None."""

    prompt_tokens: int | None = None
    cached_tokens: int | None = None
    completion_tokens: int | None = None
    drafted_tokens: int | None = None
    accepted_tokens: int | None = None
    draft_steps: int | None = None
    accepted_by_position: tuple[int, ...] | None = None
    engine_seconds: float | None = None
    prompt_seconds: float | None = None
    decode_seconds: float | None = None
    stream_tokens_per_second: float | None = None


class Sample(Record):
    """One deck, one replay of recorded calls, or one answer to a plain prompt."""

    document: str
    job: str
    seconds: float
    counts: Counts = Counts()
    quality: Quality | None = None
    flaw: Said | None = None
    """Why its time must not be compared: a reply was cut off, or a call failed."""
    allowance_seconds: float | None = None
    """Of a replay, the part of `seconds` that is estimated: it stands for recorded tokens that were not written."""
    refused_lines: int | None = None
    """The planned writer's lines that the check of figures or the review sent to a repair."""
    fallback_slides: int | None = None

    @property
    def outcome(self) -> str:
        if self.flaw:
            return Notice("{seconds:.1f} s, which does not count: {flaw}", seconds=self.seconds, flaw=self.flaw)
        return Notice("{seconds:.1f} s", seconds=self.seconds)


class Summary(Record):
    """Means over samples, each document weighing the same. Rates are sums divided by sums."""

    runs: int
    seconds_per_deck: float
    spread: float | None
    """The standard deviation between repeats of a document, as a share of their mean."""
    tokens_per_second: float | None
    stream_tokens_per_second: float | None
    prompt_tokens_per_second: float | None
    streams: float | None
    """How many calls the engine worked on at once, on average."""
    prompt_tokens: float | None
    completion_tokens: float | None
    acceptance: float | None
    tokens_per_step: float | None
    own_share: float | None
    """The share of the time in which the engine had no call to work on."""
    model_share: float | None
    quality: Quality | None
    refused_lines: float | None = None
    fallback_slides: float | None = None

    @classmethod
    def of(cls, samples: Sequence[Sample]) -> Self | None:
        if not samples:
            return None
        counts = total_counts(samples)
        measured_seconds = sum(sample.seconds - (sample.allowance_seconds or 0) for sample in samples)
        engine_share = ratio(counts.engine_seconds, measured_seconds)
        read_tokens = None if counts.prompt_tokens is None else counts.prompt_tokens - (counts.cached_tokens or 0)
        quality = mean_quality(samples)
        return cls(
            runs=len(samples),
            seconds_per_deck=mean_seconds(samples),
            spread=spread([samples]),
            tokens_per_second=ratio(counts.completion_tokens, counts.engine_seconds),
            stream_tokens_per_second=counts.stream_tokens_per_second,
            prompt_tokens_per_second=ratio(read_tokens, counts.prompt_seconds),
            streams=ratio(call_seconds(counts), counts.engine_seconds),
            prompt_tokens=ratio(counts.prompt_tokens, len(samples)),
            completion_tokens=ratio(counts.completion_tokens, len(samples)),
            acceptance=acceptance(counts.accepted_tokens, counts.drafted_tokens),
            tokens_per_step=tokens_per_step(counts.accepted_tokens, counts.draft_steps),
            own_share=None if engine_share is None else max(0.0, 1 - engine_share),
            model_share=ratio(quality.model_slides, quality.text_slides) if quality else None,
            quality=quality,
            refused_lines=_mean_if_told(samples, "refused_lines"),
            fallback_slides=_mean_if_told(samples, "fallback_slides"),
        )


def sound(samples: Iterable[Sample]) -> list[Sample]:
    return [sample for sample in samples if not sample.flaw]


def mean_seconds(samples: Sequence[Sample]) -> float:
    return _mean(samples, lambda sample: sample.seconds)


def call_seconds(counts: Counts) -> float | None:
    return (counts.prompt_seconds or 0) + counts.decode_seconds if counts.decode_seconds else None


def paired(first: Iterable[Sample], second: Iterable[Sample]) -> tuple[list[Sample], list[Sample]]:
    """The sound samples of the documents that both sides have sound samples of."""
    first, second = sound(first), sound(second)
    shared = {sample.document for sample in first} & {sample.document for sample in second}
    return [each for each in first if each.document in shared], [each for each in second if each.document in shared]


def speedup(before: Iterable[Sample], after: Iterable[Sample]) -> float | None:
    before, after = paired(before, after)
    return mean_seconds(before) / mean_seconds(after) if before else None


def spread(groups: Iterable[Sequence[Sample]]) -> float | None:
    """The relative standard deviation, pooled over the repeats of each document within each group."""
    repeats = [[sample.seconds for sample in same] for group in groups for same in _by_document(group) if len(same) > 1]
    if not repeats:
        return None
    return sqrt(fmean([variance(each) / fmean(each) ** 2 for each in repeats], [len(each) - 1 for each in repeats]))


def total_counts(samples: Sequence[Sample]) -> Counts:
    """The sums of the samples' counts. A deck in which nothing was drafted adds nothing to the drafting counts."""
    every = [sample.counts for sample in samples]
    drafting = [counts for counts in every if counts.drafted_tokens]
    positions = [counts.accepted_by_position for counts in drafting if counts.accepted_by_position]
    decoded = [(counts.stream_tokens_per_second, counts.decode_seconds) for counts in every]
    timed = [(rate, seconds) for rate, seconds in decoded if rate and seconds]
    return Counts.model_validate(
        _sums(every, "prompt_tokens", "cached_tokens", "completion_tokens")
        | _sums(every, "engine_seconds", "prompt_seconds", "decode_seconds")
        | _sums(drafting, "drafted_tokens", "accepted_tokens", "draft_steps")
        | {
            "accepted_by_position": [sum(column) for column in zip_longest(*positions, fillvalue=0)]
            if positions and len(positions) == len(drafting)
            else None,
            "stream_tokens_per_second": fmean(*zip(*timed, strict=True)) if timed else None,
        }
    )


def _sums(counts: Sequence[Counts], *names: str) -> dict[str, float | None]:
    columns = {name: [getattr(each, name) for each in counts] for name in names}
    return {name: sum(values) if values and None not in values else None for name, values in columns.items()}


def _by_document(samples: Iterable[Sample]) -> list[list[Sample]]:
    groups = defaultdict(list)
    for sample in samples:
        groups[sample.document].append(sample)
    return list(groups.values())


def _mean(samples: Sequence[Sample], value: Callable[[Sample], float]) -> float:
    return fmean(fmean(map(value, same)) for same in _by_document(samples))


def _mean_if_told(samples: Sequence[Sample], name: str) -> float | None:
    told = [sample for sample in samples if getattr(sample, name) is not None]
    return _mean(told, lambda sample: getattr(sample, name)) if told else None


def mean_quality(samples: Sequence[Sample]) -> Quality | None:
    decks = [sample for sample in samples if sample.quality]

    def mean_of(name: str) -> float:
        return _mean(decks, lambda sample: getattr(sample.quality, name))

    return Quality(**{name: mean_of(name) for name in Quality.model_fields}) if decks else None
