"""Where a visitor is on the workbench: what follows `#make/` in the page's address."""

from dataclasses import dataclass

_VIEWS = ("brief", "check", "refresh", "sums", "plan", "slides", "text", "versions", "source")


@dataclass(frozen=True)
class DeckPlace:
    """A deck gets its `address` with the first thing that is typed or uploaded. `item` is a slide or a source."""

    address: str = ""
    view: str = ""
    item: str = ""

    @classmethod
    def read(cls, text: str) -> "DeckPlace":
        first, view, item, *_ = (*text.split("/"), "", "")
        if first in ("", "check", "refresh", "text"):
            return cls("", first)
        return cls(first, view, item[:20]) if view in _VIEWS else cls(first)

    @property
    def slide(self) -> int | None:
        return int(self.item) if self.view in ("slides", "text") and self.item.isdecimal() else None

    def link(self, view: str = "", item: object = "") -> str:
        return f"#make/{DeckPlace(self.address, view, str(item))}"

    def __str__(self) -> str:
        return "/".join(filter(None, [self.address, self.view, self.item]))
