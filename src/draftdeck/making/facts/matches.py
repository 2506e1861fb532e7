"""What the gate makes of one typed figure."""

from dataclasses import dataclass

from draftdeck.making.facts.fact import Fact
from draftdeck.making.facts.labels import NO_WORDS, Wording
from draftdeck.messages import Notice
from draftdeck.text.mentions import Mention


@dataclass(frozen=True)
class Surroundings:
    """The words around a typed figure."""

    own: Wording
    """Its labels, or its clause. If they name another row, column or period than a fact's, it is not that fact."""
    wider: Wording
    """The rest of its line and its slide's title, which can only tell facts apart."""
    slide: Wording
    """The period in the slide's title, where the figure has none of its own."""
    is_cell: bool = False
    labels: frozenset[str] = frozenset()
    """The words of a cell's row and column. "Revenue target" names the column "Revenue", but says more."""
    siblings: Wording = NO_WORDS
    """The other labels of a cell's table, which "Others" leaves out."""


@dataclass(frozen=True)
class Match:
    """With neither a fact nor a fault, the figure needs no source: it counts the slide's own items, say."""

    mention: Mention
    fact: Fact | None = None
    fault: str = ""
    is_sure: bool = False
    """No other fact fits it as well."""
    is_named: bool = False
    """Its labels name the row and column of the fact, or of the rival, and say nothing more."""
    is_open: bool = False
    """It is refused only because code cannot tell. It may well be true."""
    is_turned: bool = False
    """It is refused for its sign, or for the direction that its words give it."""
    is_crowded: bool = False
    """It is refused because it might fit one of so many facts by chance."""
    candidates: tuple[Fact, ...] = ()
    """Of a refused figure, the facts that it would fit but for its labels or its unit."""
    rival: Fact | None = None
    """Of a refused figure, the cell that its labels name."""
    around: Surroundings | None = None

    @property
    def text(self) -> str:
        return self.mention.figure.text

    @property
    def start(self) -> int:
        return self.mention.figure.start

    @property
    def end(self) -> int:
        return self.mention.figure.end


def absent(mention: Mention, *, is_open: bool = False) -> Match:
    return Match(mention, fault=Notice('"{figure}" is not in the source', figure=mention.figure.text), is_open=is_open)


def misplaced(mention: Mention, fact: Fact) -> Match:
    figure = mention.figure.text
    fault = Notice('"{figure}" is said of something else in the source: {text}', figure=figure, text=quoted(fact))
    return Match(mention, fault=fault)


def quoted(fact: Fact) -> str:
    if fact.is_cell or fact.operands:
        return f"{fact.figure.text} ({fact.name})"
    return f'"{fact.labels[-1][:120]}"'
