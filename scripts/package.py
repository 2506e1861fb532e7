"""Builds both Dify plugins, signed, the workflows that name them, and the files that set Dify up."""

import argparse
import re
import shlex
import sys
from pathlib import Path

from draftdeck.dify.build import ENV_LINES, OVERRIDE, PUBLIC_KEY
from draftdeck.errors import DraftDeckError
from draftdeck.making.sources import SUFFIXES
from scripts.difypkg.archive import public_pem, signed_package, signing_key
from scripts.difypkg.imports import ROOT
from scripts.difypkg.plugins import MANIFESTS, plugin_files
from scripts.difypkg.requirements import MACHINES

SET_UP = """
To install, run this on Dify's host:

  draftdeck dify install --url http://localhost --packages {folder} --dify-folder /path/to/dify/docker

Or, by hand, run this once in Dify's docker folder:

  sudo install -D -m 644 {folder}/{key} volumes/plugin_daemon/public_keys/{key}
  cp -i {folder}/{override} .
  cat {folder}/{env_lines} >> .env
  docker compose up -d

If {override} is there already, keep it and add these lines to it:

{override_text}
Then upload both .difypkg files and import a workflow, as docs/dify.md shows."""


def build(key_file: Path, offline_arch: str | None) -> dict[str, bytes]:
    """Returns every file to hand to Dify, by name."""
    key = signing_key(key_file)
    packages = {plugin: signed_package(plugin_files(plugin, offline_arch), key) for plugin in MANIFESTS}
    files = {f"draftdeck-{plugin}.difypkg": package.data for plugin, package in packages.items()}
    for workflow in sorted((ROOT / "workflows").glob("*.yml")):
        text = re.sub(r"\$\{(\w+)_package\}", lambda match: packages[match[1]].identifier, workflow.read_text("utf-8"))
        files[workflow.name] = text.replace("${source_suffixes}", f"[{', '.join(SUFFIXES)}]").encode()
    files |= {name: (ROOT / "deploy" / "dify" / name).read_bytes() for name in (OVERRIDE, ENV_LINES)}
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
    folder, text = shlex.quote(str(options.output.resolve())), files[OVERRIDE].decode()
    print(SET_UP.format(folder=folder, key=PUBLIC_KEY, override=OVERRIDE, env_lines=ENV_LINES, override_text=text))


if __name__ == "__main__":
    main()
