"""Passes every figure of a slide through the gate, and works out those that the sources do not state."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, groupby, zip_longest

from draftdeck.making.facts.addresses import CellAddress
from draftdeck.making.facts.agreement import gap, is_turned_round, spellings
from draftdeck.making.facts.claims import Claim, Page
from draftdeck.making.facts.derivations import derived, results_against_prose, results_in_prose, results_in_table
from draftdeck.making.facts.equations import with_equations
from draftdeck.making.facts.fact import Fact
from draftdeck.making.facts.formulas import FormulaError, working_of
from draftdeck.making.facts.gate import Gate, with_movements_checked
from draftdeck.making.facts.grid_sums import GridSums
from draftdeck.making.facts.grids import Grid
from draftdeck.making.facts.labels import REST, Wording, wording_of, wording_of_labels, words_of
from draftdeck.making.facts.matches import Match
from draftdeck.making.facts.slide_tables import Cell, table_matches
from draftdeck.making.facts.slide_totals import as_a_total, rest_of_a_bridge
from draftdeck.making.facts.stated import Stated
from draftdeck.making.facts.tables import Tables
from draftdeck.making.sources import SourceTable
from draftdeck.text import total_kind
from draftdeck.text.dated import relation

_NOTED_WORKING = re.compile(r"^.{1,40} = (.+)$", re.MULTILINE)
_NO_LEADS = Gate([])
_SPELLINGS_OF_THREE_DIGITS = 900


@dataclass
class CheckedFigures:
    """A claim, with what the gate makes of each of its figures."""

    claim: Claim
    matches: list[Match]
    misses: list[Fact] = field(default_factory=list)
    """The results of formulas that were to explain a figure, and did not."""

    @property
    def refused(self) -> list[Match]:
        return [match for match in self.matches if match.fault]

    @property
    def facts(self) -> list[Fact]:
        return [match.fact for match in self.matches if match.fact]

    def explain(self, formulas: Iterable[str], gate: Gate) -> None:
        """Gives each figure that is only missing from the sources the formula that results in it, if one does."""
        for formula in formulas:
            for at, match in enumerate(self.matches):
                if not match.fault or not match.mention.is_amount or is_contradicted(self.claim, match):
                    continue
                with suppress(FormulaError):
                    fact = working_of(formula, gate, match.mention.figure).fact
                    if gap(match.mention, fact) is not None:
                        self.matches[at] = Match(match.mention, fact, around=match.around)
                        break
                    self.misses.append(fact)


def is_contradicted(claim: Claim, match: Match) -> bool:
    """Whether the sources have another figure under a cell's labels, or this one with the other sign."""
    if not match.fault or not (rival := match.rival):
        return False
    if isinstance(rival.address, CellAddress) and rival.address.query:  # The slide may be about a part of our sum.
        return gap(match.mention, rival) is not None
    return gap(match.mention, rival) is not None or (
        claim.is_figure and rival.figure.unit == match.mention.figure.unit and not match.is_open and match.is_named
    )


class PageChecker:
    def __init__(self, gate: Gate, pause: Callable[[], None] = lambda: None, tables: Tables | None = None) -> None:
        self.gate, self._pause, self._tables = gate, pause, tables

    def checked(self, page: Page, leads: Gate = _NO_LEADS) -> list[CheckedFigures]:
        """`leads` holds the tables and facts that the slide's links give. The slide's own labels must still agree."""
        tables = {id(table): self._table(table, page, leads) for table in page.tables}
        found = []
        for claim in page.claims():
            self._pause()
            if claim.table:
                matches = tables[id(claim.table)][claim.row, claim.column]
            else:
                context = "" if claim.words == page.title else page.title
                matches = self.gate.read(claim.words, page.counts, context, page.beside(claim.words))
            found.append(CheckedFigures(claim, matches))
        shown = [fact for one in found for fact in one.facts if fact.figure.unit not in ("date", "clock")]
        for one in found:
            if not one.claim.table:
                one.matches = with_movements_checked(
                    [self._in_a_line(match, one, shown, leads) for match in one.matches]
                )
            # Our own decks give their workings with their evidence. They are believed no more than a model's, and
            # not beside links, which also say what each figure is of.
            if one.refused and not leads.computed:
                one.explain(_NOTED_WORKING.findall(page.notes), self.gate)
            one.misses.clear()
        lines = [one for one in found if not one.claim.table]
        amounts = [match for one in lines for match in one.matches if match.mention.is_amount]
        worked = iter(with_equations("\n".join(page.lines), amounts))
        for one in lines:
            one.matches = [next(worked) if match.mention.is_amount else match for match in one.matches]
        return found

    def _in_a_line(self, match: Match, line: CheckedFigures, shown: Sequence[Fact], leads: Gate) -> Match:
        if not match.fault or not match.mention.is_amount or is_contradicted(line.claim, match):
            return match
        if not match.around or (match.mention.role == "to" and match.is_turned):
            return match
        own = [fact for fact in line.facts if fact in shown]
        found = self._led(match, leads) or self._from_tables(match)
        if not found and match.around:
            found = derived(
                match.mention,
                results_against_prose(match.mention, match.around, self._sums, self.gate.amounts.in_prose),
            )
        for facts in (own, *self._nearest_amounts(line.claim.words), list(dict.fromkeys(shown))):
            found = found or derived(match.mention, results_in_prose(match.mention, facts))
        return replace(found, around=match.around) if found else match

    def _table(self, table: SourceTable, page: Page, leads: Gate) -> dict[Cell, list[Match]]:
        found = table_matches(self.gate, page.with_its_unit(table), page.counts, page.title)
        figures = {
            cell: own[0] for cell, own in found.items() if len(own) == 1 and own[0].around and own[0].around.is_cell
        }
        for cell, match in figures.items():
            self._pause()
            if match.around and REST.search(match.mention.clause):
                siblings = wording_of_labels(
                    *(table.header[1:] if REST.search(table.header[cell[1]]) else (row[0] for row in table.rows))
                )
                match = figures[cell] = replace(match, around=replace(match.around, siblings=siblings))
            if match.fault and not is_contradicted(Claim(0, table.values[cell[0]][cell[1]], table), match):
                worked_out = self._led(match, leads) or self._from_tables(match)
                is_long = spellings(match.mention.figure) >= _SPELLINGS_OF_THREE_DIGITS
                for facts in self._nearest_amounts(match.mention.clause) if is_long else ():
                    worked_out = worked_out or derived(match.mention, results_in_prose(match.mention, facts))
                figures[cell] = replace(worked_out, around=match.around) if worked_out else match
        for cell, match in figures.items():
            if total_kind(table.rows[cell[0]][0]) == "sum" and not match.is_named:
                figures[cell] = as_a_total(match, cell, table, figures)
        figures |= rest_of_a_bridge(table, figures)
        sound = {cell for cell, match in figures.items() if not match.fault}
        for cell, match in figures.items():
            if (
                match.fault
                and match.around
                and not (match.rival and match.rival.operands)
                and not is_contradicted(Claim(0, table.values[cell[0]][cell[1]], table), match)
            ):
                own = GridSums(Grid(_with_only(page.with_its_unit(table), sound)))
                if worked_out := derived(match.mention, next(results_in_table(match.mention, match.around, own), ())):
                    figures[cell] = replace(worked_out, around=match.around)
        return found | {cell: [match] for cell, match in figures.items()}

    def _led(self, match: Match, leads: Gate) -> Match | None:
        if not (around := match.around) or not (leads.stated or leads.computed):
            return None
        for gate in (Gate([one]) for one in leads.stated):
            if (fact := gate.amounts.match(match.mention, around).fact) and self._with_masters.may_be_about(
                fact, around.own
            ):
                return Match(match.mention, replace(fact, calculation="query"), is_named=True)
        # A chart's caption may name other things than its bars, such as a target.
        said = Wording(around.labels, around.own.periods) if around.is_cell else around.own
        for fact in leads.computed:
            is_it = gap(match.mention, fact) is not None and not is_turned_round(match.mention, fact)
            named = {relation(fact.period, one) for one in around.own.periods} if fact.period else set()
            is_it = is_it and (named != {"apart"} or fact.role == "change")
            is_it = is_it and _is_under_its_heading(fact, leads.computed, said, around.wider)
            if is_it and all(gate.may_be_about(fact, said) for gate in (self._with_masters, leads)):
                return Match(match.mention, fact)
        return None

    def _from_tables(self, match: Match) -> Match | None:
        if not (around := match.around):
            return None
        said = around.own | around.wider.undated

        def agreement(sums: GridSums) -> int:
            picks = sums.grid.naming(said).picks
            return sum(2 * bool(pick.named) + bool(pick.likely) for pick in picks)

        # The tables whose labels agree best come first, and the others cannot crowd them out.
        turned = None
        for rank, (_, alike) in enumerate(groupby(sorted(self._sums, key=agreement, reverse=True), key=agreement)):
            if (
                rank
                and spellings(match.mention.figure) < _SPELLINGS_OF_THREE_DIGITS
                and any(map(agreement, self._sums))
            ):
                break
            for found in zip_longest(*(results_in_table(match.mention, around, sums) for sums in alike), fillvalue=()):
                if (worked_out := derived(match.mention, chain(*found))) and not worked_out.fault:
                    return turned or worked_out
                turned = turned or (worked_out if not rank else None)
        return turned

    def _nearest_amounts(self, text: str) -> Iterator[list[Fact]]:
        """Yields the amounts of the passage that shares the most words with a line: the likeliest, and then all."""
        words = wording_of(text).words
        scores = [len(words & own) for own in self._words]
        if not any(scores):
            return
        amounts = self.gate.stated[scores.index(max(scores))].amounts
        shared = [len(words & words_of(fact.labels[-1])) for fact in amounts]
        least = sorted(shared)[-2:][0]
        yield [fact for fact, count in zip(amounts, shared, strict=True) if count >= least]
        yield amounts

    @cached_property
    def _words(self) -> list[frozenset[str]]:
        return [words_of(" ".join(label for fact in one.amounts for label in fact.labels)) for one in self.gate.stated]

    @cached_property
    def _with_masters(self) -> Gate:
        return Gate([Stated(grid=sums.grid) for sums in self._sums])

    @cached_property
    def _sums(self) -> list[GridSums]:
        grids = [grid for grid in self.gate.amounts.grids if grid.query is None]
        return [GridSums(grid, self._pause, self._tables.get(grid.excerpt) if self._tables else None) for grid in grids]


def _is_under_its_heading(fact: Fact, leads: Sequence[Fact], own: Wording, wider: Wording) -> bool:
    """Whether the nearest words that tell a fact from the others at its address name its heading best."""
    if fact.heading is None:
        return True

    def agreement(one: Fact) -> tuple[int, int]:
        words = words_of(one.heading or "")
        return len(words & own.words), len(words & wider.words)

    others = [one for one in leads if one.address == fact.address and one.excerpts != fact.excerpts]
    return all(agreement(one) < agreement(fact) for one in others)


def _with_only(table: SourceTable, sound: set[Cell]) -> SourceTable:
    rows = [
        tuple(cell if not column or (row, column) in sound else "" for column, cell in enumerate(cells))
        for row, cells in enumerate(table.values)
    ]
    return replace(table, rows=tuple(rows), stored=())
