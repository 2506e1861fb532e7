"""Installs or upgrades the two plugins, and gives them the gateway's address."""

import time
from functools import partial
from typing import Any

from packaging.version import Version

from draftdeck.dify import Step
from draftdeck.dify.build import Build, Plugin, version_of
from draftdeck.dify.console import WORKSPACE, Console, DifyError
from draftdeck.dify.gateway import GatewayAddress
from draftdeck.errors import DraftDeckError

_PROVIDER = "draftdeck/draftdeck/draftdeck"
_PROVIDER_ROUTE = f"{WORKSPACE}/model-providers/{_PROVIDER}/credentials"
_TOOLS_ROUTE = f"{WORKSPACE}/tool-provider/builtin/draftdeck/draftdeck_tools/draftdeck_tools"
_INSTALL_SECONDS = 900


def plugin_steps(console: Console, build: Build, gateway: GatewayAddress | None) -> list[Step]:
    listed = console.get(f"{WORKSPACE}/plugin/list", page_size=256)["plugins"]
    installed = {one["plugin_id"]: one["plugin_unique_identifier"] for one in listed}
    provider, tools = (plugin.id in installed for plugin in sorted(build.plugins, key=lambda plugin: plugin.id))
    steps = [_plugin_step(console, plugin, installed.get(plugin.id)) for plugin in build.plugins]
    for name, held, save in (
        ("the model provider", _provider_credential(console) if provider else None, _save_for_provider),
        ("the tools", _tools_credential(console) if tools else None, _save_for_tools),
    ):
        if held and not (gateway and gateway.replaces):
            steps.append(Step(f"Keep the credentials of {name}."))
        elif gateway:
            steps.append(Step(f"Give {name} the gateway {gateway.url} and its key.", partial(save, console, gateway)))
        else:
            raise DraftDeckError("`draftdeck serve` is not running here. Start it, or give its URL with --gateway.")
    return steps


def _plugin_step(console: Console, plugin: Plugin, installed: str | None) -> Step:
    new, change = version_of(plugin.identifier), partial(_install, console, plugin, installed)
    if installed is None:
        return Step(f"Install the plugin {plugin.id} {new}.", change)
    if installed == plugin.identifier:
        return Step(f"Keep the plugin {plugin.id} {new}.")
    if Version(old := version_of(installed)) > Version(new):
        raise DraftDeckError(f"Dify has {plugin.id} {old}, which is newer than these packages ({new}).")
    return Step(f"Upgrade the plugin {plugin.id} from {old} to {'this build' if old == new else new}.", change)


def _install(console: Console, plugin: Plugin, installed: str | None) -> None:
    try:
        package = {"pkg": (plugin.path.name, plugin.path.read_bytes())}
        identifier = console.call("POST", f"{WORKSPACE}/plugin/upload/pkg", files=package)["unique_identifier"]
    except DifyError as error:
        if "signature" not in error.said:
            raise
        raise DraftDeckError(
            "Dify does not know the key that signed these packages. On Dify's host, run this again with "
            "--dify-folder, or set Dify up by hand, as docs/dify.md shows."
        ) from None
    if installed:
        # Only this route swaps a package that was uploaded. Uninstalling first would delete the credentials.
        task = console.post(
            f"{WORKSPACE}/plugin/upgrade/github",
            original_plugin_unique_identifier=installed,
            new_plugin_unique_identifier=identifier,
            repo="",
            version=version_of(identifier),
            package=plugin.path.name,
        )
    else:
        task = console.post(f"{WORKSPACE}/plugin/install/pkg", plugin_unique_identifiers=[identifier])
    if task.get("task_id"):
        _wait_for(console, task["task_id"], plugin)


def _wait_for(console: Console, task_id: str, plugin: Plugin) -> None:
    deadline = time.monotonic() + _INSTALL_SECONDS
    while (task := console.get(f"{WORKSPACE}/plugin/tasks/{task_id}")["task"])["status"] != "success":
        if task["status"] == "failed" or time.monotonic() > deadline:
            said = " ".join(one["message"] for one in task["plugins"])[-600:]
            raise DraftDeckError(
                f"Dify could not install {plugin.id}. If it has no network, build the packages with "
                f'`make package PACKAGE_ARGS="--offline amd64"`. It said: {said}'
            )
        time.sleep(1)


def _provider_credential(console: Console) -> str | None:
    providers = console.get(f"{WORKSPACE}/model-providers")["data"]
    ours: dict[str, Any] = next((one["custom_configuration"] for one in providers if one["provider"] == _PROVIDER), {})
    return ours.get("current_credential_id")


def _tools_credential(console: Console) -> str | None:
    """Dify lists the one that workflows use first."""
    return next((str(one["id"]) for one in console.get(f"{_TOOLS_ROUTE}/credentials")), None)


def _save_for_provider(console: Console, gateway: GatewayAddress) -> None:
    held = _provider_credential(console)
    body = {"credential_id": held} if held else {"name": "DraftDeck"}
    _save(console, "PUT" if held else "POST", _PROVIDER_ROUTE, gateway, body)


def _save_for_tools(console: Console, gateway: GatewayAddress) -> None:
    held = _tools_credential(console)
    body = {"credential_id": held} if held else {"name": "DraftDeck", "type": "api-key"}
    _save(console, "POST", f"{_TOOLS_ROUTE}/{'update' if held else 'add'}", gateway, body)


def _save(console: Console, method: str, route: str, gateway: GatewayAddress, body: dict[str, str]) -> None:
    """Dify has the plugin call the gateway before it saves, which proves the route."""
    try:
        console.call(method, route, json={"credentials": {"url": gateway.url, "api_key": gateway.key}, **body})
    except DifyError as error:
        said = error.said.replace(gateway.key, "…") if gateway.key else error.said
        raise DraftDeckError(f"Dify did not take the gateway's address. Give another with --gateway. {said}") from None
