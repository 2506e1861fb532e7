"""Monthly reports that can be built for any month, each with its data. Their figures are invented.

A report that is built for one month and refreshed must read as the one that is built for the next.
"""

import io
import random
from datetime import date, timedelta
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal

import openpyxl
from pptx.enum.chart import XL_CHART_TYPE

from draftdeck.pipeline import Upload
from tests.support import hand_made as made

WIDE = str.maketrans("0123456789", "０１２３４５６７８９")


def workbook(name, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return Upload(name, file.getvalue())


def fixed(value, decimals=0, rounding=ROUND_HALF_UP):
    return f"{Decimal(str(round(value, 9))).quantize(Decimal(1).scaleb(-decimals), rounding):,}"


def day(month):
    """Months count from January 2025."""
    return date(2025 + month // 12, month % 12 + 1, 1)


def noise(*key):
    return random.Random(repr(key)).uniform(0.8, 1.2)


def tile(slide, place, figure, caption):
    made.add_text(slide, figure, box=(0.5 + 3.2 * place, 2, 3, 0.6))
    made.add_text(slide, caption, box=(0.5 + 3.2 * place, 2.6, 3, 0.4))


def contents(data):
    """Each slide's lines, table and chart."""
    found = []
    for slide in made.opened(data).slides:
        own = made.lines_of(slide)
        for shape in made.leaves(slide.shapes):
            if getattr(shape, "has_table", False):
                own += [" | ".join(cell.text for cell in row.cells) for row in shape.table.rows]
            if getattr(shape, "has_chart", False):
                for name, points in made.drawn(shape.chart).items():
                    own += [f"{name}, {label}: {value and round(value, 6)}" for label, value in points.items()]
        found.append([*own, *([slide.notes_slide.notes_text_frame.text] if slide.has_notes_slide else [])])
    return found


class Clinics:
    """One row for each clinic and month since January 2025. A clinic opens in January 2027."""

    SIZES = {"Ashby": 910, "Brill": 640, "Corfe": 1320, "Dent": 700, "Eyam": 450, "Firle": 1010, "Goring": 380}
    AREAS = dict(
        zip([*SIZES, "Hythe"], ["North", "South", "South", "North", "North", "South", "North", "South"], strict=True)
    )

    def clinics(self, month):
        return self.SIZES | ({"Hythe": 1150} if month >= 24 else {})

    def visits(self, month, *names):
        sizes = self.clinics(month)
        return sum(round(sizes[one] * noise(one, month) * 1.01**month) for one in names or sizes if one in sizes)

    def fees(self, month, *names):
        return sum(round(self.visits(month, one) * 143 * noise(month, one, 1)) for one in names or self.clinics(month))

    def costs(self, month, *names):
        return sum(round(self.visits(month, one) * 128 * noise(month, one, 2)) for one in names or self.clinics(month))

    def sources(self, last):
        rows = [
            [
                day(month).strftime("%Y-%m"),
                one,
                self.AREAS[one],
                self.visits(month, one),
                self.fees(month, one),
                self.costs(month, one),
            ]
            for month in range(last + 1)
            for one in self.clinics(month)
        ]
        return [
            workbook(
                f"clinics-{last}.xlsx", Activity=[["Month", "Clinic", "Area", "Visits", "Fees (£)", "Costs (£)"], *rows]
            )
        ]

    def deck(self, now):
        deck, name, year = made.new_deck(), day(now).strftime("%B"), range(now - now % 12, now + 1)
        growth = self.visits(now) / self.visits(now - 1) * 100 - 100
        fees, fees_then = (fixed(self.fees(one) / 1000) for one in (now, now - 12))
        made.add_slide(deck, f"Clinic review: {day(now):%b %Y}", "Board meeting, 14 October 2026")
        slide = made.add_slide(
            deck,
            f"{name} in figures",
            f"Visits changed by {self.signed(growth)}% from {day(now - 1):%B}.",
            f"Fees were £{fees}k, against £{fees_then}k in {day(now - 12):%B %Y}.",
            f"Corfe saw about {round(self.visits(now, 'Corfe') + 0.1, -1):,.0f} visits.",
            f"The car park takes {self.visits(22, 'Eyam')} bicycles, and opened in November 2026.",
        )
        tile(slide, 0, fixed(self.visits(now)), "Visits")
        tile(slide, 1, f"£{fixed(sum(map(self.fees, year)) / 1e6, 2)}m", "Fees, year to date")
        tile(slide, 2, f"£{fixed(self.fees(now) / self.visits(now), 2)}", "Fees per visit")
        slide.notes_slide.notes_text_frame.text = f"Say that {name} had {fixed(self.visits(now))} visits."
        slide = made.add_slide(deck, f"Visits, {day(now - 11):%b %Y} to {day(now):%b %Y}")
        months = range(now - 11, now + 1)
        series = {area: [self.visits(one, *self.of(area)) for one in months] for area in ("North", "South")}
        made.add_chart(slide, [day(one) for one in months], series, XL_CHART_TYPE.LINE)
        ranked = sorted(self.clinics(now), key=lambda one: -self.fees(now, one))
        rows = [[str(at), one, self.AREAS[one], *self.cells(now, one)] for at, one in enumerate(ranked[:4], 1)]
        rows += [["", "Others", "", *self.cells(now, *ranked[4:])], ["", "All clinics", "", *self.cells(now)]]
        made.add_table(
            made.add_slide(deck, f"Top 4 clinics in {name}"),
            [["#", "Clinic", "Area", "Fees £000", "vs prior month", "Mix"], *rows],
        )
        recent = range(now - 2, now + 1)
        rows = [
            [one, *(fixed(self.visits(m, one)) if one in self.clinics(m) else "" for m in recent)]
            for one in self.clinics(now)
        ]
        rows += [["Total", *(fixed(self.visits(one)) for one in recent)]]
        made.add_table(
            made.add_slide(deck, "Visits by clinic"), [["Clinic", *(f"{day(one):%b-%y}" for one in recent)], *rows]
        )
        made.add_slide(
            deck, "How we handle complaints", "We answer within 10 days.", "The rules date from November 2026."
        )
        return Upload("clinics.pptx", made.saved(deck))

    def of(self, area):
        return [one for one, own in self.AREAS.items() if own == area]

    def cells(self, now, *names):
        known = [one for one in names if one in self.clinics(now - 1)]
        change = (self.fees(now, *names) - self.fees(now - 1, *known)) / 1000 if known or not names else None
        gap = "" if change is None else f"({fixed(-change, 1)})" if change < 0 else fixed(change, 1)
        return [
            fixed(self.fees(now, *names) / 1000, 1),
            gap,
            f"{fixed(self.fees(now, *names) / self.fees(now) * 100)}%",
        ]

    def signed(self, value):
        return ("+" if value > 0 else "") + fixed(value, 1)


class Stores:
    """Each month has a file of its own, with no column of dates. Digits are cut off, not rounded."""

    SIZES = {"本店": 9100, "港南店": 6400, "桜台店": 7300, "北浜店": 3800, "緑町店": 5200}

    def stores(self, month):
        return self.SIZES | ({"駅前店": 4400} if month >= 19 else {})

    def figure(self, kind, month, *names):
        sizes = self.stores(month)
        unit = {"客数": 1.7, "予算": 10000}.get(kind, 9731)
        own = (round(sizes[one] * unit * noise(kind, one, month)) for one in names or sizes)
        return sum(round(one, -5) if kind == "予算" else one for one in own)

    def sources(self, month):
        kinds = ("売上", "予算", "前年", "客数")
        rows = [[one, *(self.figure(kind, month, one) for kind in kinds)] for one in self.stores(month)]
        rows += [["合計", *(self.figure(kind, month) for kind in kinds)]]
        title = [[f"{day(month).year}年{day(month).month}月度 店舗別実績"], []]
        memo = f"# 運営メモ\n\n{day(month).month}月の会員数は{41200 + 377 * month:,}人でした。\n"
        return [
            workbook(
                "実績.xlsx",
                店舗別=[*title, ["店舗", "売上高（円）", "売上予算（円）", "前年売上（円）", "客数（人）"], *rows],
            ),
            Upload("メモ.md", memo.encode()),
        ]

    def deck(self, now):
        deck, month = made.new_deck(), day(now).month
        sales, budget, before, guests = (self.figure(kind, now) for kind in ("売上", "予算", "前年", "客数"))
        made.add_slide(deck, f"令和{day(now).year - 2018}年{month}月度　営業会議".translate(WIDE))
        oku, man = divmod(sales // 10**4, 10**4)
        slide = made.add_slide(
            deck,
            f"{month}月の概況",
            f"売上高は{oku}億{man:,}万円（前年比{self.cut(sales / before * 100, 1)}％）。",
            f"客単価は{self.cut(sales / guests)}円。".translate(WIDE).replace(",", "，"),
            f"会員数は{41200 + 377 * now:,}人。",
            "来期は売上高40億円を目指す。",
        )
        rows = [
            ["売上高（百万円）", self.cut(sales / 1e6, 1)],
            ["客数（人）", self.cut(guests)],
            ["予算達成率", f"{self.cut(sales / budget * 100, 1)}%"],
        ]
        made.add_table(slide, [["指標", f"{month}月"], *rows])
        rows = [[one or "合計", *self.cells(now, *filter(None, [one]))] for one in (*self.stores(now), "")]
        made.add_table(
            made.add_slide(deck, f"店舗別の実績（{month}月、単位：万円）"),
            [["店舗", "実績", "予算差", "前年比"], *rows],
        )
        ranked = sorted(self.stores(now), key=lambda one: self.figure("客数", now, one))
        slide = made.add_slide(deck, "客数ランキング")
        made.add_chart(
            slide, ranked, {"客数": [self.figure("客数", now, one) for one in ranked]}, XL_CHART_TYPE.BAR_CLUSTERED
        )
        return Upload("営業会議.pptx", made.saved(deck))

    def cells(self, now, *names):
        sales, budget, before = (self.figure(kind, now, *names) for kind in ("売上", "予算", "前年"))
        gap = self.cut((sales - budget) / 1e4).replace("-", "△")
        return [self.cut(sales / 1e4), gap, f"{self.cut(sales / before * 100, 1)}%"]

    def cut(self, value, decimals=0):
        return fixed(value, decimals, ROUND_DOWN)


class Depots:
    """A sheet for each depot, with months across, for a quarterly report. The fiscal year starts in April."""

    LINES = {"Freight revenue": 812, "Storage revenue": 305, "Fuel": 190, "Wages": 560}
    DEPOTS = ("Leith", "Ayr", "Oban")

    def figure(self, line, months, *depots):
        own = [one for one in self.LINES if line in one]
        return sum(
            round(self.LINES[one] * noise(one, month, depot) * noise(depot), 1)
            for one in own
            for month in months
            for depot in depots or self.DEPOTS
        )

    def sources(self, last):
        months = range(3, last + 1)
        header = ["Line (€ thousands)", *(f"{day(one):%b %Y}" for one in months)]
        sheets = {
            depot: [header, *([line, *(self.figure(line, [one], depot) for one in months)] for line in self.LINES)]
            for depot in self.DEPOTS
        }
        return [workbook("depots.xlsx", **sheets)]

    def name(self, last):
        return f"Q{(last - 3) % 12 // 3 + 1} FY{26 + (last - 3) // 12}"

    def deck(self, now):
        deck, quarter, before = made.new_deck(), range(now - 2, now + 1), range(now - 5, now - 2)
        made.add_slide(deck, f"Depot results, {self.name(now)}")
        freight = self.figure("Freight", quarter)
        slide = made.add_slide(
            deck,
            f"Freight revenue by quarter, to {self.name(now)}",
            f"Freight revenue was €{fixed(freight / 1000, 2)}M in the quarter ({day(now - 2):%b}–{day(now):%b}).",
            f"Ayr's fuel came to €{fixed(self.figure('Fuel', quarter, 'Ayr'), 1)}K in {self.name(now)[:2]}.",
        )
        ends = range(now - 9, now + 1, 3)
        made.add_chart(
            slide,
            [self.name(one) for one in ends],
            {"Freight": [round(self.figure("Freight", range(one - 2, one + 1)), 1) for one in ends]},
        )
        rows = [[line, *(fixed(self.figure(line, one)) for one in (before, quarter))] for line in self.LINES]
        made.add_table(
            made.add_slide(deck, "Lines of account"), [["€ thousands", self.name(now - 3), self.name(now)], *rows]
        )
        rows = [
            [one, fixed(self.figure("Wages", quarter, one)), fixed(self.figure("Fuel", quarter, one))]
            for one in self.DEPOTS
        ]
        made.add_table(made.add_slide(deck, f"Costs in {self.name(now)}"), [["Depot", "Wages", "Fuel"], *rows])
        return Upload("depots.pptx", made.saved(deck))


class Accounts:
    """Accounts in Japanese, with the whole year's months across, under a deck in English."""

    LINES = {"売上高": 48_000, "売上原価": 30_000, "販管費": 11_000}
    NAMES = {"売上高": "Revenue", "売上原価": "Cost of sales", "販管費": "Overheads", "営業利益": "Operating profit"}

    def figure(self, line, months, kind="実績"):
        if line == "営業利益":
            sales, *costs = (self.figure(one, months, kind) for one in self.LINES)
            return sales - sum(costs)
        return sum(round(self.LINES[line] * (0.75 + noise(line, month, kind) / 4)) for month in months)

    def sources(self, last):
        def rows(kind, upto):
            header = ["科目", *(f"{day(one).month}月" for one in range(15, 27))]
            body = [
                [line, *(self.figure(line, [one], kind) if one <= upto else 0 for one in range(15, 27))]
                for line in self.NAMES
            ]
            return [[f"2026年度 {kind}（単位：千円）"], [], header, *body]

        return [workbook("損益.xlsx", 実績=rows("実績", last), 予算=rows("予算", 26))]

    def deck(self, now):
        deck, year, so_far = made.new_deck(), range(15, 27), range(15, now + 1)
        made.add_slide(deck, f"Management accounts, {day(now):%B %Y}")
        slide = made.add_slide(deck, f"Revenue to {day(now):%B} (¥ million)")
        actual = [self.figure("売上高", [one]) / 1000 if one <= now else None for one in year]
        budget = [self.figure("売上高", [one], "予算") / 1000 for one in year]
        made.add_chart(slide, [f"{day(one):%b}" for one in year], {"Actual": actual, "Budget": budget})
        columns = [([now], "実績"), ([now], "予算"), (so_far, "実績")]
        rows = [[name, *(fixed(self.figure(line, *own)) for own in columns)] for line, name in self.NAMES.items()]
        margins = (self.figure("営業利益", *own) / self.figure("売上高", *own) * 100 for own in columns)
        rows += [["Operating margin", *(f"{fixed(one, 1)}%" for one in margins)]]
        made.add_table(
            made.add_slide(deck, "Profit and loss (¥ thousand)"), [["", f"{day(now):%B}", "Budget", "YTD"], *rows]
        )
        rows = [
            [f"{day(one):%B}", *(fixed(self.figure(line, [one])) for line in ("売上高", "営業利益"))] for one in so_far
        ]
        rows += [["Total", *(fixed(self.figure(line, so_far)) for line in ("売上高", "営業利益"))]]
        made.add_table(made.add_slide(deck, "Month by month"), [["Month", "Revenue", "Operating profit"], *rows])
        return Upload("accounts.pptx", made.saved(deck))


class Weeks:
    """A CSV file with a row for each team and week."""

    def closed(self, week, *teams):
        return sum(round(1400 * noise(team, week)) for team in teams or ("Billing", "Access", "Devices"))

    def monday(self, week):
        return date(2026, 6, 1) + timedelta(weeks=week)

    def sources(self, last):
        teams = ("Billing", "Access", "Devices")
        rows = (f"{self.monday(week)},{team},{self.closed(week, team)}" for week in range(last + 1) for team in teams)
        return [Upload(f"tickets_{self.monday(last)}.csv", "\n".join(["Week,Team,Tickets closed", *rows]).encode())]

    def deck(self, now):
        deck, monday = made.new_deck(), self.monday(now)
        line = f"We closed {self.closed(now):,} tickets; last week it was {self.closed(now - 1):,}."
        slide = made.add_slide(deck, f"Support, week of {monday.day} {monday:%B %Y}", line)
        weeks = range(now - 5, now + 1)
        labels = [f"{self.monday(one).month}/{self.monday(one).day}" for one in weeks]
        made.add_chart(slide, labels, {"Closed": [self.closed(one) for one in weeks]})
        return Upload("support.pptx", made.saved(deck))
