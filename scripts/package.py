"""Builds both Dify plugins, signed, and the workflows that name them."""

import argparse
import re
import shlex
import sys
from pathlib import Path

from draftdeck.errors import DraftDeckError
from scripts.difypkg.archive import public_pem, signed_package, signing_key
from scripts.difypkg.imports import ROOT
from scripts.difypkg.plugins import MANIFESTS, plugin_files
from scripts.difypkg.requirements import MACHINES

PUBLIC_KEY = "draftdeck.public.pem"
TRUST = """
To make Dify trust these packages, run this once in Dify's docker folder:

  sudo install -D -m 644 {path} volumes/plugin_daemon/public_keys/{name}

add this to docker-compose.override.yaml there, and run docker compose up -d:

services:
  plugin_daemon:
    environment:
      THIRD_PARTY_SIGNATURE_VERIFICATION_ENABLED: "true"
      THIRD_PARTY_SIGNATURE_VERIFICATION_PUBLIC_KEYS: /app/storage/public_keys/{name}

Then upload both .difypkg files and import a workflow, as docs/dify.md shows."""


def build(key_file: Path, offline_arch: str | None) -> dict[str, bytes]:
    """Returns every file to hand to Dify, by name."""
    key = signing_key(key_file)
    packages = {plugin: signed_package(plugin_files(plugin, offline_arch), key) for plugin in MANIFESTS}
    files = {f"draftdeck-{plugin}.difypkg": package.data for plugin, package in packages.items()}
    for workflow in sorted((ROOT / "workflows").glob("*.yml")):
        text = re.sub(r"\$\{(\w+)_package\}", lambda match: packages[match[1]].identifier, workflow.read_text("utf-8"))
        files[workflow.name] = text.encode()
    return files | {PUBLIC_KEY: public_pem(key)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.package", description=__doc__)
    parser.add_argument("--output", type=Path, default=ROOT / "dist", help="the folder to write (default: dist)")
    parser.add_argument(
        "--key",
        type=Path,
        default=ROOT / ".signing" / "draftdeck.private.pem",
        help="the signing key, made if it is missing (default: in .signing)",
    )
    parser.add_argument("--offline", choices=MACHINES, help="bundle wheels for a Dify host that has no network")
    options = parser.parse_args()
    try:
        files = build(options.key, options.offline)
        options.output.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            (options.output / name).write_bytes(content)
            print(f"{options.output / name}  ({len(content):,} bytes)")
    except (DraftDeckError, OSError) as error:
        sys.exit(str(error))
    print(TRUST.format(path=shlex.quote(str(options.output.resolve() / PUBLIC_KEY)), name=PUBLIC_KEY))


if __name__ == "__main__":
    main()
