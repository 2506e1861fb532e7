"""A deck of ours about the clinics, with each kind of exhibit that has helper series, for any month."""

from draftdeck.making.facts.index import Index
from draftdeck.pipeline import Control, render_text
from draftdeck.pipeline.decks import read_uploads
from draftdeck.pipeline.links import linked
from tests.support.monthly import Clinics, day, fixed

CLINICS = Clinics()


def table(*rows):
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]])


def markdown(now):
    data, name, months = CLINICS, f"{day(now):%B}", range(now - now % 12, now + 1)
    growth = data.signed(data.visits(now) / data.visits(now - 1) * 100 - 100)
    ranked = sorted(data.clinics(now), key=lambda one: -data.visits(now, one))
    by_area = [[f"{day(one):%b}", *(data.visits(one, *data.of(own)) for own in ("North", "South"))] for one in months]
    gaps = [[one, data.visits(now, one) - data.visits(now - 1, one)] for one in data.SIZES]
    bridge = [[f"{day(now - 1):%B}", data.visits(now - 1)], *gaps, [name, data.visits(now)]]
    fees = [[one, fixed(data.fees(now, one)), fixed(data.costs(now, one))] for one in data.clinics(now)]
    return f"""---
title: Clinic review, {name} {day(now).year}
---

## {name} in figures

::: kpi
- {fixed(data.visits(now))}
    - Visits
    - {growth}% vs last month
- £{fixed(data.fees(now) / 1000)}K
    - Fees
:::

Fees for the year to date are £{fixed(sum(map(data.fees, months)) / 1e6, 2)}M.

## Visits by month and area

::: chart stacked-column highlight="{day(now):%b}"
{table(["Month", "North", "South"], *by_area)}
:::

## Visits by month

::: chart line target="7,000: Capacity" event="Mar: New rota"
{table(["Month", "Visits"], *([f"{day(one):%b}", data.visits(one)] for one in months))}
:::

## Visits by clinic in {name}

::: chart bar highlight="Ashby"
{table(["Clinic", "Visits"], *([one, data.visits(now, one)] for one in ranked))}
:::

## Visits against the month before

::: chart waterfall
{table(["Step", "Visits"], *bridge)}
:::

## Fees and costs in {name}

{table(["Clinic", "Fees (£)", "Costs (£)"], *fees, ["Total", fixed(data.fees(now)), fixed(data.costs(now))])}

## Next steps

- Hire 3 nurses
"""


def own_deck(now):
    control = Control()
    return linked(render_text(markdown(now)), Index(read_uploads(CLINICS.sources(now), control)), control)
