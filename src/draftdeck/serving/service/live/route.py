"""Tests the route to the gateway from inside the container that runs Dify's plugins."""

import inspect
import json
import subprocess
from urllib.parse import urlsplit

from draftdeck.network import http_client
from draftdeck.serving.engine import Diagnosis
from draftdeck.serving.engine.endpoint import Endpoint
from draftdeck.serving.engine.hardware import output_of
from draftdeck.serving.service.session import Session

OWN_HOSTS = ("localhost", "127.0.0.1", "0.0.0.0", "::1")
_DAEMON_LABEL = "label=com.docker.compose.service=plugin_daemon"
_HOST_FROM_CONTAINER = "host.docker.internal"
_CALL = """
response = fetch({url!r}, {key!r}, seconds=10)
print(json.dumps([response.status, response.text if response.status == 0 else ""]))
"""


def dify_route(attached: Endpoint | None, served: Session | None, container: str) -> Diagnosis:
    """Asks for the model list as the plugins will: at the address for containers, with the key and no proxy."""
    if attached:
        server = Endpoint(_as_seen_from_container(attached.url), attached.key)
    elif served:
        server = Endpoint(served.status().dify_url, served.key)
    else:
        return _problem("Dify needs a running `draftdeck serve --host 0.0.0.0`. Start it, and check again.")
    if not container:
        listed = output_of("docker", "ps", "--filter", _DAEMON_LABEL, "--format", "{{.Names}}")
        if listed is None:
            return _problem("Docker does not answer. Run this where Dify runs, as a user who may use Docker.")
        if not listed.split():
            return _problem("No container of Dify's plugin_daemon runs here. Start Dify, or pass --dify-container.")
        container = listed.split()[0]
    # The key travels on the standard input, where no list of processes shows it.
    script = inspect.getsource(http_client) + _CALL.format(url=f"{server.url}/models", key=server.key)
    command = ("docker", "exec", "-i", "--", container, "python3", "-")
    try:
        done = subprocess.run(command, input=script, capture_output=True, encoding="utf-8", timeout=60, check=True)
        status, reason = json.loads(done.stdout)
    except (OSError, subprocess.SubprocessError, ValueError):
        return _problem(f"Cannot run python3 in the container {container}. Check its name with `docker ps`.")
    return _verdict(server.url, container, status, reason)


def _as_seen_from_container(url: str) -> str:
    parts = urlsplit(url)
    if parts.hostname not in OWN_HOSTS:
        return url
    return parts._replace(
        netloc=f"{_HOST_FROM_CONTAINER}:{parts.port}" if parts.port else _HOST_FROM_CONTAINER
    ).geturl()


def _verdict(url: str, container: str, status: int, reason: str) -> Diagnosis:
    if status == 200:
        return Diagnosis("dify", "ok", f"The container {container} reaches {url}. Enter that URL in Dify.")
    if status in (401, 403):
        return _problem(f"The container {container} reaches {url}, but the key is refused there.")
    if status:
        return _problem(f"The container {container} gets HTTP {status} from {url}. Is that DraftDeck's port?")
    if "refused" in reason:
        return _problem(f"Nothing listens at {url} for the container {container}. Run `serve` with --host 0.0.0.0.")
    if "timed out" in reason or "route" in reason:
        return _problem(f"The container {container} gets no answer from {url}. Open that port in the host's firewall.")
    if urlsplit(url).hostname == _HOST_FROM_CONTAINER and "name" in reason.lower():
        return _problem(
            f"The container {container} does not know {_HOST_FROM_CONTAINER}. Give plugin_daemon the `extra_hosts` "
            "line of docs/dify.md, and run `docker compose up -d`."
        )
    return _problem(f"The container {container} cannot reach {url}: {reason}.")


def _problem(detail: str) -> Diagnosis:
    return Diagnosis("dify", "problem", detail)
