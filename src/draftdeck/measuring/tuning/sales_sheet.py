"""The built-in sheet of records: an invented company's monthly sales, the same at every run."""

import csv
import io
import random
from itertools import product

from draftdeck.pipeline import Upload

_SEED = 20260401
_MONTHS = [f"{2025 + month // 12}-{month % 12 + 1:02}" for month in range(18)]
_SEASON = (0.86, 0.9, 1.12, 1.0, 0.97, 1.05, 0.98, 0.88, 1.08, 1.04, 1.02, 1.1)
# Each with its size and its growth in a month, so that there is something to find.
_REGIONS = {"North": (1.3, 0.004), "East": (1.0, 0.016), "South": (0.8, 0.002), "West": (0.9, -0.014)}
# Each with its units in a month, its price, and its growth in a month.
_PRODUCTS = {
    "Shelving": (620, 148, 0.001),
    "Pallet racks": (210, 690, -0.006),
    "Conveyors": (34, 5200, 0.008),
    "Scanners": (380, 265, 0.024),
    "Service plans": (150, 410, 0.012),
}
_BUDGETED_GROWTH = 0.007


def sales_sheet() -> Upload:
    chance, text = random.Random(_SEED), io.StringIO()
    sheet = csv.writer(text)
    sheet.writerow(["Month", "Region", "Product", "Units", "Revenue ($)", "Budget ($)"])
    for (age, month), region, name in product(enumerate(_MONTHS), _REGIONS, _PRODUCTS):
        size, regional_growth = _REGIONS[region]
        usual_units, price, growth = _PRODUCTS[name]
        expected = usual_units * size * _SEASON[age % 12]
        units = round(expected * (1 + regional_growth + growth) ** age * chance.uniform(0.88, 1.12))
        revenue = round(units * price * chance.uniform(0.93, 1.0))
        budget = int(round(expected * price * (1 + _BUDGETED_GROWTH) ** age, -2))
        sheet.writerow([month, region, name, units, revenue, budget])
    return Upload("monthly-sales-en.csv", text.getvalue().encode())
