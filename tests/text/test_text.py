"""Decoding, cleaning, figures, languages and sentences."""

from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from draftdeck.deck import parse_deck
from draftdeck.errors import DraftDeckError
from draftdeck.making.sources import read_document
from draftdeck.text import clean, decode, detect_language, is_wide, on_one_scale, read_quantity, sentences

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
JAPANESE = ["cp932", "euc_jp", "iso2022_jp"]


@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [*product([*UNICODE, *JAPANESE], ["\n", "\r\n", "\r"]), *product(["utf-8", "utf-16", *JAPANESE], ["\r\r\n"])],
)
def test_japanese_reads_the_same_however_it_was_saved(encoding, line_end):
    assert decode(f"売上は増えた{line_end}4月,132{line_end}".encode(encoding), "a") == "売上は増えた\n4月,132\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("売上", "cp932"),
        ("①髙橋,㈱東京", "cp932"),
        ("品名,ﾎﾞﾙﾄ", "cp932"),
        ("It’s the team’s résumé for the café", "cp1252"),
        ("Die Größe der Aufträge stieg über 12 €", "cp1252"),
        ("Region;Kosten\nNord;120 €\nSüd;80 €\n", "cp1252"),
        ("Ville;Coût\nOrléans;12 €\nSète;8 €\n", "cp1252"),
        ("Item,Cost\nTea,£5\n", "cp1252"),
        ("País;Año\nEspaña;2026\n", "cp1252"),
        ("Cidade;Preço\nSão Paulo;12\n", "cp1252"),
        ("Stad;Försäljning\nMalmö;12\nVäxjö;8\n", "cp1252"),
        ("Ort;Größe\nKöln;5\n", "cp1252"),
        pytest.param("a,b\n" * 100_000 + "東京,売上は増えた", "cp932", id="late"),
        pytest.param("id,name\n" + "1001,widget\n" * 40 + "1002,東京\n", "cp932", id="one name"),
        ("Выручка за квартал выросла на двенадцать процентов", "cp1251"),
    ],
)
def test_short_texts_in_old_encodings(text, encoding):
    assert decode(text.encode(encoding), "a") == text


@pytest.mark.parametrize(
    ("text", "encoding", "named"),
    [
        ("本季度销售额增长了百分之十二", "gbk", "gb18030"),
        ("本季度銷售額增長了百分之十二", "big5", "big5"),
        ("이번 분기 매출이 증가했습니다", "cp949", "cp949"),
        ("Выручка за квартал выросла", "koi8-r", "koi8-r"),
        ("売上は前年より増えた", "euc_jp", "euc_jis"),
        ("売上は前年より増えた", "cp932", ""),
        ("Die Größe der Aufträge stieg", "cp1252", ""),
        ("売上は前年より増えた", "utf-16", ""),
    ],
)
def test_an_unusual_encoding_is_named_for_sources_and_for_decks(text, encoding, named):
    data = f"# {text}\n".encode(encoding)
    parsed = parse_deck(data, "a.md")
    documents = [read_document(data, "a.md"), read_document(f"<h1>{text}</h1>".encode(encoding), "a.html")]

    assert [parsed.deck.title, *(document.title for document in documents)] == [text] * 3
    for found in (parsed, *documents):
        assert [named in warning for warning in found.warnings] == [True] * bool(named)


def test_a_broken_byte_is_never_silent():
    warnings = []

    decode("売上は増えた\n利益も".encode() + b"\xff", "memo.txt", warnings.append)

    assert "memo.txt was read in the encoding" in warnings[0]


def test_a_change_of_encoding_late_in_a_file_is_reported_with_its_line():
    with pytest.raises(DraftDeckError, match=r"memo\.txt is damaged .* line 20001"):
        decode("売上は増えた\n".encode() * 20_000 + "利益も".encode("cp932"), "memo.txt")


def test_binary_data_is_refused():
    with pytest.raises(DraftDeckError, match=r"a\.txt is not text"):
        decode(bytes(range(256)) * 4, "a.txt")


def test_cleaning_keeps_breaks_and_kanji_variants():
    assert clean("a\vb\fc\r\nd\x00\uffff\ud800\x1b[32m か\u3099 \ufa19") == "a\nb\nc\nd が \ufa19"


@given(st.text(st.characters()))
def test_cleaned_text_survives_xml(text):
    element = etree.Element("t")
    element.text = clean(text)
    assert (etree.fromstring(etree.tostring(element)).text or "") == clean(text)


def typed(number, prefix="", suffix="", decimals=0):
    return number, prefix, suffix, decimals


@pytest.mark.parametrize(
    ("cell", "figure"),
    [
        ("1,200億円", typed(1200, "", "億円")),
        ("△35", typed(-35)),
        ("▲ 1.5％", typed(-1.5, "", "%", 1)),
        ("$1.9M", typed(1.9, "$", "M", 1)),
        ("-$5", typed(-5, "$")),
        ("１２，３００", typed(12300)),
        ("(35)", typed(-35)),
        ("$(1,200)", typed(-1200, "$")),
        ("35-", typed(-35)),
        ("1.234,50 €", typed(1234.5, "", "€", 2)),
        ("1\u00a0234", typed(1234)),
        ("1億2,000万円", typed(1.2, "", "億円", 1)),
        ("約2.6年", typed(2.6, "", "年", 1)),
        ("\\980", typed(980, "¥")),
        ("1.5E+03", typed(1500)),
        ("2.08³", typed(2.08, decimals=2)),
        ("26時間", typed(26, "", "時間")),
    ],
)
def test_figures(cell, figure):
    read = read_quantity(cell)
    assert (read.number, read.prefix, read.suffix, read.decimals) == figure


@pytest.mark.parametrize(
    "cell",
    ["", "N/A", "NaN", "Q1", "1Q", "4月", "2026年", "2026-04-01", "5 May", "10:30", "1-2", "3.1.2", "007", "1st", "①"],
)
def test_what_is_not_a_figure(cell):
    assert read_quantity(cell) is None


@pytest.mark.parametrize(
    ("cells", "values", "units"),
    [
        (["1.2億円", "8,000万円", "3億円"], [1.2, 0.8, 3], {"億円"}),
        (["$1.9M", "$950k", "$2,000,000", "$3M"], [1.9, 0.95, 2, 3], {"M"}),
        (["5 m", "3 km", "12%"], [5, 3, 12], {"m", "km", "%"}),
    ],
)
def test_mixed_scales(cells, values, units):
    *figures, gap = on_one_scale([*map(read_quantity, cells), None])

    assert ([figure.number for figure in figures], {figure.suffix for figure in figures}, gap) == (values, units, None)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Kubernetes と PostgreSQL の移行を完了した", "ja-JP"),
        ("売上高 営業利益", "ja-JP"),
        ("The team in 大阪 closed most of the tickets.", "en-US"),
        ("这个季度的销售额增长了", "zh-CN"),
        ("매출이 증가했습니다", "ko-KR"),
        ("Der Umsatz ist im Quartal gestiegen und die Kosten nicht.", "de-DE"),
        ("Les ventes sont en hausse dans la région.", "fr-FR"),
        ("12 34", None),
        ("Raport kwartalny", None),
        ("The café opens in May.", "en-US"),
        ("Sprzedaż wzrosła we wrześniu i to dobry znak, by zwiększyć budżet do końca roku.", None),
        ("Försäljningen ökade under året och de nya kunderna gav en högre marginal på marknaden.", None),
        ("Vânzările au crescut de la începutul anului și se apropie de ținta stabilită.", None),
        ("Продажбите се увеличиха през последното тримесечие.", None),
        ("Выручка выросла за последний квартал.", "ru-RU"),
        ("The depots in Łódź and Kraków were the first to open.", "en-US"),
    ],
)
def test_languages(text, language):
    assert detect_language(text) == language


@pytest.mark.parametrize(
    "parts",
    [
        ["It rose to 3.1 hours, e.g. Osaka.", "Dr. Sato agreed!", "See No. 4 in the U.S. report."],
        ["We chose plan B.", "It costs $4.5M."],
        ["「はい。」と答えた。", "不良率は1.1％だ。", "次へ"],
    ],
)
def test_sentences(parts):
    assert sentences(" ".join(parts)) == parts


def test_wide_characters():
    assert [char for char in "a漢あｱ→①é、％" if is_wide(char)] == list("漢あ→①、％")
