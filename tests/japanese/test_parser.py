"""What is ours in a message is translated, and all else is left as it is."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from draftdeck.japanese import in_japanese
from draftdeck.japanese.entries import catalogue
from draftdeck.japanese.parser import Parser


@pytest.mark.parametrize(
    ("english", "japanese"),
    [
        (
            'Slide 3: "Sales rose 9%" was left out: "9%" is not in the source.',
            "スライド 3：「Sales rose 9%」は除外しました。理由：「9%」が元の文書にありません。",
        ),
        (
            "Q3, final: v2.md, line 4: this comment is never closed, so it is shown as text.",
            "Q3, final: v2.md の 4 行目：このコメントは閉じられていないため、本文として表示します。",
        ),
        (
            "報告.docx: a picture on page 2 is damaged or is not a picture. Save it as PNG or JPEG. It was left out.",
            "報告.docx：2 ページの画像は破損しているか、画像ではありません。PNG か JPEG で保存してください。"
            "この画像は除外しました。",
        ),
        (
            'The deck is unchanged: "5" is not in the source; "a; b" is not in the source.',
            "資料は変更していません。理由：「5」が元の文書にありません。「a; b」が元の文書にありません。",
        ),
        (
            "Slide 2: only its title was written: The model server failed: The engine is not ready: loading.",
            "スライド 2：タイトルだけを作成しました。理由：モデルサーバーでエラーが発生しました："
            "エンジンの準備ができていません（読み込み中）。",
        ),
        (
            "The engine did not start. It ended with signal 6: Error: no. Not at all. "
            "To rule out the drafter, try --method none. The log is /my logs/engine.log.",
            "エンジンを起動できませんでした。シグナル 6 で終了しました（Error: no. Not at all）。"
            "ドラフトモデルが原因か確かめるには、--method none をお試しください。"
            "ログは /my logs/engine.log にあります。",
        ),
        (
            "dspark, depth 3, confidence 0.4, 8 at once, memo, May: 2.5 s, which does not count: 2 of its calls failed",
            "dspark・深さ 3・確信度 0.4・同時 8 枚、memo, May：2.5 秒（集計対象外：呼び出しが 2 回失敗しました）",
        ),
        ("Restarting the engine: none n_batch=512", "エンジンを再起動しています：ドラフトなし n_batch=512"),
        (
            '予算の値です。 It disagrees with slide 2: "A". It disagrees with slide 5: "B".',
            "予算の値です。スライド 2 の「A」と食い違っています。スライド 5 の「B」と食い違っています。",
        ),
        (
            "The deck is unchanged: The deck has no forecast.",
            "資料は変更していません。理由：The deck has no forecast。",
        ),
        (
            "Slide 2: The chart is shown as a table, because it holds no column of figures.",
            "スライド 2：数値の列がないため、グラフの代わりに表にしました。",
        ),
    ],
)
def test_messages_within_messages_are_translated_in_turn(english, japanese):
    assert in_japanese(english) == japanese


@pytest.mark.parametrize(
    "text",
    [
        "",
        " ",
        "pie",
        "The deck",
        "Slide show: on",
        "Downloading is slow.",
        "Note: the source says 5, line 4: not 6.",
        '"Growth": it says otherwise',
        "It says so. It states no fact.",
        "スライド 3：タイトルがないため、自動で付けました。",
    ],
)
def test_text_that_is_not_ours_comes_back_unchanged(text):
    assert in_japanese(text) == text


TRAPS = ["time ran out", "It states no fact.", "The deck", "Slide 4: ", '"', ". ", "; ", ": ", "{n}", "{0}", "。", "\n"]


@given(st.lists(st.sampled_from(TRAPS) | st.text(max_size=5), max_size=8).map("".join))
def test_quoted_words_are_left_exactly_as_they_are(words):
    message = f'Slide 3: "{words}" was left out: it is garbled.'

    assert in_japanese(message) == f"スライド 3：「{words}」は除外しました。理由：文字が乱れています。"


def test_a_long_quotation_is_no_obstacle():
    words = "Sales rose: 5%, in May; costs fell. " * 400

    assert in_japanese(f'Slide 3: "{words}" is not wholly translated.').startswith(f"スライド 3：「{words}」には")


@pytest.mark.parametrize(
    "unit", ["a: ", "a, ", '": "', "It states no fact. ", "Slide 1: ", "1/1 a, b, c: ", "Warning: ", "\0\ud800"]
)
def test_odd_text_takes_a_bounded_number_of_readings(unit, monkeypatch):
    text, readings, translate = unit * (19_000 // len(unit)) + "time ran out", [], Parser.translate
    monkeypatch.setattr(Parser, "translate", lambda *given: readings.append(None) or translate(*given))

    Parser(text, catalogue()).translate(text)

    assert len(readings) < 20_000
    assert in_japanese(text * 50) == text * 50
