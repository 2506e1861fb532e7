"""`bench --profile A --profile B`: the same decks and the same claims on each profile, which chooses nothing."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict

from draftdeck.errors import DraftDeckError
from draftdeck.making.audit.scores import score_claims
from draftdeck.measuring.results.formats import ClaimScore, ProfileRun, ProfilesResult, Provenance
from draftdeck.measuring.results.samples import Sample
from draftdeck.measuring.results.saved import save
from draftdeck.measuring.results.setting import Setting
from draftdeck.measuring.tuning.rounds import mirrored
from draftdeck.measuring.tuning.stopwatch import time_task
from draftdeck.measuring.tuning.under_test import EngineUnderTest, engine_under_test
from draftdeck.measuring.tuning.workload import Workload, writer_of
from draftdeck.messages import Notice
from draftdeck.pipeline import Control
from draftdeck.serving.engine import EngineChoice, EngineRun
from draftdeck.serving.engine.blueprint import resolve
from draftdeck.serving.engine.hardware import probe_hardware
from draftdeck.serving.engine.profiles import load_profile
from draftdeck.serving.service import Session
from draftdeck.text.language import likely_language

_HOW_THE_ENGINE_IS_RUN = {"program", "container", "image", "engine_version", "threads"}
_CLAIM_LANGUAGES = ("en", "ja")
_QUICK_CLAIMS = 8
_UNMIRRORED = Notice(
    "Not every round was run backwards too, so a change in the machine's speed may favour one profile. "
    "An even number of rounds cancels that."
)


def profile_choices(profiles: Sequence[str], shared: EngineChoice, running: EngineRun | None) -> list[EngineChoice]:
    """A choice for each profile. One for the engine that `serve` runs is started the way that `serve` starts it."""
    if shared.url or (running and running.attached):
        raise DraftDeckError("Comparing profiles restarts the engine, which --url does not allow.")
    if shared.model or shared.quantization:
        raise DraftDeckError("Each profile names its own model. Leave out --model and --quantization.")
    choices = []
    for name in profiles:
        choice = EngineChoice.checked(**shared.given() | {"profile": name})
        if running and choice.profile == running.profile:
            choice = running.choice.updated(choice)
        elif running and load_profile(name).engine == running.engine:
            inherited = running.choice.model_dump(include=_HOW_THE_ENGINE_IS_RUN, exclude_none=True)
            choice = EngineChoice(**inherited | choice.given())
        choices.append(choice)
    if len({choice.profile for choice in choices}) < len(choices):
        raise DraftDeckError("A profile is named twice. Name each once.")
    return choices


def downloads(choices: Sequence[EngineChoice]) -> Iterator[str]:
    """Says for each profile what it has yet to download, and raises if one cannot run here. Fetches nothing."""
    hardware = probe_hardware()
    for choice in choices:
        blueprint = resolve(choice, hardware)
        blueprint.check_runnable()
        size = f" (about {blueprint.download_gb:g} GB)" if blueprint.download_gb else ""
        missing = [
            f"{each}{size if each == blueprint.model else ''}"
            for each in blueprint.checkpoints
            if not blueprint.has_on_disk(each)
        ]
        yield f"{choice.profile} will download {' and '.join(missing) or 'nothing'}."


def bench_profiles(
    session: Session,
    workload: Workload,
    choices: Sequence[EngineChoice],
    *,
    rounds: int = 2,
    quick: bool = False,
    change: EngineChoice | None = None,
    say: Callable[[str], None] = lambda _: None,
) -> ProfilesResult:
    """Measures and saves each profile. `change` is for the running one, and `quick` asks for fewer claims."""
    with engine_under_test(session, "bench", say, Control()) as engine:
        provenance, running = Provenance.of(engine.run), engine.run.profile
        runs: dict[EngineChoice, ProfileRun] = {}
        passed_over = set()
        # The running profile goes first and last, which saves two starts.
        for choice in mirrored(sorted(choices, key=lambda choice: choice.profile != running), rounds):
            if choice in passed_over:
                continue
            if error := _start(engine, choice, change if choice.profile == running else None):
                passed_over.add(choice)
                if choice in runs:
                    engine.notes.add(Notice("{name} did not start again, and made fewer decks.", name=choice.profile))
                runs.setdefault(choice, ProfileRun(profile=choice.profile, setting=Setting(), error=str(error)))
                continue
            made = tuple(_time_decks(engine, workload))
            run = runs.get(choice) or _judged(engine, workload, quick)
            runs[choice] = run.but(samples=run.samples + made)
        if rounds % 2:
            engine.notes.add(_UNMIRRORED)
        result = ProfilesResult(
            provenance=provenance,
            runs=tuple(runs[choice] for choice in choices),
            languages={each.name: likely_language(each.text).partition("-")[0] or "en" for each in workload.sources},
            slides=workload.slides,
            rounds=rounds,
            notes=tuple(sorted(engine.notes)),
        )
        save(result)
    return result


def _start(engine: EngineUnderTest, choice: EngineChoice, change: EngineChoice | None) -> DraftDeckError | None:
    """Has the profile running and warm, or returns why it cannot be."""
    try:
        if choice.profile == engine.run.profile:
            engine.adopt(change or EngineChoice())
        else:
            engine.use_profile(choice)
        engine.use(Setting.of(engine.run))
    except DraftDeckError as error:
        engine.check_ready()
        engine.say(Notice("{setting}: passed over. {message}", setting=choice.profile, message=error))
        return error
    return None


def _time_decks(engine: EngineUnderTest, workload: Workload) -> Iterator[Sample]:
    for source in workload.sources:
        sample, name = time_task(engine, source, workload), engine.run.profile
        engine.say(Notice("{setting}, {task}: {outcome}", setting=name, task=source.name, outcome=sample.outcome))
        yield sample


def _judged(engine: EngineUnderTest, workload: Workload, quick: bool) -> ProfileRun:
    run = engine.run
    engine.say(f"{run.profile}: judging true and false claims")
    return ProfileRun(
        profile=run.profile,
        model=run.model,
        setting=Setting.of(run),
        writer=writer_of(engine.session, workload.writer),
        claims={language: score for language in _CLAIM_LANGUAGES if (score := _judge_claims(engine, language, quick))},
    )


def _judge_claims(engine: EngineUnderTest, language: str, quick: bool) -> ClaimScore | None:
    """None if the model could judge none, which is no reason to lose the decks' times."""
    job, model = engine.new_job("claims")
    try:
        score = score_claims(model, engine.control, language, _QUICK_CLAIMS if quick else None)
    except DraftDeckError as error:
        engine.notes.add(Notice("{name} could not judge the claims. {message}", name=engine.run.profile, message=error))
        return None
    finally:
        engine.gateway.report(job, None, kind="check")
    return ClaimScore.model_validate(asdict(score))
