"""What a refresh changed, and what it left."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from draftdeck.messages import Notice, on_slide

type LeftKind = Literal["figure", "period", "claim", "object"]

_LONGEST_QUOTE = 90


@dataclass(frozen=True)
class Change:
    slide: int
    kind: Literal["figure", "period", "row", "order", "claim"]
    where: str
    """The cell's labels, or the words that the figure stands in."""
    old: str
    new: str
    """Empty for a row that was dropped, as `old` is for one that was added."""
    describe: Callable[[], str] = field(default=str, repr=False, compare=False)

    @cached_property
    def source(self) -> str:
        """The cell or sum that a figure comes from."""
        return self.describe()

    @property
    def message(self) -> str:
        where, old, new = self.where, self.old or "–", self.new or "–"
        if self.kind == "figure":
            return Notice("{where}: {old} → {new}, from {source}", where=where, old=old, new=new, source=self.source)
        if self.kind == "claim":
            return Notice('"{old}" was rewritten as "{new}".', old=self.old, new=self.new)
        if self.kind == "order":
            return Notice("{where} was sorted again: {new}", where=self.where, new=self.new)
        if self.kind == "row" and self.new:
            return Notice("{where} gained {new}.", where=self.where, new=self.new)
        if self.kind == "row":
            return Notice("{where} no longer shows {old}.", where=self.where, old=self.old)
        return Notice("{where}: {old} → {new}", where=where, old=old, new=new)


@dataclass(frozen=True)
class Left:
    """A figure, a period's name, a claim or an object that is as it was."""

    slide: int
    kind: LeftKind
    text: str
    where: str
    reason: str
    is_marked: bool = False
    """The slide says that it needs checking."""

    @property
    def message(self) -> str:
        what = Notice('{text} in "{where}"', text=self.text, where=self.where) if self.where else self.text
        if self.is_marked:
            return Notice("{what} was left and marked, because {reason}.", what=what, reason=self.reason)
        return Notice("{what} was left, because {reason}.", what=what, reason=self.reason)


@dataclass
class Report:
    changes: list[Change] = field(default_factory=list)
    left: list[Left] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    periods: tuple[str, str] = ("", "")
    """The latest period before and after, where the data has periods."""

    def lines(self) -> Iterator[str]:
        """Yields the changes, then what was left, slide by slide."""
        entries: list[Change | Left] = [*self.changes, *self.left]
        yield from with_slides(sorted(entries, key=lambda one: (isinstance(one, Left), one.slide)))

    @property
    def summary(self) -> str:
        return Notice(
            "{changes:,} changed, {left:,} left, {marked:,} marked to check.",
            changes=len(self.changes),
            left=len(self.left),
            marked=sum(one.is_marked for one in self.left),
        )


def with_slides(entries: Iterable[Change | Left]) -> list[str]:
    """Returns each entry's message, with its slide named."""
    return [on_slide(one.slide, one.message) for one in entries]


def quoted(text: str) -> str:
    words = " ".join(text.split())
    return words if len(words) <= _LONGEST_QUOTE else f"{words[:_LONGEST_QUOTE]}…"
