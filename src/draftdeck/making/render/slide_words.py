"""The few words that the renderer puts on a slide by itself, in the deck's language."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class SlideWords:
    source_label: str
    colon: str
    total: str
    axis_starts_at: str
    waterfall_series: tuple[str, str, str, str, str, str]
    """The base, increases, decreases, the parts below zero, the labels and the connectors."""
    flow_header: tuple[str, str, str]
    """Of the table that stands in for a flow chart."""


_ENGLISH = SlideWords(
    source_label="Source: ",
    colon=": ",
    total="Total",
    axis_starts_at="(axis starts at {})",
    waterfall_series=("Base", "Increase", "Decrease", "Below zero", "Label", "Connector"),
    flow_header=("From", "To", "Condition"),
)
_JAPANESE = SlideWords(
    source_label="出典：",
    colon="：",
    total="合計",
    axis_starts_at="※軸は{}から",
    waterfall_series=("土台", "増加", "減少", "ゼロ未満", "ラベル", "接続線"),
    flow_header=("ステップ", "次のステップ", "条件"),
)
_BY_LANGUAGE = {"en": _ENGLISH, "ja": _JAPANESE}
# A source line reads well with no label, and badly with one in another language.
_OTHERWISE = replace(_ENGLISH, source_label="")


def slide_words(lang: str) -> SlideWords:
    return _BY_LANGUAGE.get(lang.partition("-")[0], _OTHERWISE)
