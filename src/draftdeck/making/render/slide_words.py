"""The few words that the renderer puts on a slide by itself, in the deck's language."""

from collections.abc import Mapping
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class SlideWords:
    source_label: str
    colon: str
    comma: str
    full_stop: str
    total: str
    target: str
    gap_to: str
    points: str
    """After a difference between percentages."""
    rounding_note: str
    leg: str
    """Heads the workbook's column for the legs of a bracket."""
    picture: str
    """The alt text of one that has no description."""
    axis_starts_at: str
    axis_is_cut: str
    in_unit: str
    """Heads a chart of which only the unit is known."""
    waterfall_series: tuple[str, str, str, str, str, str, str]
    """The level reached, the base, increases, decreases, the parts below zero, the labels and the connectors."""
    flow_header: tuple[str, str, str]
    """Of the table that stands in for a flow chart."""
    months: tuple[str, ...]
    short_months: tuple[str, ...]
    halves: tuple[str, str]
    day_of_month: str
    month_of_year: str
    span_of_months: str
    year: str
    fiscal_year: str
    """Empty where it is written as `FY27`."""
    reiwa_year: str
    """Empty where years are not counted in eras."""
    date_range: str
    """What stands between a start and an end."""
    counted: Mapping[str, str]
    """By unit, a day, week, month or year that is counted from a project's start."""
    unit_names: Mapping[str, str]


_ENGLISH = SlideWords(
    source_label="Source: ",
    colon=": ",
    comma=", ",
    full_stop=". ",
    total="Total",
    target="Target",
    gap_to="vs {}",
    points=" pts",
    rounding_note="Figures may not add up because of rounding",
    leg="Leg",
    picture="Picture",
    axis_starts_at="(axis starts at {})",
    axis_is_cut="(axis not from zero)",
    in_unit="In {}",
    waterfall_series=("Level", "Base", "Increase", "Decrease", "Below zero", "Label", "Connector"),
    flow_header=("From", "To", "Condition"),
    months=("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"),
    short_months=tuple("JFMAMJJASOND"),
    halves=("H1", "H2"),
    day_of_month="{month_name} {day}",
    month_of_year="{month} {year}",
    span_of_months="{first_name}–{last_name}",
    year="{}",
    fiscal_year="",
    reiwa_year="",
    date_range=" – ",
    counted={"day": "Day {}", "week": "Week {}", "month": "Month {}", "year": "Year {}"},
    unit_names={"day": "Day", "week": "Week", "month": "Month", "year": "Year"},
)
_JAPANESE = SlideWords(
    source_label="出典：",
    colon="：",
    comma="、",
    full_stop="。",
    total="合計",
    target="目標",
    gap_to="{}差",
    points="pt",
    rounding_note="※四捨五入のため、合計が一致しない場合があります",
    leg="引き出し線",
    picture="画像",
    axis_starts_at="※軸は{}から",
    axis_is_cut="※縦軸は途中から",
    in_unit="単位：{}",
    waterfall_series=("累計", "土台", "増加", "減少", "ゼロ未満", "ラベル", "接続線"),
    flow_header=("ステップ", "次のステップ", "条件"),
    months=tuple(f"{month}月" for month in range(1, 13)),
    short_months=tuple(map(str, range(1, 13))),
    halves=("上期", "下期"),
    day_of_month="{month}/{day}",
    month_of_year="{year}{month}",
    span_of_months="{first}–{last_name}",
    year="{}年",
    fiscal_year="{}年度",
    reiwa_year="令和{}",
    date_range="〜",
    counted={"day": "{}日目", "week": "第{}週", "month": "{}か月目", "year": "{}年目"},
    unit_names={"day": "日", "week": "週", "month": "月", "year": "年"},
)
_BY_LANGUAGE = {"en": _ENGLISH, "ja": _JAPANESE}
# A source line reads well with no label, and badly with one in another language.
_OTHERWISE = replace(_ENGLISH, source_label="", rounding_note="", in_unit="({})")


def slide_words(lang: str) -> SlideWords:
    return _BY_LANGUAGE.get(lang.partition("-")[0], _OTHERWISE)
