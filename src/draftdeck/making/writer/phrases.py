"""The few words that the writer puts in a deck by itself."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from draftdeck.errors import DraftDeckError
from draftdeck.messages import Notice


@dataclass(frozen=True)
class Phrases:
    agenda: str
    overview: str
    source: str
    page: str
    share: str
    item: str
    rose: str
    fell: str
    highest: str
    largest_share: str
    part_of_table: str
    span: str
    led: str
    joint: str
    other: str
    total: str
    about: str
    blank: str
    """Stands where a figure is missing."""
    blank_example: str
    no_evidence: str
    workings: str
    sentence_joint: str
    incomplete: str
    example: str
    headers: Mapping[str, tuple[str, ...]]
    """For the rows of these visuals."""
    gap_in: str
    aside: str


_ENGLISH = Phrases(
    agenda="Agenda",
    overview="Overview",
    source="Source: {}",
    page="p. {}",
    share="Share",
    item="Item",
    rose="{series} rose from {first} in {start} to {last} in {end}",
    fell="{series} fell from {first} in {start} to {last} in {end}",
    highest="{series}: {category} is highest at {value}",
    largest_share="{category}: the largest share at {value}",
    part_of_table="An excerpt of a table with {rows} rows and {columns} columns",
    span="{}: from {} to {}",
    led="{}: {}",
    joint=" / ",
    other="Other",
    total="Total",
    about="~",
    blank="[to supply]",
    blank_example="[to supply: annual cost]",
    no_evidence="[The sources hold nothing for this slide. Fill it in or delete it.]",
    workings="Workings:",
    sentence_joint=" ",
    incomplete="Note: {} is incomplete, and is left out.",
    example="Note: the figures are an example, and not real data.",
    headers={"gantt": ("Task", "Start", "End", "Owner"), "asks": ("Next steps", "Owner", "When")},
    gap_in="{}: {}",
    aside="{} ({})",
)
_JAPANESE = Phrases(
    agenda="目次",
    overview="概要",
    source="出典：{}",
    page="{}ページ",
    share="構成比",
    item="項目",
    rose="{series}は{start}の{first}から{end}の{last}に増加",
    fell="{series}は{start}の{first}から{end}の{last}に減少",
    highest="{series}は{category}が{value}で最大",
    largest_share="{category}が{value}で最多",
    part_of_table="全{rows}行・{columns}列の表から抜粋",
    span="{}：{}から{}まで",
    led="{}：{}",
    joint="／",
    other="その他",
    total="合計",
    about="約",
    blank="【要入力】",
    blank_example="【要入力：年間費用】",
    no_evidence="【資料に根拠がありません。内容を記入するか、このスライドを削除してください】",
    workings="計算：",
    sentence_joint="",
    incomplete="※{}は期間の途中のため除く",
    example="※数値は説明のための例です",
    headers={"gantt": ("項目", "開始", "終了", "担当"), "asks": ("今後の対応", "担当", "期日")},
    gap_in="{}の{}",
    aside="{}（{}）",
)
_LANGUAGES = {
    "en": ("en-US", "English", "英語"),
    "ja": ("ja-JP", "Japanese", "日本語", "jp"),
    "zh": ("zh-CN", "Chinese", "中国語", "中文"),
    "ko": ("ko-KR", "Korean", "韓国語"),
    "de": ("de-DE", "German", "Deutsch"),
    "fr": ("fr-FR", "French", "Français"),
    "es": ("es-ES", "Spanish", "Español"),
    "it": ("it-IT", "Italian", "Italiano"),
    "pt": ("pt-BR", "Portuguese", "Português"),
}


def phrases(language: str) -> Phrases:
    return _JAPANESE if language.startswith("ja") else _ENGLISH


def has_own_phrases(language: str) -> bool:
    return language.startswith(("en", "ja"))


def example_language(language: str) -> str:
    """Returns the language of the examples that a model is shown."""
    return "ja" if language.startswith("ja") else "en"


def language_name(language: str) -> str:
    """Returns what a prompt calls the language of a tag."""
    known = _LANGUAGES.get(language.split("-")[0])
    return known[1] if known else f'the language "{language}"'


def language_tag(typed: str) -> str:
    """Returns the tag for what a user typed: `ja`, `ja_JP`, `Japanese` and `日本語` all give `ja-JP`."""
    typed = typed.strip().replace("_", "-")
    for code, names in _LANGUAGES.items():
        if typed.lower() in (code, *map(str.lower, names)):
            return names[0]
    if not re.fullmatch(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*", typed):
        raise DraftDeckError(Notice('"{text}" is not a language. Use a code such as en, ja or de-DE.', text=typed))
    code, dash, rest = typed.partition("-")
    return code.lower() + dash + rest
