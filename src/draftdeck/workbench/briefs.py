"""What the model is asked for, where the fields and the plan may have come to disagree."""

import unicodedata

from draftdeck.errors import DraftDeckError
from draftdeck.messages import Notice, joined
from draftdeck.pipeline import Brief, Upload
from draftdeck.workbench.plans import markdown_of
from draftdeck.workbench.records import Form, KeptDeck, TaskKind
from draftdeck.workbench.store import DeckFolder

_WORDED = {"topic": Notice("the topic"), "audience": Notice("the audience"), "language": Notice("the language")}


def brief_of(folder: DeckFolder, deck: KeptDeck, kind: TaskKind) -> Brief:
    form, plan, slides = deck.form, "", _count(deck.form)
    if slides is None and form.slides.strip():
        raise DraftDeckError(Notice('Give the number of slides in digits, not "{text}".', text=form.slides))
    if deck.plan and (follows_plan(deck) if kind == "deck" else fits_plan(deck)):
        plan, slides = markdown_of(deck.plan), None
        if kind == "deck" and deck.plan.asked:
            # A new topic or language under the old storyline would suit neither.
            form = form.model_copy(update={name: getattr(deck.plan.asked, name) for name in _WORDED})
    ticks = bool(form.thinking), bool(form.source_notes)
    return Brief(
        sources_of(folder, deck), form.topic, slides, form.language, form.audience, form.writer, plan, *ticks, form.kind
    )


def sources_of(folder: DeckFolder, deck: KeptDeck) -> list[Upload]:
    return [Upload(file.name, folder.get(file.digest)) for file in deck.sources]


def follows_plan(deck: KeptDeck) -> bool:
    """A plan that holds none of the user's work gives way to fields that were changed since."""
    return bool(deck.plan and (deck.plan.is_own or not (_changed_fields(deck) or _other_count(deck))))


def fits_plan(deck: KeptDeck) -> bool:
    """Whether planning keeps the plan and fits it to the sources, rather than making a new one."""
    if not (plan := deck.plan):
        return False
    has_new_sources = plan.sources != deck.source_digests
    return plan.is_uploaded or (plan.is_own and has_new_sources and not (_changed_fields(deck) or _other_count(deck)))


def departures(deck: KeptDeck) -> list[str]:
    """Says where a deck that is made now departs from its fields, or from its plan."""
    if not deck.plan:
        return []
    changed, count = _changed_fields(deck), _other_count(deck)
    if not follows_plan(deck):
        fields = joined([*changed, Notice("the number of slides") if count else ""], ", ")
        return [Notice("You changed {fields} after this plan was made, so the deck gets a new one.", fields=fields)]
    told: list[str] = []
    if changed:
        told.append(
            Notice(
                "You changed {fields} after the plan was made. The deck follows the plan, without that change.",
                fields=joined(changed, ", "),
            )
        )
    if count:
        told.append(
            Notice(
                "The deck follows its plan of {count} slides, not the {slides} that you asked for. To change that, "
                "add or remove slides in the plan.",
                count=len(deck.plan.rows) + 1,
                slides=count,
            )
        )
    return told


def _changed_fields(deck: KeptDeck) -> list[str]:
    if not (deck.plan and (asked := deck.plan.asked)):
        return []
    return [
        label for name, label in _WORDED.items() if getattr(asked, name).split() != getattr(deck.form, name).split()
    ]


def _other_count(deck: KeptDeck) -> int | None:
    """The count in the field, if the plan has another and was not made for it."""
    plan, count = deck.plan, _count(deck.form)
    if not plan or count == len(plan.rows) + 1:
        return None
    return None if plan.asked and not plan.is_uploaded and _count(plan.asked) == count else count


def _count(form: Form) -> int | None:
    text = unicodedata.normalize("NFKC", form.slides).strip().removesuffix("枚")
    return int(text) if text.isdecimal() and len(text) < 10 else None
