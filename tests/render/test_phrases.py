"""Japanese ends its lines between phrases, wherever it stands, and never inside a word, a name or a figure."""

import pytest

from tests.support.rendered import slides_of
from tests.support.visuals import texts

WHOLE = ["不採算案件", "自己資本利益率", "ミガクル F3", "1億4,438万円", "12月15日", "▲2.1%", "約400万円"]
SENTENCES = [
    "エネルギー系顧客の投資や公共系大型案件、不採算案件の抑制などで自己資本利益率（ROE）が伸びた。",
    "12月15日までに「ミガクル F3」を入れれば、約400万円の費用で売上は1億4,438万円になり、原価は▲2.1%となる。",
]
CHART = "::: chart column\n| 月 | 売上 |\n|-|-|\n| 4月 | 4 |\n| 5月 | 5 |\n:::\n"
PLACES = {
    "beside a chart": CHART + "{}\n\n来期も続く。\n",
    "a point beside a chart": CHART + "- **原因**：{}\n- **対策**：見直す。\n",
    "under key figures": "::: kpi\n- 4件: 受注\n- 5件: 失注\n:::\n- **原因**：{0}{0}\n- **対策**：見直す。\n",
    "a lead": "::: lead\n{0}{0}\n:::\n" + CHART,
    "a card": "::: cards\n- :truck: 甲: {0}\n- :users: 乙: {0}\n- :lock: 丙: {0}\n:::\n",
    "a step": "::: steps\n- 甲: {0}\n- 乙: {0}\n- 丙: {0}\n:::\n",
}


@pytest.mark.parametrize("sentence", SENTENCES)
@pytest.mark.parametrize("place", PLACES)
def test_a_sentence_is_broken_between_its_words(place, sentence):
    (slide,) = slides_of("## 題\n" + PLACES[place].format(sentence))
    shown = next(text for text in texts(slide) if sentence in text.replace("\v", ""))

    assert "\v" in shown
    assert [word for word in WHOLE if shown.count(word) != shown.replace("\v", "").count(word)] == []


def test_a_cell_with_latin_letters_does_not_rest_its_break_on_a_margin():
    cell = "新分野への展開の検討、IoT・AI組織の新設、投資管理の強化"
    (slide,) = slides_of(
        f"## 題\n| 課題 | 現状 | 対応 |\n|-|-|-|\n| 付加価値事業 | {'期待水準には未達、' * 4} | {cell} |"
    )
    assert "\v" in texts(slide)[-1]


def test_a_name_in_the_subtitle_stays_on_one_line():
    (cover,) = slides_of(
        "---\ntitle: ご提案\nsubtitle: ソヨギ機巧株式会社｜「ミガクル F3」試験導入と保守契約のご案内\n---"
    )
    (subtitle,) = texts(cover)
    assert "\v" in subtitle
    assert "「ミガクル F3」" in subtitle


@pytest.mark.parametrize("length", range(5, 9))
def test_a_title_leaves_no_stub_on_its_last_line(length):
    (slide,) = slides_of(f"## {'売上が伸び、' * length}増収\n- 概況")
    assert len(slide.shapes.title.text.split("\v")[-1]) > 3


def test_an_addressee_stands_above_the_title_and_the_byline_has_a_line_each():
    (cover,) = slides_of(
        "---\ntitle: ご提案\nsubtitle: 丸花商事 御中<br>導入のご案内\nauthor: 営業部\ndate: 12月1日\n---"
    )
    shapes = sorted(cover.shapes, key=lambda shape: shape.top)
    assert [shape.text for shape in shapes] == ["丸花商事 御中", "ご提案", "導入のご案内", "営業部\v12月1日"]
