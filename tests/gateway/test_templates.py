"""The saved templates, as Dify fetches them."""

import httpx
from pptx import Presentation

from draftdeck.making.saved_templates import SavedTemplates
from tests.support import marked
from tests.support.companies import saved


def test_saved_templates_are_listed_and_served_only_under_the_key(gateway, home):
    assert gateway.http.get("/v1/templates").json()["data"] == []

    SavedTemplates(home).save("営業部 2026", company := saved(Presentation()))
    (home / "other.pptx").write_bytes(company)

    assert [entry["id"] for entry in gateway.http.get("/v1/templates").json()["data"]] == ["営業部 2026"]
    assert gateway.http.get("/v1/templates/営業部 2026").content == SavedTemplates(home).load("営業部 2026")
    missing = gateway.http.get("/v1/templates/..%2Fother")
    assert missing.status_code == 404
    assert "営業部 2026" in missing.json()["error"]["message"]
    for path in ("/v1/templates", "/v1/templates/営業部 2026"):
        from_a_page = httpx.get(
            gateway.http.base_url.join(path), headers={"Origin": "http://example.test"}, trust_env=False
        )
        assert from_a_page.status_code in (401, 403)


def test_a_template_that_the_last_release_saved_is_served_without_its_slides(gateway, home):
    (home / "templates").mkdir()
    (home / "templates" / "old.pptx").write_bytes(marked.template("Zqmark"))

    assert marked.places_of("Zqmark", gateway.http.get("/v1/templates/old").content) == []
