"""The results of `bench` and `tune`, in the form in which they are printed as JSON and saved."""

import platform
import shlex
import sys
from datetime import UTC, datetime
from pathlib import PurePath
from typing import Literal, Self

from pydantic import Field, computed_field

from draftdeck import __version__
from draftdeck.measuring.results.samples import Sample, Summary, sound
from draftdeck.measuring.results.setting import Record, Setting
from draftdeck.messages import Notice
from draftdeck.messages.records import Said
from draftdeck.serving.engine import EngineRun

ArmName = Literal["a", "b", "c", "d"]


class Provenance(Record):
    """What it takes to repeat a measurement."""

    measured_at: datetime
    command: str
    hardware: Said | None
    system: str
    versions: dict[str, str | None]
    profile: str | None
    model: str
    engine_command: str | None

    @classmethod
    def of(cls, run: EngineRun) -> Self:
        is_our_command = sys.argv[1:2] in (["bench"], ["tune"])
        return cls(
            measured_at=datetime.now(UTC),
            command=shlex.join(["draftdeck", *sys.argv[1:]] if is_our_command else sys.orig_argv),
            hardware=run.hardware,
            system=platform.platform(),
            versions={"draftdeck": __version__, "python": platform.python_version(), run.engine: run.version},
            profile=run.profile,
            model=run.model,
            engine_command=run.command,
        )


class SavedResult(Record):
    """`format` rises when an earlier release would misread the file. What a format lacks has a default."""

    format: Literal[1, 2, 3] = 3
    kind: str
    provenance: Provenance
    notes: tuple[Said, ...] = ()
    """What a reader of the figures should know."""
    writer: str | None = None
    """`planned` or `quick`, where decks were made."""
    replayed: tuple[str, ...] = ()
    """The keys of the jobs that were replayed. If there are any, each sample is a replay and not a deck."""

    @property
    def cautions(self) -> list[Notice]:
        """The notes that can stand without the printed report, and in any language."""
        return [note for note in self.notes if isinstance(note, Notice)]


class Measured(Record):
    """The samples of one setting."""

    setting: Setting
    samples: tuple[Sample, ...] = ()

    @computed_field  # type: ignore[prop-decorator]
    @property
    def summary(self) -> Summary | None:
        """Leaves out the samples that have a flaw."""
        return Summary.of(sound(self.samples))


class Arm(Measured):
    """One way to make a deck."""

    description: str
    flags: tuple[str, ...] = ()
    """The engine's flags that only this arm had."""


class ArmComparison(Record):
    """One call without drafting, against the faster arm of our writer."""

    speedup: float | None = None
    fastest: ArmName | None = None
    shortfalls: tuple[str, ...] = ()
    """How the faster decks are the lesser ones. The speed-up is like for like only where there is none."""
    drafting_speedup: float | None = None
    """Arm (c) over arm (d)."""


class BenchResult(SavedResult, ArmComparison):
    """The four arms. An attached engine gives only the two that it can run as it is, and a replay only (c) and (d)."""

    kind: Literal["bench"] = "bench"
    arms: dict[ArmName, Arm]
    documents: dict[str, ArmComparison]
    slides: int
    rounds: int
    slower_arms: dict[ArmName, Arm] = Field(default_factory=dict)
    """The one call with the engine's flags that suited it less."""


class ClaimScore(Record):
    """How a model judged the built-in claims of one language."""

    false_claims: int
    caught: int
    true_claims: int
    refused: int
    unchecked: int


class ProfileRun(Measured):
    """The decks of one profile, and its judgement of claims by language."""

    profile: str
    model: str | None = None
    writer: str | None = None
    claims: dict[str, ClaimScore] = Field(default_factory=dict)
    error: Said | None = None
    """Why it could not be started."""

    @property
    def name(self) -> str:
        return PurePath(self.profile).name.removesuffix(".toml")


class ProfilesResult(SavedResult):
    """Several profiles on the same documents. The first that made a deck is the one that the others are set against."""

    kind: Literal["profiles"] = "profiles"
    runs: tuple[ProfileRun, ...]
    languages: dict[str, str]
    """Of each document, such as `en` or `ja`."""
    slides: int
    rounds: int

    @property
    def every_language(self) -> list[str]:
        return sorted({*self.languages.values(), *(language for run in self.runs for language in run.claims)})

    def in_language(self, run: ProfileRun, language: str) -> ProfileRun:
        return run.but(samples=tuple(each for each in run.samples if self.languages[each.document] == language))


class Answers(Measured):
    """One setting's answers to the plain prompt."""

    texts: tuple[str, ...]


class Difference(Record):
    """Where two answers part, counted from 1, and how each goes on from there."""

    character: int
    line: int
    before: str
    plain: str
    drafted: str


class PromptResult(SavedResult):
    """One greedy answer with and without the drafter. `speedup` compares the speeds of decoding."""

    kind: Literal["prompt"] = "prompt"
    prompt: str
    max_tokens: int
    plain: Answers
    drafted: Answers
    speedup: float | None
    identical: bool
    first_difference: Difference | None


class Trial(Measured):
    """One candidate of a tuning, which is run once on every document in each pass."""

    passes: int = 0
    deep: bool = False
    """Whether this is the run from which its method's other depths are predicted."""
    error: Said | None = None
    """Why it could not be started or timed."""


class CurvePoint(Record):
    """Seconds per deck at one depth of a method. Depth 0 is no drafting."""

    method: str
    depth: int
    measured_seconds: float | None = None
    predicted_seconds: float | None = None
    miss: float | None = None
    """How far the prediction was from a run that it was not made from, as a share of that run's time."""
    tokens_per_step: float | None = None
    recommended: bool = False


class TuneResult(SavedResult):
    """A tuning, which is saved after every trial. Only one that is complete or out of time has a winner."""

    kind: Literal["tune"] = "tune"
    status: Literal["unfinished", "out-of-time", "complete"] = "unfinished"
    fingerprint: str
    """Stands for the machine, model and workload: a tuning is resumed only where it is the same."""
    start: Setting
    trials: tuple[Trial, ...] = ()
    curve: tuple[CurvePoint, ...] = ()
    winner: Setting | None = None
    tied: tuple[Setting, ...] = ()
    """The other settings that no setting clearly beats."""
    speedup: float | None = None
    """No drafting, over the winner."""
    prediction_error: float | None = None
    """The curve's largest miss."""
    verdict: str = ""
