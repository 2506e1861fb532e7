"""What `make package` writes, against the rules of Dify's plugin daemon."""

import base64
import hashlib
import json
import platform
import re
import zipfile

import pytest
import yaml
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding

from draftdeck import __version__
from draftdeck.deck.chart_traits import CHART_TRAITS
from draftdeck.making.render import THEMES
from draftdeck.making.sources import SUFFIXES
from tests.support.dify_daemon import Plugin, install
from tests.support.places import DATA, ROOT

PLUGINS = ["provider", "tools"]


def contents(folder, plugin):
    with zipfile.ZipFile(folder / f"draftdeck-{plugin}.difypkg") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def identifier(files):
    manifest, checksum = yaml.safe_load(files["manifest.yaml"]), hashlib.sha256()
    for name in sorted(files):
        checksum.update(hashlib.sha256(name.encode()).digest())
        checksum.update(hashlib.sha256(files[name]).digest())
    return f"{manifest['author']}/{manifest['name']}:{manifest['version']}@{checksum.hexdigest()}"


def mappings(node):
    if isinstance(node, dict):
        yield node
    for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        yield from mappings(child)


@pytest.mark.parametrize("plugin", PLUGINS)
def test_a_package_follows_the_daemons_rules(dist, plugin):
    files = contents(dist, plugin)
    manifest = yaml.safe_load(files["manifest.yaml"])

    assert not [name for name in files if name.endswith(("/", ".pyc", "pyproject.toml", "uv.lock", ".pem"))]
    assert {"README.md", "readme/README_ja_JP.md", manifest["privacy"], f"_assets/{manifest['icon']}"} <= set(files)
    assert re.fullmatch(r"[a-z0-9_-]+/[a-z0-9_-]+:\d+\.\d+\.\d+@[0-9a-f]{64}", identifier(files))
    assert manifest["version"] == __version__
    assert list(manifest["plugins"]) == [{"provider": "models", "tools": "tools"}[plugin]]
    # The daemon reads RFC 3339, and PyYAML would write a timestamp with a space in it.
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT[\d:]{8}Z", manifest["created_at"])
    assert manifest["resource"]["memory"] > 0
    assert manifest["meta"]["minimum_dify_version"] == "1.13.3"
    assert b"docs/" not in files["README.md"] + files["readme/README_ja_JP.md"]


@pytest.mark.parametrize("plugin", PLUGINS)
def test_requirements_are_our_pins_and_nothing_heavy(dist, plugin):
    pins = set(contents(dist, plugin)["requirements.txt"].decode().split())

    assert pins <= set((ROOT / "constraints.txt").read_text().split())
    unwanted = {"gradio", "numpy", "aiohttp", "sqlmodel", {"provider": "python-pptx", "tools": "openai"}[plugin]}
    assert not unwanted & {pin.split("==")[0] for pin in pins}


@pytest.mark.parametrize("plugin", PLUGINS)
def test_every_label_is_in_english_and_japanese(dist, plugin):
    declarations = [yaml.safe_load(data) for name, data in contents(dist, plugin).items() if name.endswith(".yaml")]
    labels = [mapping for mapping in mappings(declarations) if "en_US" in mapping]

    assert len(labels) > 20
    assert [label for label in labels if set(label) != {"en_US", "ja_JP"}] == []
    assert all(0 < len(text) < 1024 for label in labels for text in label.values())


@pytest.mark.parametrize("plugin", PLUGINS)
def test_the_signature_holds_under_the_public_key(dist, plugin):
    pem = (dist / "draftdeck.public.pem").read_bytes()
    files = contents(dist, plugin)
    with zipfile.ZipFile(dist / f"draftdeck-{plugin}.difypkg") as archive:
        comment = json.loads(archive.comment)
    signed = b"".join(hashlib.sha256(data).digest() for data in files.values()) + b"%d" % comment["time"]

    key = serialization.load_pem_public_key(pem)
    key.verify(base64.b64decode(comment["signature"]), signed, padding.PKCS1v15(), hashes.SHA256())
    assert pem.startswith(b"-----BEGIN RSA PUBLIC KEY-----")
    assert key.key_size == 4096
    assert list(files)[-1] == ".verification.dify.json"


def test_the_workflows_name_the_packages_that_were_built(dist):
    workflows = [yaml.safe_load(path.read_bytes()) for path in dist.glob("*.yml")]

    assert len(workflows) == len(list((ROOT / "workflows").iterdir())) > 7
    for workflow in workflows:
        named = [dependency["value"]["plugin_unique_identifier"] for dependency in workflow["dependencies"]]
        assert named == [identifier(contents(dist, plugin)) for plugin in PLUGINS]


def test_the_declarations_offer_what_the_library_has(dist):
    tool = yaml.safe_load(contents(dist, "tools")["tools/write_deck.yaml"])
    theme = next(parameter for parameter in tool["parameters"] if parameter["name"] == "theme")
    form = yaml.safe_load((dist / "document-to-deck.yml").read_bytes())["workflow"]["graph"]["nodes"][0]["data"]
    fields = {field["variable"]: field for field in form["variables"]}

    assert {option["value"] for option in theme["options"]} == set(fields["theme"]["options"]) == set(THEMES)
    assert set(fields["documents"]["allowed_file_extensions"]) == set(SUFFIXES)


def test_a_tool_tells_its_model_of_every_kind_of_chart(dist):
    tool = yaml.safe_load(contents(dist, "tools")["tools/render_deck.yaml"])
    (told,) = (parameter["llm_description"] for parameter in tool["parameters"] if parameter["name"] == "deck")

    assert [kind for kind, traits in CHART_TRAITS.items() if kind not in told or traits.hint not in told] == []
    assert "$" not in told


def test_a_workflow_gives_only_parameters_and_takes_only_outputs_that_its_tools_declare(dist):
    files = contents(dist, "tools")

    for path in [*dist.glob("*.yml"), *(DATA / "dify").rglob("*.yml")]:
        text = path.read_text("utf-8")
        for node in yaml.safe_load(text)["workflow"]["graph"]["nodes"]:
            if name := node["data"].get("tool_name"):
                tool = yaml.safe_load(files[f"tools/{name}.yaml"])
                forms = {parameter["name"]: parameter["form"] for parameter in tool["parameters"]}
                given = dict.fromkeys(node["data"]["tool_parameters"], "llm")
                given |= dict.fromkeys(node["data"]["tool_configurations"], "form")
                taken = set(re.findall(rf"(?:\[{node['id']}, |#{node['id']}\.)(\w+)", text))
                assert given.items() <= forms.items()
                assert {one["name"] for one in tool["parameters"] if one.get("required")} <= given.keys()
                assert taken
                assert taken <= {"files", "text", *tool["output_schema"]["properties"]}


def test_the_set_up_files_hold_each_setting_and_the_guides_name_them(dist):
    daemon = yaml.safe_load((dist / "docker-compose.override.yaml").read_bytes())["services"]["plugin_daemon"]
    text = (dist / "dify.env").read_text()
    lines = dict(re.findall(r"^(\w+)=(.*)", text, re.MULTILINE))
    limit = "DIFY_BACKWARDS_INVOCATION_READ_TIMEOUT"

    assert text.startswith("\n"), "Dify's .env may lack its last line end"
    assert daemon["extra_hosts"] == ["host.docker.internal:host-gateway"]
    assert (dist / daemon["environment"]["THIRD_PARTY_SIGNATURE_VERIFICATION_PUBLIC_KEYS"].rpartition("/")[2]).exists()
    assert int(daemon["environment"][limit]) >= 600_000 <= int(lines["TEXT_GENERATION_TIMEOUT_MS"])
    assert {"INTERNAL_FILES_URL", "SERVER_WORKER_CONNECTIONS", "FILES_ACCESS_TIMEOUT"} < lines.keys()
    files = contents(dist, "tools")
    for readme in (files["README.md"].decode(), files["readme/README_ja_JP.md"].decode()):
        assert [name for name, value in lines.items() if f"{name}={value}" not in readme] == []
        assert limit in readme
    assert [name for name in [*lines, limit] if name not in (ROOT / "docs" / "dify.md").read_text()] == []


def test_the_predefined_models_differ_only_in_name():
    first, second = (yaml.safe_load(path.read_bytes()) for path in (ROOT / "provider" / "llm").glob("*.yaml"))

    assert {key for key in first | second if first[key] != second[key]} == {"model", "label"}


def test_a_second_build_keeps_the_key_and_the_identifiers(package, dist, tmp_path):
    result = package(tmp_path)

    assert "THIRD_PARTY_SIGNATURE_VERIFICATION_PUBLIC_KEYS: /app/storage/public_keys/draftdeck" in result.stdout
    assert (tmp_path / "draftdeck.public.pem").read_bytes() == (dist / "draftdeck.public.pem").read_bytes()
    assert identifier(contents(tmp_path, "provider")) == identifier(contents(dist, "provider"))
    assert package.key.stat().st_mode & 0o077 == 0


def test_a_damaged_key_is_kept_and_explained(package, tmp_path):
    key = tmp_path / "key.pem"
    key.write_text("not a key")

    result = package(tmp_path / "dist", "--key", key)

    assert result.returncode == 1
    assert "is not an unencrypted RSA private key" in result.stderr
    assert key.read_text() == "not a key"


@pytest.mark.parametrize(
    ("arch", "machine"), [("amd64", "x86_64"), pytest.param("arm64", "aarch64", marks=pytest.mark.opt_in)]
)
def test_an_offline_package_holds_a_wheel_for_every_pin(package, tmp_path, monkeypatch, arch, machine):
    result = package(tmp_path, "--offline", arch)

    assert result.returncode == 0, result.stderr
    for plugin in PLUGINS:
        files = contents(tmp_path, plugin)
        no_index, find_links, *pins = files["requirements.txt"].decode().splitlines()
        wheels = [name for name in files if name.startswith("wheels/")]
        assert (no_index, find_links) == ("--no-index", "--find-links ./wheels")
        assert len(wheels) == len(pins)
        assert all(wheel.endswith(("-any.whl", f"_{machine}.whl")) for wheel in wheels)
        assert yaml.safe_load(files["manifest.yaml"])["meta"]["arch"] == [arch]
    if (platform.system(), platform.machine()) == ("Linux", machine):
        monkeypatch.setenv("UV_OFFLINE", "1")
        monkeypatch.setenv("UV_NO_CACHE", "1")
        with Plugin(install(tmp_path / "draftdeck-tools.difypkg", tmp_path / "installed")) as tools:
            assert list(tools.tool("render_deck", deck="# Offline\n\n## It works\n- yes").files) == ["Offline.pptx"]
            checked = tools.tool("check_deck", deck="## Sales\n- 12 pumps", source_text="14 pumps", figures_only=True)
            assert checked.variables["unsupported"] == 1
