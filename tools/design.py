"""The look that a tool's parameters ask for, and the templates that the gateway has saved."""

import re
from http import HTTPStatus
from urllib.parse import quote

from draftdeck.errors import DraftDeckError
from draftdeck.messages import Notice
from draftdeck.pipeline import Design
from provider.server import Server
from tools.job import Job


def chosen_design(job: Job) -> Design:
    given = job.parameters
    template, name = given.one_file("template"), given.text("template_name")
    if template is not None and name:
        job.warn(Notice('The uploaded template was used, not the saved template "{name}".', name=name))
    elif name:
        template = _saved_template(job.server, name)
    return Design(
        template=template,
        theme=given.text("theme") or None,
        accent=given.text("accent") or None,
        logo=given.one_file("logo"),
        layouts=given.layouts(),
        append_to=given.one_file("append_to"),
        notes=given.text("notes"),
        keep=tuple(filter(None, map(str.strip, re.split("[;；\n]", given.text("keep"))))),
    )


def template_names(gateway: Server | None) -> list[str]:
    gateway = _required(gateway)
    response = gateway.get("templates")
    if response.status_code != HTTPStatus.OK:
        raise DraftDeckError(
            Notice("{url} serves no templates. Update DraftDeck there, and restart draftdeck serve.", url=gateway.url)
        )
    return [entry["id"] for entry in response.json()["data"]]


def _saved_template(gateway: Server | None, name: str) -> bytes:
    # A name of dots would be read as a step in the path.
    if name.strip("."):
        response = _required(gateway).get(f"templates/{quote(name, safe='', errors='replace')}")
        if response.status_code == HTTPStatus.OK:
            return response.content
    if names := ", ".join(template_names(gateway)):
        raise DraftDeckError(
            Notice('No template is saved as "{name}". The saved ones are: {names}.', name=name, names=names)
        )
    raise DraftDeckError(
        Notice('No template is saved as "{name}". Save one with draftdeck template FILE --save NAME.', name=name)
    )


def _required(gateway: Server | None) -> Server:
    if gateway is None:
        raise DraftDeckError(
            Notice("Saved templates come from the gateway. Enter its URL and key under DraftDeck Tools.")
        )
    return gateway
