"""Real messages of every part, provoked with Japanese input, have no English left."""

import openpyxl
import pytest

from draftdeck.errors import DraftDeckError
from draftdeck.measuring.tuning import bench
from draftdeck.measuring.tuning.workload import load_workload
from draftdeck.messages import translated
from draftdeck.messages.transport import unpacked
from draftdeck.pipeline import (
    Brief,
    Design,
    Reply,
    Upload,
    check_deck,
    make_deck,
    render_text,
    revise_deck,
)
from draftdeck.serving.engine.failures import explain_failure
from draftdeck.serving.service import find_session
from draftdeck.workbench.records import KeptDeck
from draftdeck.workbench.store import DeckStore
from draftdeck.workbench.uploads import add_file
from tests.support.documents import report_docx, report_pptx, saved
from tests.support.japanese import assert_japanese
from tests.support.planned import planned_model
from tests.support.reading import read
from tests.support.scripted import scripted_model
from tests.support.serving import serving
from tests.tuning.fake_vllm import install, set_rules

MEMO = Upload(
    "報告.md",
    """# 上期の報告

## 売上
上期の売上は80億円から100億円に伸びた。予算は125億円だった。新規の顧客が増え、既存の顧客の注文も増えた。\
一方で、北部の倉庫では夜間の運転手が足りず、朝の配送が遅れている。下期は採用を急ぎ、配送の経路も見直す。

| 地域 | 売上（億円） |
|---|---|
| 北部 | 55 |
| 南部 | 45 |
""".encode(),
)
DECK = "# 上期の報告\n\n## 売上は100億円\n- 予算は125億円\n\n## 次の一手\n- 採用を急ぐ\n\n## 経路\n- 見直す\n"


def assert_translated(messages, *own):
    assert_japanese([translated(message, "ja") for message in messages], *own)


def refusal(work, *arguments, **options):
    with pytest.raises(DraftDeckError) as raised:
        work(*arguments, **options)
    return str(raised.value)


def test_the_readers_warnings():
    book = openpyxl.Workbook()
    book.active.title = "売上"
    for row in (["地域", "金額", "日付"], ["北部", "=1+1", "03/04/2026"], ["南部", "#DIV/0!", "05/06/2026"], ["西", 3]):
        book.active.append(row)
    book.active.row_dimensions[4].hidden = True
    book.create_sheet("控え").sheet_state = "hidden"
    page = '<p>本文です。</p><img src="写真.png"><img src="data:image/png;base64,AAAA">'

    warnings = [*read(saved(book.save), "売上.xlsx").warnings, *read(page, "案内.html").warnings]

    assert len(warnings) >= 6
    assert_translated(warnings, "Excel")


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (b"", "空.docx"),
        (report_docx()[:500], "途中.docx"),
        (b"%PDF-1.7 ", "途中.pdf"),
        ("本文", "古い.rtf"),
        ("地域,売上\n", "見出し.csv"),
        ('<img src="写真.png">', "画像だけ.html"),
        ("<div>" * 500 + "深い", "深い.html"),
    ],
    ids=lambda value: value if "." in str(value)[-5:] else "",
)
def test_the_readers_errors(content, name):
    assert_translated([refusal(read, content, name)])


def test_the_deck_formats_and_the_renderers_warnings():
    slides = [
        "::: 謎\n本文\n:::",
        "<!-- theme: gaia -->\n| 甲 | 乙 |\n|---|---|\n| 1 | 2 | 3 |",
        '::: chart pie highlight="東部"\n| 地域 | 損益 |\n|---|---|\n| 北部 | 5 |\n| 南部 | -2 |\n:::',
        "::: chart waterfall\n| 項目 | 額 |\n|---|---|\n| 前期 | 10 |\n| 増 | 2 |\n| 今期 | 20 |\n:::",
        "::: gantt\n| 作業 | 開始 | 終了 |\n|---|---|---|\n| 設計 | 2027年4月 | 2027年6月 |\n| 試験 | 未定 | |\n:::",
        "::: flow\n- 受付 -> 審査\n- 補足\n:::",
        "::: steps\n- " + "長い説明" * 300 + "\n:::",
        "![工場](工場.png)",
    ]
    head = f"---\ntitle: 報告\nfooter: {'社外秘' * 100}\nmarp2: 1\n---\n"
    text = head + "".join(f"\n## 題{number}\n{body}\n" for number, body in enumerate(slides))

    warnings = render_text(text, design=Design(template=report_pptx(), accent="#112233")).warnings

    assert len(warnings) >= 11
    assert_translated(warnings, "Marp", "theme", "accent")


@pytest.mark.parametrize(
    ("text", "design"),
    [
        (" ", {}),
        ('{"title": "報告", "slides": [{"title": "途中', {}),
        (DECK, {"template": report_docx()}),
        (DECK, {"append_to": b"PK"}),
        (DECK, {"logo": b"GIF89a"}),
        (DECK, {"accent": "赤"}),
    ],
    ids=range(6),
)
def test_the_deck_formats_and_the_templates_errors(text, design):
    assert_translated([refusal(render_text, text, design=Design(**design))], "title", "slides")


def test_the_planned_writers_warnings():
    slides = [{"title": message, "evidence": "P1", "visual": "points"} for message in ("売上が伸びた", "配送が遅い")]
    storyline = {"title": "上期の報告", "subtitle": "利益は77億円", "slides": slides}
    points = ["売上は100億円", "予算は125億円", "利益は{z9}", "伸びは{100+}%"]

    def break_the_last(request, _):
        return Reply("{", cut_off=True) if request.messages[-1].content.startswith("Write slide 3") else None

    model = planned_model(storyline, {2: {"text": points}}, change=break_the_last)
    warnings = make_deck(Brief([MEMO], slides=3), model).warnings

    assert len(warnings) >= 4
    assert_translated(warnings)


@pytest.mark.parametrize(
    "reply",
    [
        {"title": "売上", "points": ["利益は9億円", "損失は7億円"]},
        Reply("いいえ"),
        Reply("{", cut_off=True),
    ],
    ids=["invented", "prose", "cut off"],
)
def test_the_quick_writers_warnings(reply):
    warnings = make_deck(Brief([MEMO], slides=12), scripted_model(lambda *_: reply)).warnings

    assert len(warnings) >= 2
    assert_translated(warnings)


def test_a_topics_warning_and_a_plans_errors():
    warnings = make_deck(Brief(topic="在宅勤務の見直し", slides=3), scripted_model()).warnings
    plans = ["本文だけ", "---\n題: 甲: 乙\n---\n## 売上"]

    errors = [refusal(lambda plan=plan: make_deck(Brief([MEMO], plan=plan), planned_model())) for plan in plans]

    assert_translated([*warnings, *errors])


def test_a_revisions_changes_and_errors():
    def revised(text):
        plan = {"refusal": "", "remove": "4", "slides": [{"from": "3", "change": ""}, {"from": "2", "change": "短く"}]}
        model = planned_model(plan, change=lambda request, _: None if request.schema else text)
        return revise_deck(DECK, None, "短くして", model)

    changes = revised("## 売上は100億円に\n- 予算125億円").changes
    errors = [
        refusal(revised, "## 利益は9億円\n- 損失は7億円"),
        refusal(revised, "## 甲\n- 乙\n\n## 丙\n- 丁"),
        refusal(revise_deck, DECK, 9, "短くして", scripted_model()),
        refusal(revise_deck, DECK, None, "短くして", scripted_model()),
    ]

    assert len(changes) == 3
    assert_translated([*changes, *errors], "Markdown", "planned")


def test_a_checks_reasons_and_warnings():
    table = "| 地域 | 売上（億円） |\n|---|---|\n| 北部 | 45 |\n| 南部 | 45 |\n| 合計 | 300 |"
    deck = Upload("資料.md", f"{DECK}\n## 地域別\n{table}\n\n## 利益は9億円\n- 予算は130億円\n".encode())

    audits = [check_deck(deck, [MEMO], model) for model in (scripted_model(), planned_model(change=lambda *_: "?"))]

    reasons = {claim.reason for audit in audits for claim in audit.claims}
    assert len(reasons) >= 6
    assert_translated([*reasons, *audits[0].warnings, *audits[1].warnings])


def test_the_workbenchs_refusals():
    folder = DeckStore().create("browser", KeptDeck())

    errors = [
        refusal(DeckStore().find, "0" * 32),
        refusal(add_file, folder, "template", "見本.pptx", b"PK"),
        refusal(add_file, folder, "checked", "文書.docx", report_docx()),
    ]

    assert_translated(errors, "Markdown")


@pytest.mark.parametrize(("log", "status"), [([], -9), ([], 3), ([], -11), (["CUDA out of memory"], 1)])
def test_why_an_engine_ended(log, status):
    assert_translated([explain_failure(log, status)])


def test_the_engine_the_gateway_and_a_bench(tmp_path):
    progress = []
    with serving(*install(tmp_path), "--method", "ngram") as gateway:
        session = find_session()
        bench(session, load_workload(quick=True), rounds=1, say=progress.append)
        set_rules(tmp_path, none="crash")
        choice = session.status().run.choice
        errors = [refusal(session.restart, choice.model_copy(update={"method": one})) for one in ("none", "dspark")]
        errors.append(unpacked(gateway.http.post("/v1/chat/completions", content="[").json()["error"])["message"])

    assert len(progress) >= 6
    engines_own = "ValueError: this drafter does not fit the model"
    assert engines_own in translated(errors[0], "ja")
    lines = [translated(line, "ja").replace(engines_own, "") for line in (*progress, *errors)]
    assert_japanese(lines, "ngram", "none", "dspark", "vllm")
