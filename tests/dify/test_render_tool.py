"""Render deck in the built tools package, driven over the daemon's protocol."""

import io
import os
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from draftdeck.making.saved_templates import SavedTemplates
from tests.support.dify_daemon import PluginError
from tests.support.dify_decks import opened, picture, powerpoint, saved, template, titles

DECK = "# 提案書\n\n## 売上は伸びた\n- 新規が増えた\n\n## 次の一手\n- 販路を広げる\n"
OBJECT = {"title": "Plan", "slides": [{"title": "It's ready", "bullets": ["One", "Two"]}]}


def only_file(result):
    (data,) = result.files.values()
    return data


def parts(result):
    with zipfile.ZipFile(io.BytesIO(only_file(result))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_markdown_becomes_a_named_file_with_no_gateway(tools):
    result = tools.tool("render_deck", deck=DECK)

    assert titles(opened(result.files["提案書.pptx"])) == ["提案書", "売上は伸びた", "次の一手"]
    assert result.mime_types["提案書.pptx"].endswith("presentationml.presentation")
    assert "## 次の一手" in result.variables["markdown"]
    assert [result.variables[name] for name in ("slides", "warnings", "job")] == [3, [], {}]
    assert result.text == "提案書.pptx：スライド 3 枚です。"


def test_fields_left_empty_in_dify_are_absent(tools):
    empty = {"template": None, "logo": "", "images": [None], "more_slides": [None], "theme": "", "layouts": ""}

    assert tools.tool("render_deck", {"url": " ", "api_key": None}, deck=DECK, **empty).variables["warnings"] == []


@pytest.mark.parametrize(
    ("wish", "filename"),
    [
        ("第３四半期 報告.PPTX", "第３四半期 報告.pptx"),
        ("../A/B: plan?\n", "A／B - plan？.pptx"),
        ("...", "deck.pptx"),
        ("長" * 200, "長" * 80 + ".pptx"),
    ],
    ids=["japanese", "path", "nothing left", "long"],
)
def test_the_file_name_is_one_that_windows_can_save(tools, wish, filename):
    assert list(tools.tool("render_deck", deck=DECK, filename=wish).files) == [filename]


@pytest.mark.parametrize("deck", [OBJECT, repr(OBJECT), '{"title": "Plan", "slides": [{"title": "It\'s ready"}]}'])
def test_json_is_taken_as_text_as_an_object_and_as_difys_repr_of_one(tools, deck):
    assert titles(opened(only_file(tools.tool("render_deck", deck=deck)))) == ["Plan", "It's ready"]


def test_a_template_and_its_layout_overrides_are_used(tools, upload):
    result = tools.tool(
        "render_deck", deck=DECK, template=upload("社内.pptx", template()), layouts="content＝Two Content;"
    )

    deck = opened(only_file(result))
    assert deck.slide_width == opened(template()).slide_width
    assert titles(deck) == ["提案書", "売上は伸びた", "次の一手"]
    assert deck.slides[1].slide_layout.name == "Two Content"


def test_theme_accent_logo_and_images_are_used(tools, upload):
    deck = DECK + "\n## 工場\n![工場の写真](工場.png)\n"
    images = [upload("工場.png", picture("green"))]

    light = tools.tool("render_deck", deck=deck, images=images)
    dark = tools.tool(
        "render_deck", deck=deck, images=images, theme="dark", accent="#12AB34", logo=upload("logo.png", picture())
    )

    assert b"12AB34" in parts(dark)["ppt/theme/theme1.xml"]
    assert parts(dark)["ppt/slideMasters/slideMaster1.xml"] != parts(light)["ppt/slideMasters/slideMaster1.xml"]
    assert {picture(), picture("green")} <= set(parts(dark).values())
    assert light.variables["warnings"] == []


def test_slides_are_added_to_a_deck_that_keeps_its_name(tools, upload):
    result = tools.tool(
        "render_deck", deck="## 次の一手\n- 販路", append_to=upload("役員会.pptx", powerpoint("前期", "増収"))
    )

    assert titles(opened(result.files["役員会.pptx"])) == ["前期", "次の一手"]
    assert result.variables["slides"] == 2
    assert result.text == "役員会.pptx：スライド 2 枚のうち、最後の 1 枚を追加しました。"


def test_a_saved_template_is_listed_and_used_by_its_name(tools, gateway, upload):
    def render(name, **parameters):
        return tools.tool("render_deck", gateway.credentials, deck=DECK, template_name=name, **parameters)

    with pytest.raises(PluginError, match="--save NAME"):
        render("board")
    SavedTemplates(gateway.home).save("営業部 R&D #1", template(), {"content": "Two Content"})

    assert tools.tool("list_templates", gateway.credentials).variables == {"templates": ["営業部 R&D #1"]}
    assert opened(only_file(render("営業部 ｒ&ｄ #1"))).slides[1].slide_layout.name == "Two Content"
    uploaded = render("営業部 R&D #1", template=upload("社内.pptx", template()))
    assert opened(only_file(uploaded)).slides[1].slide_layout.name != "Two Content"
    assert "アップロードされたテンプレートを使用" in uploaded.variables["warnings"][0]
    for wrong in ("board", ".", "../models"):
        with pytest.raises(PluginError, match="保存されているのは営業部 R&D #1"):
            render(wrong)


def test_warnings_are_a_variable_and_are_in_the_text(tools):
    result = tools.tool("render_deck", deck=DECK + "\n![](missing.png)\n")

    (warning,) = result.variables["warnings"]
    assert "missing.png" in warning
    assert warning in result.text


def test_an_iterations_replies_are_added_each_as_it_came(tools):
    replies = [
        "Here it is:\n```markdown\n## Fenced\n- one\n```",
        "## Unclosed\n- two\n::: notes\nSay this.",
        None,
        "# Wrong level\n- three",
    ]

    result = tools.tool("render_deck", deck="# Plan", more_slides=replies)

    deck = opened(only_file(result))
    assert titles(deck) == ["Plan", "Fenced", "Unclosed", "Wrong level"]
    assert "three" in [shape.text for shape in deck.slides[3].placeholders]
    assert any("Slide 4 of the plan is missing" in warning for warning in result.variables["warnings"])


@pytest.mark.parametrize(
    ("parameters", "explanation"),
    [
        ({"deck": " "}, "empty|no slides"),
        ({"deck": '{"title": "Plan", "slides": [{"title": "Cut'}, "cut off"),
        ({"more_slides": [None, None]}, "追加のスライドが 1 枚も"),
        ({"deck": "# Plan", "more_slides": [None]}, "None of the added slides"),
        ({"template": "template.pptx"}, "ファイルが必要です"),
        ({"accent": "reddish"}, "#RRGGBB"),
        ({"theme": "neon"}, "business"),
        ({"layouts": "cover"}, "役割=レイアウト"),
        ({"template_name": "board"}, "ゲートウェイから取得します"),
    ],
)
def test_bad_input_raises_with_its_cure(tools, parameters, explanation):
    with pytest.raises(PluginError, match=explanation):
        tools.tool("render_deck", **{"deck": DECK} | parameters)


def test_a_file_that_is_no_template_is_refused(tools, upload):
    with pytest.raises(PluginError, match="テンプレートは破損") as raised:
        tools.tool("render_deck", deck=DECK, template=upload("notes.pptx", b"plain text"))

    assert raised.value.kind == "InvokeBadRequestError"


@pytest.mark.parametrize("url", ["/files/1/file-preview", "http://127.0.0.1:{closed}/files/1", "{server}/gone"])
def test_a_file_that_cannot_be_fetched_names_the_setting_and_not_its_signature(tools, upload, closed_port, url):
    file = upload("社内.pptx", template())
    file["url"] = url.format(closed=closed_port, server=file["url"].rpartition("/")[0]) + "?sign=secret"

    with pytest.raises(PluginError, match=r"社内\.pptx.*INTERNAL_FILES_URL") as raised:
        tools.tool("render_deck", deck=DECK, template=file)

    assert "secret" not in str(raised.value)


def test_a_deck_too_large_for_dify_is_refused_with_the_reason(tools, upload):
    def noise():
        image = Image.frombytes("RGB", (1900, 1900), os.urandom(3 * 1900**2))
        return saved(lambda file: image.save(file, "PNG", compress_level=0))

    images = [upload(f"{number}.png", noise()) for number in range(3)]
    deck = "".join(f"## Photo {number}\n![]({number}.png)\n" for number in range(3))

    with pytest.raises(PluginError, match="at most 30 MB"):
        tools.tool("render_deck", deck=deck, images=images)


def test_eight_renders_at_once_keep_apart(tools):
    names = [f"資料{number}" for number in range(8)]
    with ThreadPoolExecutor(8) as pool:
        results = pool.map(lambda name: tools.tool("render_deck", deck=f"# {name}\n## {name}の要点\n- 一つ"), names)

    for name, result in zip(names, results, strict=True):
        assert titles(opened(result.files[f"{name}.pptx"])) == [name, f"{name}の要点"]


def test_with_a_gateway_the_render_joins_its_job_and_returns_the_figures(tools, gateway, scripted_engine):
    scripted_engine.answer = lambda _: DECK
    gateway.chat(job="実行/1")

    job = tools.tool("render_deck", gateway.credentials, deck=DECK, job_id="実行/1").variables["job"]

    assert (job["job"], job["status"], job["calls"], job["slides"], job["accepted_tokens"]) == (
        "実行/1",
        "done",
        1,
        3,
        4,
    )


def test_a_failure_is_reported_to_the_job(tools, gateway):
    with pytest.raises(PluginError):
        tools.tool("render_deck", gateway.credentials, deck=DECK, theme="neon", job_id="fails")

    assert gateway.job("fails")["status"] == "failed"


def test_a_gateway_that_is_down_costs_a_warning_and_not_the_deck(tools, closed_port):
    result = tools.tool("render_deck", {"url": f"127.0.0.1:{closed_port}"}, deck=DECK)

    assert list(result.files) == ["提案書.pptx"]
    assert "記録されませんでした" in result.variables["warnings"][0]


def test_the_tools_credentials_are_empty_or_a_gateway(tools, gateway, scripted_engine, closed_port):
    def validate(credentials):
        return next(tools.request("validate_tool_credentials", provider="draftdeck_tools", credentials=credentials))

    assert validate({}) == validate(gateway.credentials) == {"result": True}
    for url, explanation in [
        (scripted_engine.url, "not the DraftDeck gateway"),
        (f"127.0.0.1:{closed_port}", "container"),
    ]:
        with pytest.raises(PluginError, match=explanation) as raised:
            validate({"url": url})
        assert raised.value.kind == "CredentialsValidateFailedError"
