import pytest

from draftdeck.making.facts.dossier import Dossier
from draftdeck.making.facts.formulas import FormulaError
from draftdeck.making.facts.index import Index
from draftdeck.making.sources import read_document


def dossier(text):
    return Dossier(list(Index([read_document(text.encode(), "source.md")]).excerpts.values()))


@pytest.mark.parametrize(
    ("source", "claim"),
    [
        ("売上は412,345百万円", "売上は4,123億円"),
        ("売上は412,345百万円", "売上は約4,100億円"),
        ("売上は412,385百万円", "売上は4,123億円"),
        ("投資額は48億円", "４，８００百万円"),
        ("費用は1億2,000万円", "1.2億円"),
        ("費用は300万円", "三百万円"),
        ("Cost was $1,940,000", "$1.9M"),
        ("It rose 2.8%", "about 3%"),
        ("管理職の6割", "60%"),
        ("It took 90 minutes", "1.5 hours"),
        ("平成29年3月期", "2017年3月期"),
        ("期限は12月5日", "12/5まで"),
        ("On 2026-04-01", "April 2026"),
        ("It lasts 10⁶ cycles", "1 million cycles"),
        ("損失は△35億円", "35億円の損失"),
        ("| Site | Sales (thousands of dollars) |\n|---|---|\n| A | 1,250 |", "$1.25 million"),
        ("（単位：千円）\n\n| 店 | 売上 |\n|---|---|\n| 東 | 12,000 |", "1,200万円"),
        ("| 項目 | 費用（万ポンド） |\n|---|---|\n| 東 | 31.9 |", "£319,000"),
        ("USD thousands\n\n| A | B |\n|---|---|\n| x | 980 |\n\n| C | D |\n|---|---|\n| y | 240 |", "$0.24M"),
        ("| Site | Open |\n|---|---|\n| A | yes |\n| B | no |\n| C | no |", "Of 3 sites"),
        ("The rate is 196 yen to the pound.", "1ポンド196円"),
        ("| 店 | 前年比（％） |\n|---|---|\n| 東 | 92.6 |", "92.6%"),
    ],
)
def test_a_figure_may_be_spelled_scaled_or_rounded_otherwise(source, claim):
    assert dossier(source).unbacked(claim) == []


@pytest.mark.parametrize(
    ("source", "claim"),
    [
        ("売上は412,345百万円", "412,345億円"),
        ("売上は412,345百万円", "412億円"),
        ("売上は412,345百万円", "412,345円"),
        ("Cost was $1,940,000", "$1.8M"),
        ("Cost was $4.5 million", "€4.5 million"),
        ("We have 12 sites", "12%"),
        ("It opened in 2017", "2020"),
        ("It lasts 10⁶ cycles", "106 cycles"),
        ("It took 14,900 tickets", "14,000 tickets"),
        ("It fell by -3%", "+3%"),
        ("It took 3 weeks", "3 months"),
        ("Sales rose in July", "Sales rose in June"),
        ("Cost was $4 million", "seven million dollars"),
        ("| 店（千葉） | 売上 |\n|---|---|\n| 東 | 120 |", "12万円"),
    ],
)
def test_another_size_unit_sign_or_date_is_not_backed(source, claim):
    assert dossier(source).unbacked(claim)


def test_a_count_of_what_the_slide_shows_needs_no_source():
    source = dossier("There are risks.")

    assert source.unbacked("3件の課題、第2段階", {3}) == []
    assert [figure.text for figure in source.unbacked("2名と3%と7件", {3})] == ["2", "3%", "7"]


OUTAGE = "2031-10-15 09:10 - 2031-10-14 02:40"
SALES = """売上は393,398百万円、営業利益は27,019百万円、従業員は120名、\
予算は6,500万円、実績は56,431,000円、受注残は前期比92.6%。

Revenue was $80 million, then $100 million. Delivery takes 4 days. Sites made 10, 20 and 60 units.

| 部門 | 売上（百万円） |
|---|---|
| 東 | 120 |
| 西 | 45 |
"""


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("{393,398}億円", "3,934億円"),
        ("{393,398/100}億円", "3,934億円"),
        ("{27,019/393,398}%", "6.9%"),
        ("｛27,019百万円÷393,398百万円×100｝％", "6.9％"),
        ("{6,500万-56,431,000}万円の未達", "857万円の未達"),
        ("{56,431,000-6,500万円}万円の未達", "857万円の未達"),
        ("予算比{56,431,000-6,500万円}万円", "予算比−857万円"),
        ("{100-92.6}%減", "7.4%減"),
        ("{92.6%-100%}ポイント", "−7.4ポイント"),
        ("{+(100-80)/80*100}%", "+25%"),
        ("{100/80-1}%", "25%"),
        ("${80-100} million", "−$20 million"),
        ("down ${80-100}M", "down $20M"),
        ("{100/80} times", "1.3 times"),
        ("{4*24} hours", "96 hours"),
        ("{(10+20+60)/3} units", "30 units"),
        ("{120-45}百万円", "75百万円"),
        ("{393,398*92.6%}億円", "3,643億円"),
    ],
)
def test_we_do_the_arithmetic_and_the_scales(typed, expected):
    assert dossier(SALES).filled(typed)[0] == expected


@pytest.mark.parametrize(
    "typed",
    [
        "{7777}",
        "{7777*1}円",
        "{1000*100}円",
        "{27,019+7777}円",
        "{27,019*3}円",
        "{27,019*1.3}円",
        "{80/80*7777}",
        "{27,019/(80-80)}%",
        "{27,019-92.6%}円",
        "{$80 million + 6,500万円}円",
        "{27,019/393,398}億円",
        "{80**100}",
        "{__import__('os').getpid()}",
        "{revenue / cost}%",
        "{80 100}",
        "{80",
        f"{{{OUTAGE}}} hours",
        "{" + "(" * 900 + "80" + ")" * 900 + "}",
    ],
)
def test_a_formula_takes_only_the_evidence_and_scale_factors(typed):
    with pytest.raises(FormulaError):
        dossier(SALES).filled(typed)


@pytest.mark.parametrize(
    ("source", "typed", "expected"),
    [
        ("Orders were 100.5% and 99.6% of last year's.", "{(100.5-100)/100}%", "0.5%"),
        ("Orders were 92.6% of last year's, from 100 sites.", "{(100-92.6)/100}%", "7.4%"),
        ("Savings are $1.2M a year, or 10% less, on a cost of $5.4M.", "{5.4M/(1.2M*(1-10%))} years", "5 years"),
        ("It failed on 14 October at 02:40, until 15 October at 09:10.", f"{{{OUTAGE}}} hours", "30.5 hours"),
        ("期日は10月19日、今日は12月3日。", "{2031-12-03 - 2031-10-19}日", "45日"),
        ("It costs $4.7M before a reserve of 10%.", "${4.7M*1.1} million", "$5.17 million"),
        ("It saves $1.1M, or 10% less.", "${1.1M*0.9} million", "$0.99 million"),
        ("採用に70万円、教育に30万円かかり、30名減る。", "{30*(70万+30万)}万円", "3,000万円"),
        ("It costs $4.7M plus 10%, and saves $1.1M.", "{4.7M*1.1/1.1M}", "4.7"),
        ("We ship 340 a month, up 12%.", "{340*12}", "4,080"),
        ("We ship 340 a month to 12 million people.", "{340*12}", "4,080"),
        ("Rent is $5,000 a month, up 12%.", "${5,000*12}", "$60,000"),
        ("Rent is $48 million a year, and pay $12 million.", "${48/12} million", "$4 million"),
        ("Rent is $48 million a year, and pay $12 million.", "{48/12} times", "4 times"),
    ],
)
def test_operands_and_constants_are_told_apart_however_they_are_spelled(source, typed, expected):
    assert dossier(source).filled(typed)[0] == expected


def test_a_cell_takes_its_scale_from_its_header_and_belongs_to_its_row():
    source = dossier(SALES)

    assert source.filled("{120}", "売上（億円）")[0] == "1.2"
    assert source.filled("{100/80}", "Payback (years)", "With 10% less (or $5 million)")[0] == "1.3"
    assert list(source.cell_faults("1.2", "東", "売上（億円）", "")) == []
    assert "is not in the source" in next(source.cell_faults("45", "西", "売上（億円）", ""))
    assert "which has 120" in next(source.cell_faults("45", "東", "売上（百万円）", ""))
