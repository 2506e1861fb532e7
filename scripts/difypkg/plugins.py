"""What goes into each of the two plugins."""

from pathlib import Path
from string import Template
from typing import Any

import yaml

from draftdeck.deck.chart_traits import hints_by_kind, kinds_by_purpose
from scripts.difypkg.imports import ROOT, find_needs
from scripts.difypkg.requirements import requirement_files

MANIFESTS = {"provider": ROOT / "manifest.yaml", "tools": ROOT / "tools" / "manifest.yaml"}
_SHARED_BY_TOOLS = ROOT / "tools" / "shared.yaml"


def plugin_files(plugin: str, offline_arch: str | None) -> dict[str, bytes]:
    """Returns the contents of the plugin in the folder of this name, by path in the package."""
    folder = ROOT / plugin
    needs = find_needs([ROOT / "main.py", *folder.rglob("*.py")])
    paths = needs.files | {
        "LICENSE": ROOT / "LICENSE",
        "README.md": folder / "README.md",
        "readme/README_ja_JP.md": folder / "README_ja_JP.md",
        "PRIVACY.md": folder / "PRIVACY.md",
        **{f"_assets/{path.name}": path for path in (ROOT / "_assets").iterdir()},
    }
    files = {name: path.read_bytes() for name, path in paths.items()}
    for path in set(folder.rglob("*.yaml")) - {MANIFESTS[plugin], _SHARED_BY_TOOLS}:
        files[path.relative_to(ROOT).as_posix()] = _dump(_declaration(path))

    manifest = _load(MANIFESTS[plugin])
    if offline_arch:
        manifest["meta"]["arch"] = [offline_arch]
    return files | {"manifest.yaml": _dump(manifest)} | requirement_files(needs.distributions, offline_arch)


def _declaration(path: Path) -> Any:
    """Dify has no way to share a parameter or an output between tools, so ours are written in by name."""
    declaration = _load(path)
    if "parameters" in declaration:
        shared = _shared_by_tools()
        declaration["parameters"] = [
            parameter
            for entry in declaration["parameters"]
            for parameter in (shared["parameters"][entry] if isinstance(entry, str) else [entry])
        ]
        properties = {name: shared["outputs"][name] for name in declaration.pop("outputs")}
        declaration["output_schema"] = {"type": "object", "properties": properties}
    return declaration


def _shared_by_tools() -> Any:
    text = Template(_SHARED_BY_TOOLS.read_text(encoding="utf-8"))
    return yaml.safe_load(text.safe_substitute(chart_kinds=kinds_by_purpose(), chart_hints=hints_by_kind()))


def _load(path: Path) -> Any:
    return yaml.safe_load(path.read_bytes())


def _dump(declaration: Any) -> bytes:
    return yaml.dump(declaration, Dumper=_PlainDumper, allow_unicode=True, sort_keys=False).encode()


class _PlainDumper(yaml.SafeDumper):
    """Writes no aliases, which the daemon's hand-walked YAML nodes do not all follow."""

    def ignore_aliases(self, data: Any) -> bool:
        return True
