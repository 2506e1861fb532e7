"""Which sentences one value may read: those about it alone, and those about nobody that have no figure."""

from dataclasses import replace

from draftdeck.making.facts.split.owners import Named, Owners, has_figures
from draftdeck.making.sources import Passage, Place
from draftdeck.text import sentences
from draftdeck.text.directions import trend
from draftdeck.text.measures import ems

_LONGEST_LEAD_EMS = 20


class OwnProse:
    """Reads one file's passages in their order. With no `value`, only what is for all is kept."""

    def __init__(self, owners: Owners, value: str) -> None:
        self._owners, self._value = owners, value
        self._lead, self._place = Named(), Place("")

    def own(self, passage: Passage, around: set[str], *, is_under_its_name: bool) -> Passage | None:
        """`around` are the values that its file and its headings name."""
        owners, value, text = self._owners, self._value, passage.text
        whole, above = owners.named(text), owners.named(" / ".join(passage.under))
        if passage.place.headings != self._place.headings:
            self._lead, self._place = Named(), passage.place
        is_short = ems(text) <= _LONGEST_LEAD_EMS and not text.endswith((".", "。"))
        # A line such as "Osaka:" does the work of a heading.
        if not passage.is_list_item and (text.endswith((":", "：")) or (is_short and whole.possible)):
            self._lead = whole
        lead = self._lead
        context = around | above.possible | lead.possible
        is_led = bool(above.sure or (lead.sure and passage.is_list_item)) and not (above.is_of_all or lead.is_of_all)
        is_own = is_under_its_name or is_led
        if context - {value}:
            # Among others, a sentence must name its own subject.
            if value not in context and (around or above.possible):
                return None
            is_own = False
        kept, is_foreign = [], bool(context - {value})
        for number, sentence in enumerate(sentences(text)):
            # A person who is named further on is only spoken to, about what may be anyone's affair.
            named = owners.named(sentence, by_staff=not number)
            if named.possible or named.is_of_all:
                is_foreign = bool(named.possible - {value}) or (is_foreign and not named.sure)
                is_own = not (is_foreign or named.is_of_all) and (is_own or bool(named.sure))
            is_clear = is_own and (bool(named.sure) or whole.possible <= {value})
            if is_clear and not is_foreign:
                kept.append(sentence)
        # What rose in the whole company may have fallen here. Scraps of such a passage would mislead.
        is_general = not (has_figures(text) or trend(text) or whole.possible - {value} or is_foreign)
        if not (kept or is_general):
            return None
        if not is_general and len(kept) < len(sentences(text)):
            text = "".join(f"{one} " if one[-1:].isascii() else one for one in kept).strip()
        is_safe = above.possible <= {value} and (is_led or not any(map(has_figures, passage.under)))
        return replace(passage, text=text, under=passage.under if is_safe else ())
