"""`bench`: one call for the whole deck against our writer, each with and without drafting."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from draftdeck.engine import EngineChoice
from draftdeck.pipeline import Control
from draftdeck.results.formats import Arm, ArmName, BenchResult, Comparison, Provenance
from draftdeck.results.samples import Sample, mean_quality, paired, speedup
from draftdeck.results.saved import save
from draftdeck.results.setting import Setting
from draftdeck.service import Session
from draftdeck.tuning.blocks import mirrored, settings_to_compare
from draftdeck.tuning.quality import shortfalls
from draftdeck.tuning.rig import borrow_engine
from draftdeck.tuning.workload import Workload

# Each arm by whether it is our writer, and whether the engine drafts.
_ARMS: dict[tuple[bool, bool], tuple[ArmName, str]] = {
    (False, False): ("a", "one call, no drafting"),
    (False, True): ("b", "one call, drafting"),
    (True, False): ("c", "writer, no drafting"),
    (True, True): ("d", "writer, drafting"),
}


def bench(
    session: Session,
    workload: Workload,
    *,
    rounds: int = 2,
    change: EngineChoice | None = None,
    say: Callable[[str], None] = lambda _: None,
) -> BenchResult:
    """Measures and saves the four arms. `change` is laid over the running engine's setting for the time being."""
    samples: dict[tuple[Setting, bool], list[Sample]] = defaultdict(list)
    ran_as: dict[Setting, Setting] = {}
    with borrow_engine(session, "bench", say, Control()) as rig:
        settings = settings_to_compare(rig, change or EngineChoice())
        provenance = Provenance.of(rig.run)
        steps = [(each, source, ours) for each in settings for source in workload.sources for ours in (False, True)]
        for number, (setting, source, ours) in enumerate(mirrored(steps, rounds), 1):
            rig.use(setting)
            ran_as[setting] = Setting.of(rig.run)
            sample = (rig.time_writer if ours else rig.time_one_call)(source, workload.slides)
            samples[setting, ours].append(sample)
            way = f"{'writer' if ours else 'one call'}, {ran_as[setting].but(parallel=None).label}"
            say(f"{number}/{len(steps) * rounds} {source.name}, {way}: {sample.outcome}")

        result = _result(_arms(samples, ran_as), workload, rounds, provenance, sorted(rig.notes))
        save(result)
    return result


def compare(arms: Mapping[ArmName, Arm], documents: Sequence[str]) -> Comparison:
    """Compares on those of the documents that both arms made sound decks of."""
    samples = {name: [each for each in arm.samples if each.document in documents] for name, arm in arms.items()}
    ours: tuple[ArmName, ...] = ("c", "d")
    gains = {name: gain for name in ours if (gain := speedup(samples.get("a", ()), samples.get(name, ())))}
    if not gains:
        return Comparison()
    fastest = max(gains, key=gains.__getitem__)
    one_call, writer = (mean_quality(side) for side in paired(samples["a"], samples[fastest]))
    lacking = tuple(shortfalls(writer, one_call)) if writer and one_call else ()
    return Comparison(speedup=gains[fastest], fastest=fastest, shortfalls=lacking)


def _arms(
    samples: Mapping[tuple[Setting, bool], list[Sample]], ran_as: Mapping[Setting, Setting]
) -> dict[ArmName, Arm]:
    # An attached engine may not say whether it drafts, but its counts do.
    seen_drafting = any(sample.counts.drafted_tokens for each in samples.values() for sample in each)
    arms = {}
    for (setting, ours), measured in samples.items():
        name, description = _ARMS[ours, setting.drafts if setting.method else seen_drafting]
        arms[name] = Arm(setting=ran_as[setting], description=description, samples=tuple(measured))
    return dict(sorted(arms.items()))


def _result(
    arms: dict[ArmName, Arm], workload: Workload, rounds: int, provenance: Provenance, notes: list[str]
) -> BenchResult:
    names = [source.name for source in workload.sources]
    flaws = [
        f"({name}) {sample.document} does not count: {sample.flaw}."
        for name, arm in arms.items()
        for sample in arm.samples
        if sample.flaw
    ]
    if "a" not in arms:
        gain = speedup(arms["b"].samples, arms["d"].samples)
        notes.append(
            "The attached engine drafts and cannot be restarted, so there is no arm (a)."
            + (f" The writer alone, (b) over (d), gives {gain:.2f}×." if gain else "")
        )
    return BenchResult(
        **dict(compare(arms, names)),
        provenance=provenance,
        arms=arms,
        documents={name: compare(arms, [name]) for name in names},
        slides=workload.slides,
        rounds=rounds,
        notes=(*notes, *dict.fromkeys(flaws)),
    )
