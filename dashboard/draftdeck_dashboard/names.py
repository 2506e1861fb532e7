"""What the page calls a setting, a setup, a language, a call's purpose and a job's work."""

from collections.abc import Iterable
from pathlib import PurePath
from typing import Any

from draftdeck.measuring.insights import Setup
from draftdeck.measuring.insights.acceptance import AcceptanceGroup
from draftdeck.measuring.results.setting import Setting
from draftdeck_dashboard.words import Words

_PREPARATION = ("kind", "screening", "tables", "queries", "digest")
_ORDER_OF_WORK = {
    purpose: place
    for place, purpose in enumerate((*_PREPARATION, "storyline", "slide", "review", "repair", "revision", "check"))
}


def setting_name(t: Words, setting: Setting) -> str:
    return _joined(_drafting(t, setting), setting.parallel and t("{n} slide(s) at once", n=setting.parallel))


def setup_name(t: Words, setup: Setup, beside: Iterable[Setup] = ()) -> str:
    """Its drafting, and whatever else tells it from the setups of the same model beside it."""
    others = [other for other in beside if other.model == setup.model]
    differences = {name: value for other in others for name, value in setup.differences(other).items()}
    drafters = {other.drafter for other in others if other.method == setup.method} - {None, setup.drafter}
    drafter = PurePath(setup.drafter).name if setup.drafter and drafters else None
    return _joined(_drafting(t, setup), drafter, *(_choice(t, *each) for each in differences.items()))


def language_name(t: Words, tag: str | None) -> str:
    names = {
        None: t("Too short to tell"),
        "ja-JP": t("Japanese"),
        "en-US": t("English"),
        "zh-CN": t("Simplified Chinese"),
        "zh-TW": t("Traditional Chinese"),
        "ko-KR": t("Korean"),
        "de-DE": t("German"),
        "fr-FR": t("French"),
        "es-ES": t("Spanish"),
    }
    return (names | {"ja": names["ja-JP"], "en": names["en-US"]}).get(tag, str(tag))


def purpose_name(t: Words, purpose: str | None) -> str:
    """Any client can send a purpose of its own, which is shown as it came."""
    names = {
        None: t("Other calls"),
        "kind": t("Kind of deck"),
        "screening": t("Screening for a customer"),
        "tables": t("Describing tables"),
        "queries": t("Choosing sums"),
        "digest": t("Digest"),
        "storyline": t("Storyline"),
        "slide": t("Slide writing"),
        "adapt": t("Adapting slides"),
        "selection": t("Choosing passages"),
        "review": t("Review"),
        "repair": t("Repair"),
        "revision": t("Revision"),
        "check": t("Fact check"),
        "links": t("Linking figures"),
        "claims": t("Updating claims"),
    }
    return names.get(purpose, str(purpose))


def in_order_of_work(purposes: Iterable[AcceptanceGroup]) -> list[AcceptanceGroup]:
    return sorted(purposes, key=lambda group: _ORDER_OF_WORK.get(group.name or "", len(_ORDER_OF_WORK)))


def phase_name(t: Words, phase: str) -> str:
    return t("Engine queue") if phase == "queue" else t.status(phase)


def kind_name(t: Words, kind: str) -> str:
    names = {
        "deck": t("New deck"),
        "revision": t("Revision"),
        "plan": t("Plan"),
        "check": t("Fact check"),
        "refresh": t("Refresh"),
    }
    return names.get(kind, kind)


def work_name(t: Words, job: dict[str, Any]) -> str:
    """What a job made, and which writer wrote it."""
    if not job["calls"]:
        return t("Render only")
    if not job["kind"]:
        return t("Model calls")
    made = t("{n} deck(s)", n=job["decks"]) if job["decks"] > 1 else kind_name(t, job["kind"])
    revised = job["kind"] == "deck" and job["revisions"] and t("{n} revision(s)", n=job["revisions"])
    return _joined(made, revised, writer_name(t, job["writer"]))


def writer_name(t: Words, writer: str | None) -> str | None:
    return {"planned": t("planned writer"), "quick": t("quick writer")}.get(writer or "", writer)


def _drafting(t: Words, setting: Setting) -> str:
    return _joined(
        t.drafting(setting.method, setting.depth),
        setting.confidence and t("confidence {value}", value=setting.confidence),
        setting.depth_schedule and t.message(setting.schedule_label),
        setting.adaptive_verification and t("adaptive verification"),
    )


def _choice(t: Words, name: str, value: Any) -> str:
    if name in ("engine", "version"):
        return str(value)
    if name == "parallel":
        return t("{n} slide(s) at once", n=value)
    if name == "fingerprint":
        return t("configuration {fingerprint}", fingerprint=value)
    flag = f"--{name.replace('_', '-')}"
    if not value:
        return t("without {flag}", flag=flag)
    if name == "extra_flags":
        return " ".join(value)
    return flag if value is True else f"{flag} {value}"


def _joined(*parts: object) -> str:
    return " · ".join(str(part) for part in parts if part)
