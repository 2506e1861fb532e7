"""Puts what was typed in a field into the deck's record. The names are those of the templates' fields."""

from draftdeck.limits import MAX_TEXT_BYTES, check_size
from draftdeck.making.render import ROLES
from draftdeck.workbench.designs import choose_base
from draftdeck.workbench.records import Form, KeptDeck
from draftdeck.workbench.store import DeckFolder
from draftdeck.workbench.versions import set_text


def set_field(folder: DeckFolder, deck: KeptDeck, name: str, value: str) -> None:
    """A field that is gone, such as that of a plan's row which was removed in another window, is passed over."""
    check_size(len(value), "The text", MAX_TEXT_BYTES)
    chosen, plan = deck.design, deck.plan
    match name.split("."):
        case ["form", field] if field in Form.model_fields:
            setattr(deck.form, field, value)
        case ["text", base] if base.isdecimal():
            set_text(folder, deck, int(base), value)
        case ["design", "base"] if value != chosen.base:
            choose_base(folder, chosen, value)
        case ["design", "appends"]:
            chosen.appends = bool(value)
        case ["design", "accent"]:
            chosen.accent = value
        case ["layout", role] if role in ROLES:
            chosen.layouts = {role: layout for role, layout in (chosen.layouts | {role: value}).items() if layout}
        case ["plan", "title" | "subtitle" as field] if plan:
            setattr(plan, field, value)
            plan.is_edited = True
        case ["plan", key, "message" | "visual" | "wish" as field] if plan:
            for row in plan.rows:
                if row.key == key:
                    setattr(row, field, value)
                    plan.is_edited = True
