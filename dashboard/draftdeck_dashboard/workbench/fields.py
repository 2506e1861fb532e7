"""Puts what was typed in a field into the deck's record. The names are those of the templates' fields."""

from collections.abc import Sequence

from draftdeck.limits import MAX_TEXT_BYTES, check_size
from draftdeck.making.render import ROLES
from draftdeck.workbench.designs import choose_base
from draftdeck.workbench.records import Form, KeptDeck
from draftdeck.workbench.set_aside import NOT_IN_THE_PLAN, set_aside, typed_over
from draftdeck.workbench.store import DeckFolder
from draftdeck.workbench.uploads import read_decks_again
from draftdeck.workbench.versions import set_text


def set_field(folder: DeckFolder, deck: KeptDeck, name: str, value: str, seen: Sequence[str] = ()) -> None:
    """`seen` is what the window knew the field to hold. Another window may have changed or removed it since."""
    check_size(len(value), "The text", MAX_TEXT_BYTES)
    chosen, plan = deck.design, deck.plan
    match name.split("."):
        case ["form", "topic" | "audience" | "language" | "slides" | "instruction" as field]:
            setattr(deck.form, field, typed_over(deck, getattr(deck.form, field), value, seen))
        case ["form", "source_notes"]:
            deck.form.source_notes = value
            read_decks_again(folder, deck)
        case ["form", field] if field in Form.model_fields:
            setattr(deck.form, field, value)
        case ["text", base] if base.isdecimal():
            set_text(folder, deck, int(base), value, seen)
        case ["design", "base"] if value != chosen.base:
            choose_base(folder, chosen, value)
        case ["design", "appends"]:
            chosen.appends = bool(value)
        case ["design", "accent"]:
            chosen.accent = value
        case ["layout", role] if role in ROLES:
            chosen.layouts = {role: layout for role, layout in (chosen.layouts | {role: value}).items() if layout}
        case ["plan", "title" | "subtitle" as field] if plan:
            setattr(plan, field, typed_over(deck, getattr(plan, field), value, seen))
            plan.is_edited = True
        case ["plan", key, "message" | "visual" | "wish" as field] if plan and (row := plan.row(key)):
            setattr(row, field, value if field == "visual" else typed_over(deck, getattr(row, field), value, seen))
            plan.is_edited = True
        case ["plan", *_, "title" | "subtitle" | "message" | "wish"]:
            set_aside(deck, NOT_IN_THE_PLAN, value)
