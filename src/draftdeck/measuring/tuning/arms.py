"""`bench`: one call for the whole deck against our writer, each with and without drafting."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from draftdeck.errors import DraftDeckError
from draftdeck.measuring.results.formats import Arm, ArmComparison, ArmName, BenchResult, Provenance
from draftdeck.measuring.results.samples import Sample, mean_quality, paired, sound, speedup
from draftdeck.measuring.results.saved import save
from draftdeck.measuring.results.setting import Setting
from draftdeck.measuring.tuning.quality import shortfalls
from draftdeck.measuring.tuning.recordings import Recording
from draftdeck.measuring.tuning.rounds import mirrored, other_flags, settings_to_compare
from draftdeck.measuring.tuning.stopwatch import OneCalls, time_task
from draftdeck.measuring.tuning.under_test import EngineUnderTest, Flags, engine_under_test
from draftdeck.measuring.tuning.workload import Source, Workload, writer_of
from draftdeck.messages import Notice, joined
from draftdeck.pipeline import Control
from draftdeck.serving.engine import EngineChoice
from draftdeck.serving.service import Session

# Each arm by whether it is the one call, and whether the engine drafts.
_NAMES: dict[tuple[bool, bool], ArmName] = {
    (True, False): "a",
    (True, True): "b",
    (False, False): "c",
    (False, True): "d",
}


@dataclass(frozen=True)
class _Way:
    """Who does the work (`one call`, `writer` or `replay`), and on what engine."""

    maker: str
    setting: Setting
    flags: Flags = ()


def bench(
    session: Session,
    workload: Workload,
    *,
    rounds: int = 2,
    change: EngineChoice | None = None,
    say: Callable[[str], None] = lambda _: None,
) -> BenchResult:
    """Measures and saves the arms. `change` is laid over the running engine's setting for the time being."""
    with engine_under_test(session, "bench", say, Control()) as engine:
        settings = settings_to_compare(engine, change or EngineChoice())
        provenance = Provenance.of(engine.run)
        steps = [step for setting in settings for step in _steps(setting, workload, other_flags(engine.run))]
        arms, slower_arms = _arms(_measure(engine, list(mirrored(steps, rounds)), workload))
        names = [task.name for task in workload.tasks]
        result = BenchResult(
            **dict(compare(arms, names)),
            provenance=provenance,
            arms=arms,
            slower_arms=slower_arms,
            documents={name: compare(arms, [name]) for name in names},
            slides=workload.slides,
            rounds=rounds,
            writer=None if workload.recordings else writer_of(session, workload.writer),
            replayed=workload.replayed,
            notes=(*sorted(engine.notes), *dict.fromkeys(_remarks(arms))),
        )
        save(result)
    return result


def compare(arms: Mapping[ArmName, Arm], documents: Sequence[str]) -> ArmComparison:
    """Compares on those of the documents that both arms made sound decks of."""
    samples = {name: [each for each in arm.samples if each.document in documents] for name, arm in arms.items()}
    drafting = ArmComparison(drafting_speedup=speedup(samples.get("c", ()), samples.get("d", ())))
    ours: tuple[ArmName, ...] = ("c", "d")
    gains = {name: gain for name in ours if (gain := speedup(samples.get("a", ()), samples.get(name, ())))}
    if not gains:
        return drafting
    fastest = max(gains, key=gains.__getitem__)
    one_call, writer = (mean_quality(side) for side in paired(samples["a"], samples[fastest]))
    lacking = tuple(shortfalls(writer, one_call)) if writer and one_call else ()
    return drafting.but(speedup=gains[fastest], fastest=fastest, shortfalls=lacking)


def _steps(setting: Setting, workload: Workload, flags: Flags) -> Iterator[tuple[_Way, Source | Recording]]:
    yield from ((_Way("replay", setting), recording) for recording in workload.recordings)
    for source in workload.sources:
        yield from ((_Way(maker, setting), source) for maker in ("one call", "writer"))
    yield from ((_Way("one call", setting, flags), source) for source in workload.sources if flags)


def _measure(
    engine: EngineUnderTest, steps: Sequence[tuple[_Way, Source | Recording]], workload: Workload
) -> dict[_Way, list[Sample]]:
    """Returns the samples of each way, with its setting spelled out as the engine ran it."""
    samples: dict[_Way, list[Sample]] = defaultdict(list)
    refused: set[_Way] = set()
    one_calls = OneCalls(engine, workload.slides)
    for number, (way, task) in enumerate(steps, 1):
        source = task if way.maker == "one call" and isinstance(task, Source) else None
        if source and one_calls.is_hopeless(source, way):
            engine.notes.add(Notice("The one call gave no deck of {name}, so it was not repeated.", name=source.name))
            continue
        if way in refused or not _start(engine, way):
            refused.add(way)
            continue
        sample = one_calls.time(source, way) if source else time_task(engine, task, workload)
        ran_as = Setting.of(engine.run)
        samples[replace(way, setting=ran_as)].append(sample)
        label = joined([ran_as.but(parallel=None).label, *way.flags])
        engine.say(
            Notice(
                "{number}/{steps} {task}, {maker}, {setting}: {outcome}",
                number=number,
                steps=len(steps),
                task=task.name,
                maker=Notice(way.maker),
                setting=label,
                outcome=sample.outcome,
            )
        )
    return samples


def _start(engine: EngineUnderTest, way: _Way) -> bool:
    """Only the flags that we add may fail: a quantized cache, for one, needs flash attention."""
    try:
        engine.use(way.setting, way.flags)
    except DraftDeckError as error:
        if not way.flags:
            raise
        engine.check_ready()
        engine.notes.add(
            Notice("The one call could not be tried with {flags}. {message}", flags=" ".join(way.flags), message=error)
        )
        return False
    return True


def _arms(samples: Mapping[_Way, list[Sample]]) -> tuple[dict[ArmName, Arm], dict[ArmName, Arm]]:
    """Returns each arm at its better flags, and those that were tried with others too."""
    # An attached engine may not say whether it drafts, but its counts do.
    seen_drafting = any(sample.counts.drafted_tokens for each in samples.values() for sample in each)
    arms: dict[ArmName, Arm] = {}
    slower: dict[ArmName, Arm] = {}
    for way, measured in samples.items():
        drafts = way.setting.drafts if way.setting.method else seen_drafting
        name = _NAMES[way.maker == "one call", drafts]
        description = f"{way.maker}, {'drafting' if drafts else 'no drafting'}"
        arm = Arm(setting=way.setting, flags=way.flags, description=description, samples=tuple(measured))
        if rival := arms.get(name):
            arm, slower[name] = (arm, rival) if is_better_arm(arm, rival) else (rival, arm)
        arms[name] = arm
    return dict(sorted(arms.items())), dict(sorted(slower.items()))


def is_better_arm(arm: Arm, rival: Arm) -> bool:
    """Making a deck of more of the documents goes before speed."""
    own, theirs = (len({sample.document for sample in sound(each.samples)}) for each in (arm, rival))
    return own > theirs or (own == theirs and (speedup(rival.samples, arm.samples) or 0) > 1)


def _remarks(arms: Mapping[ArmName, Arm]) -> Iterator[str]:
    if "c" not in arms and "b" in arms:
        yield "The attached engine drafts and cannot be restarted, so there is no arm (a)."
        if gain := speedup(arms["b"].samples, arms["d"].samples):
            yield f"The writer alone, (b) over (d), gives {gain:.2f}×."
    for name, arm in arms.items():
        yield from (f"({name}) {each.document} does not count: {each.flaw}." for each in arm.samples if each.flaw)
