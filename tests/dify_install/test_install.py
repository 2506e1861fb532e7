"""`draftdeck dify install` against a stand-in for Dify's console, and on a folder like Dify's own."""

import shutil

import pytest
import yaml
from typer.testing import CliRunner

from draftdeck.cli.dify import dify as commands
from draftdeck.dify.build import read_build
from draftdeck.dify.folder import folder_steps
from draftdeck.errors import DraftDeckError
from tests.support.dify_console import DECK, FakeDify
from tests.support.places import DATA, ROOT

PASSWORD, KEY = "hunter2-ひみつ", "dd-secret"
GATEWAY = ("--gateway", "gpu-host:8700")


def built(folder, version="0.3.0"):
    shutil.copytree(ROOT / "deploy" / "dify", folder, dirs_exist_ok=True)
    names = {"provider": f"draftdeck/draftdeck:{version}@1", "tools": f"draftdeck/draftdeck_tools:{version}@2"}
    for plugin, identifier in names.items():
        (folder / f"draftdeck-{plugin}.difypkg").write_text(f"package {identifier} ")
    for name in ("document-to-deck.yml", "deck-chat.yml"):
        text = (ROOT / "workflows" / name).read_text("utf-8").replace("title: Start", f"title: Start {version}")
        for plugin, identifier in names.items():
            text = text.replace(f"${{{plugin}_package}}", identifier)
        (folder / name).write_text(text, "utf-8")
    (folder / "draftdeck.public.pem").write_text("our key\n")
    return folder


@pytest.fixture
def dify():
    with FakeDify() as running:
        yield running


@pytest.fixture
def install(dify, tmp_path, monkeypatch):
    monkeypatch.setenv("DIFY_PASSWORD", PASSWORD)
    monkeypatch.setenv("DRAFTDECK_API_KEY", KEY)

    def run(*flags, version="0.3.0"):
        places = ["--packages", str(built(tmp_path / "dist", version)), "-o", str(tmp_path / "trial.pptx")]
        arguments = ["--url", f"{dify.url}/apps", "--email", "owner@example.com", *places, *flags]
        output = CliRunner().invoke(commands, arguments, catch_exceptions=False).output
        assert PASSWORD not in output
        assert KEY not in output
        return output

    return run


def test_an_empty_dify_gets_everything_and_makes_a_deck(install, dify, tmp_path):
    install("-y", *GATEWAY)

    assert sorted(dify.plugins) == ["draftdeck/draftdeck", "draftdeck/draftdeck_tools"]
    assert list(dify.credentials.values()) == [{"url": "http://gpu-host:8700/v1", "api_key": KEY}] * 2
    assert [bool(app["published"]) for app in dify.apps.values()] == [True, True]
    assert (tmp_path / "trial.pptx").read_bytes() == DECK


def test_it_says_what_it_will_change_and_waits_for_leave(install, dify):
    dify.account = "owner@example.com", PASSWORD

    assert "* Install the plugin draftdeck/draftdeck 0.3.0." in install("--dry-run", *GATEWAY)
    with pytest.raises(DraftDeckError, match="--yes"):
        install(*GATEWAY)
    assert dify.changes == []


def test_a_second_run_only_tries_a_deck(install, dify):
    install("-y", *GATEWAY)

    assert next(line for line in install("--dry-run").splitlines() if line.startswith("*")).startswith("* Make a trial")


@pytest.mark.parametrize("edit", [{"features": {"opening_statement": "Ours"}}, {"graph": {"nodes": []}}])
def test_an_upgrade_keeps_credentials_addresses_and_edited_apps(install, dify, edit):
    install("-y", *GATEWAY)
    edited, untouched = dify.apps.values()
    edited["draft"] |= edit
    dify.credentials["tools"] = theirs = {"url": "http://other:8700/v1", "api_key": "theirs"}

    install("-y", version="0.4.0")

    assert all(":0.4.0@" in identifier for identifier in dify.plugins.values())
    assert dify.credentials["tools"] == theirs
    assert list(dify.apps.values()) == [edited, untouched]
    assert edit.items() <= edited["draft"].items()
    assert "Start 0.4.0" in str(untouched["draft"])
    with pytest.raises(DraftDeckError, match="newer than these packages"):
        install("-y")


def test_the_mark_of_format_1_shows_that_an_app_is_unedited(install, dify):
    app = dify.apps[dify.import_app((DATA / "dify" / "0.2.0" / "deck-chat.yml").read_text("utf-8"))]
    app["draft"] = {"graph": {"nodes": []}, "created_at": 0, "updated_at": 600}
    app["published"] = {"marked_comment": "Installed, format 1: 4faca693a691 000000000000"}

    install("-y", *GATEWAY)

    assert "Start 0.3.0" in str(app["draft"])


@pytest.mark.parametrize(("saved_at", "is_updated"), [(0, True), (600, False)])
def test_an_app_imported_by_hand_from_the_last_release_is_updated_unless_it_was_saved(
    install, dify, saved_at, is_updated
):
    app = dify.apps[dify.import_app((DATA / "dify" / "0.2.0" / "deck-chat.yml").read_text("utf-8"))]
    app["draft"]["updated_at"] = saved_at

    install("-y", *GATEWAY)

    assert ("Start 0.3.0" in str(app["draft"]), len(dify.apps)) == (is_updated, 2)


@pytest.mark.parametrize(
    ("state", "told"),
    [
        ({"version": "1.17.0"}, "not been tested with Dify 1.17.0.*by hand"),
        ({"version": "1.14.0"}, "Upgrade Dify"),
        ({"version": ""}, "not as Dify"),
        ({"features": {"sso_enforced_for_signin": True}}, "single sign-on.*by hand"),
        ({"account": ("owner@example.com", "another")}, "did not let owner@example.com in"),
        ({"knows_key": False}, "--dify-folder"),
    ],
)
def test_what_stands_in_the_way_is_named(install, dify, state, told):
    vars(dify).update(state)

    with pytest.raises(DraftDeckError, match=told) as raised:
        install("-y", *GATEWAY)

    assert (dify.plugins, dify.apps) == ({}, {})
    assert "password':" not in str(raised.value)


@pytest.fixture
def set_up(tmp_path, monkeypatch):
    """Dify's folder, and a function that carries out the steps for it with a `docker` that only notes its call."""
    folder, docker = tmp_path / "dify" / "docker", tmp_path / "docker"
    folder.mkdir(parents=True)
    (folder / "docker-compose.yaml").touch()
    (folder / ".env.example").write_text("SECRET_KEY=x\nINTERNAL_FILES_URL=\nCELERY_WORKER_AMOUNT=\n")
    docker.write_text('#!/bin/sh\necho "$@" >> calls\n')
    docker.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))

    def run():
        for step in folder_steps(folder.parent, read_build(built(tmp_path / "dist"))):
            if step.change:
                step.change()

    return folder, run


def test_a_new_folder_is_set_up_and_restarted_once(set_up):
    folder, run = set_up

    run()
    run()

    settings = dict(line.split("=") for line in (folder / ".env").read_text().splitlines() if "=" in line)
    assert (settings["SECRET_KEY"], settings["INTERNAL_FILES_URL"]) == ("x", "http://api:5001")
    assert int(settings["CELERY_WORKER_AMOUNT"]) > 1
    assert (folder / "volumes/plugin_daemon/public_keys/draftdeck.public.pem").read_text() == "our key\n"
    assert (folder / "calls").read_text() == "compose up -d\n"


def test_the_users_own_settings_and_keys_stay(set_up):
    folder, run = set_up
    (folder / ".env").write_text("FILES_ACCESS_TIMEOUT=999999\r\nSERVER_WORKER_CONNECTIONS=10\r\n")
    theirs = """# Ours
services:
  web: {image: own}
  plugin_daemon:
    environment:
      - THIRD_PARTY_SIGNATURE_VERIFICATION_PUBLIC_KEYS=/own.pem
      - THIRD_PARTY_SIGNATURE_VERIFICATION_ENABLED=false
    extra_hosts: ["db:10.1.1.1"]
"""
    (folder / "docker-compose.override.yaml").write_text(theirs)

    run()
    run()

    services = yaml.safe_load((folder / "docker-compose.override.yaml").read_text())["services"]
    environment, env = services["plugin_daemon"]["environment"], (folder / ".env").read_text()
    assert environment["THIRD_PARTY_SIGNATURE_VERIFICATION_PUBLIC_KEYS"].startswith("/own.pem,/app/storage/")
    assert environment["THIRD_PARTY_SIGNATURE_VERIFICATION_ENABLED"] == "true"
    assert (services["web"], len(services["plugin_daemon"]["extra_hosts"])) == ({"image": "own"}, 2)
    assert (env.count("FILES_ACCESS_TIMEOUT"), env.count("SERVER_WORKER_CONNECTIONS=200")) == (1, 1)
    assert (folder / "docker-compose.override.yaml.bak1").read_text() == theirs
    assert (folder / "calls").read_text() == "compose up -d\n"


def test_a_restart_that_failed_is_tried_again(set_up, tmp_path):
    folder, run = set_up
    (tmp_path / "docker").rename(tmp_path / "away")
    with pytest.raises(DraftDeckError, match="docker compose up -d` failed"):
        run()
    (tmp_path / "away").rename(tmp_path / "docker")

    run()

    assert (folder / "calls").exists()
