"""A cell is shown by its format, and charted by its stored value."""

from datetime import date, time

import pytest

from draftdeck.text import read_quantity
from tests.support.formatted import read_sheet, sheet_of
from tests.support.reading import read, tables

BY_SIZE = '[>=100000000]0!.0,,"億円";[>=10000]0!.0,"万円";0"円"'


def cell(value, code):
    sheet = sheet_of([["Item", "Value", "Other"], ["A", value, 1]])
    sheet["B2"].number_format = code
    [table] = tables(read_sheet(sheet))
    return table.rows[0][1], table.values[0][1]


@pytest.mark.parametrize(
    ("value", "code", "shown", "figure"),
    [
        (0.12345, "0%", "12%", (12.345, "%")),
        (0.12, '"▲"0.0%;"▼"0.0%', "▲12.0%", (12, "%")),
        (-0.12, '"▲"0.0%;"▼"0.0%', "▼12.0%", (-12, "%")),
        (-35, '#,##0;"△ "#,##0', "△35", (-35, "")),
        (-35, "#,##0;[Red]#,##0", "-35", (-35, "")),
        (-1200.4, "$#,##0_);($#,##0)", "($1,200)", (-1200.4, "")),
        (-5, '0"減";0"増"', "-5増", (-5, "増")),
        (0, '#,##0;-#,##0;"-"', "-", (0, "")),
        (5, "+0;-0", "+5", (5, "")),
        (1234567, '#,##0,"千円"', "1,235千円", (1234.567, "千円")),
        (1234567, '0"."0,"万円"', "123.5万円", (123.4567, "万円")),
        (4000, r"0\.0,", "0.4", (0.4, "")),
        (123456789, r"0\.00,,", "1.23", (1.23456789, "")),
        (1234567, '#"万"0000"円"', "123万4567円", (1234567, "円")),
        (2500000, '0.0,," M"', "2.5 M", (2.5, "M")),
        (42000, BY_SIZE, "4.2万円", (42000, "円")),
        (800, BY_SIZE, "800円", (800, "円")),
        (-42000, '[<=-1000]-0.0,"K";0', "-42.0K", (-42000, "")),
        (1234567, "0.00E+00", "1.23E+06", (1234567, "")),
        (1.5, "# ?/?", "1 1/2", (1.5, "")),
        (0.3, "?/10", "3/10", (0.3, "")),
        (1250.5, '"Rs "#,##0', "Rs 1,251", (1250.5, "Rs")),
        (0.0625, '[m]"分"', "90分", (90, "分")),
        (0.0625, '[h]"時間"mm"分"', "1時間30分", (1.5, "時間")),
        (1.5625, "[h]:mm", "37:30", (37.5, "h")),
        (0.0625, "[mm]:ss", "90:00", (90, "min")),
        (0.001, '[s]" sec"', "86 sec", (86.4, "sec")),
    ],
)
def test_a_figure_is_shown_by_its_format_and_keeps_its_value(value, code, shown, figure):
    text, stored = cell(value, code)

    assert (text, (read_quantity(stored).number, read_quantity(stored).suffix)) == (shown, figure)


@pytest.mark.parametrize(
    ("value", "code", "shown", "stored"),
    [
        (date(2026, 4, 1), '[$-411]ggge"年度"', "令和8年度", "令和8年度"),
        (date(2019, 4, 1), "[$-411]ge.m", "H31.4", "2019-04"),
        (date(2019, 5, 1), '[$-ja-JP-x-gannen]ggge"年"m"月"', "令和元年5月", "2019-05"),
        (date(2026, 4, 1), '"R"ee"年"', "R08年", "R08年"),
        (date(2026, 4, 1), "m/d(aaa)", "4/1(水)", "2026-04-01"),
        (time(15, 5), "h:mm AM/PM", "3:05 PM", "3:05 PM"),
        (time(9, 5), 'h"時"mm"分"', "9時05分", "9時05分"),
        (1000001, "000-0000", "100-0001", "100-0001"),
        (4, '0"月"', "4月", "4月"),
        (2026, '"FY"0', "FY2026", "FY2026"),
        (1, '"済";;"未"', "済", "済"),
        (5, ";;;", "", ""),
        ("secret", ";;;", "", ""),
        ("佐藤", '@" 様"', "佐藤 様", "佐藤 様"),
    ],
)
def test_dates_codes_and_words(value, code, shown, stored):
    assert cell(value, code) == (shown, stored)


def test_typed_figures_are_charted_without_their_marks():
    [table] = tables(read("Site,Units\nA,300¹⁾\nB,1½\nC,12※1\nD,10⁶\n", "a.csv"))

    assert [row[1] for row in table.rows] == ["300¹⁾", "1½", "12※1", "10⁶"]
    assert [row[1] for row in table.values] == ["300", "1.5", "12", "10⁶"]
