"""Who may call the gateway, and what it refuses."""

import json
import stat

import httpx
import pytest

from draftdeck.serving.gateway.access import MAX_BODY_MIB
from draftdeck.serving.service import stored_key
from tests.support.replay import ReplayEngine
from tests.support.serving import serving

ENGINE_KEY = "the-engines-own-key"


@pytest.fixture(scope="module")
def on_loopback(tmp_path_factory):
    with (
        ReplayEngine(key=ENGINE_KEY) as engine,
        serving(
            "--url", engine.url, home=tmp_path_factory.mktemp("home"), env={"DRAFTDECK_API_KEY": ENGINE_KEY}
        ) as served,
    ):
        yield served


def post(url, **headers):
    return httpx.post(url, content="{}", headers=headers, trust_env=False, verify=False, timeout=60)


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Authorization": "Bearer any"},
        {"Host": "localhost:8700"},
        {"Host": "[::1]"},
        {"Host": "host.docker.internal:8700"},
    ],
)
def test_on_loopback_a_program_needs_no_key(on_loopback, headers):
    assert post(f"{on_loopback.url}/chat/completions", **headers).status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://pages.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Host": "rebound.example:8700"},
        {"Host": "localhost.rebound.example"},
    ],
)
def test_on_loopback_a_web_page_or_another_name_needs_the_key(on_loopback, headers):
    url = f"{on_loopback.url}/chat/completions"

    assert post(url, **headers).status_code == 403
    assert post(url, **headers, Authorization=f"Bearer {on_loopback.key}").status_code == 200


def test_the_control_api_has_its_own_port_and_key(on_loopback):
    path = on_loopback.home / "serve.json"
    address = json.loads(path.read_text())

    assert post(f"{address['control_url']}/restart").status_code == 401
    assert post(f"{address['control_url']}/restart", Authorization=f"Bearer {on_loopback.key}").status_code == 401
    assert on_loopback.http.post("/restart").status_code == 404
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert not any(key in on_loopback.output for key in (on_loopback.key, address["control_key"], ENGINE_KEY))


def test_beyond_loopback_every_route_but_health_needs_the_stored_key(engine, home):
    with serving("--url", engine.url, "--host", "0.0.0.0") as served:
        key, port = served.key, httpx.URL(served.url).port
        assert served.chat().status_code == 200
        for wrong in ("", "Bearer wrong", f"Basic {key}", "Bearer 鍵"):
            header = {"Authorization": wrong.encode()}
            for path in ("/v1/models", "/v1/jobs/a", "/metrics"):
                assert served.http.get(path, headers=header).status_code == 401
            for path in ("/v1/chat/completions", "/v1/jobs/a/render"):
                assert served.http.post(path, json={}, headers=header).json()["error"]["type"] == "authentication_error"
            assert served.http.get("/health", headers=header).json() == {"status": "ok", "state": "ready"}

        assert f"http://host.docker.internal:{port}/v1" in served.output
        assert f"cat {home / 'gateway.key'}" in served.output
        assert key not in served.output
    assert len(engine.requests) == 1
    assert stat.S_IMODE((home / "gateway.key").stat().st_mode) == 0o600
    assert stored_key("gateway") == key


def test_only_the_listed_routes_exist(gateway, engine):
    for path in ("/v1/completions", "/tokenize", "/invocations", "/slots", "/version", "/v1/models/smol"):
        for response in (gateway.http.get(path), gateway.http.post(path, json={})):
            assert (response.status_code, response.json()["error"]["code"]) == (404, 404)
    assert gateway.http.get("/v1/chat/completions").status_code == 405


def test_a_body_that_is_too_large_or_no_json_object_never_reaches_the_engine(gateway, engine):
    large = b" " * (MAX_BODY_MIB * 2**20 + 1)

    for content in (large, iter([large])):
        response = gateway.http.post("/v1/chat/completions", content=content)
        assert (response.status_code, f"{MAX_BODY_MIB} MiB" in response.text) == (413, True)
    for content in (b"", b"{", b"[]", b"[" * 100_000, '{"a":"売上"}'.encode("cp932")):
        assert gateway.http.post("/v1/chat/completions", content=content).status_code == 400
    assert not engine.requests


def test_a_malformed_request_leaves_no_traceback_in_the_output(on_loopback):
    response = on_loopback.http.get("/health", headers={"Authorization": "Bearer " + "k" * 10_000})

    assert (response.status_code, on_loopback.chat().status_code) == (400, 200)
    assert "Traceback" not in on_loopback.output
