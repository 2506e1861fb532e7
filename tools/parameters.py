"""Reads a tool's parameters as Dify really sends them: an empty field may be absent, null, "" or [null]."""

import ast
import json
import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import httpx
from dify_plugin.file.file import File

from draftdeck.errors import DraftDeckError
from draftdeck.limits import check_size
from draftdeck.pipeline import Brief, Design, ImageLoader, Upload, uploaded_images
from provider.server import HTTP

_FILES_URL_CURE = "Set INTERNAL_FILES_URL=http://api:5001 in Dify's .env and run docker compose up -d."


@dataclass(frozen=True)
class Parameters:
    values: Mapping[str, Any]

    def text(self, name: str) -> str:
        return str(self.values.get(name) or "").strip()

    def whole_number(self, name: str) -> int | None:
        """Returns None for an empty field, which Dify's editor may fill with 0."""
        text = unicodedata.normalize("NFKC", self.text(name)).removesuffix(".0")
        if text and not text.isdecimal():
            raise DraftDeckError(f"{name} must be a whole number above 0, not {text}.")
        return int(text or 0) or None

    def deck(self) -> str:
        return deck_text(self.values.get("deck"))

    def _files(self, name: str) -> list[Any]:
        value = self.values.get(name)
        return [item for item in (value if isinstance(value, list) else [value]) if item]

    def uploads(self, name: str) -> list[Upload]:
        files = self._files(name)
        if not all(isinstance(file, File) for file in files):
            raise DraftDeckError(f"{name} takes uploaded files, not text. Connect a file variable to it.")
        return [_download(file) for file in files]

    def brief(self) -> Brief:
        sources = self.uploads("documents")
        if text := self.text("source_text"):
            sources.append(Upload("source text.md", text.encode()))
        return Brief(sources, self.text("topic"), self.whole_number("slides"), self.text("language"))

    def design(self) -> Design:
        return Design(
            template=self._one_file("template"),
            theme=self.text("theme") or None,
            accent=self.text("accent") or None,
            logo=self._one_file("logo"),
            layouts=self._layouts(),
        )

    def images(self) -> ImageLoader:
        return uploaded_images({upload.name: upload.data for upload in self.uploads("images")})

    def _one_file(self, name: str) -> bytes | None:
        if len(self._files(name)) > 1:
            raise DraftDeckError(f"{name} takes one file.")
        return next((upload.data for upload in self.uploads(name)), None)

    def _layouts(self) -> dict[str, str]:
        pairs = [
            re.split("[=＝]", pair, maxsplit=1) for pair in re.split("[;；\n]", self.text("layouts")) if pair.strip()
        ]
        if any(len(pair) != 2 for pair in pairs):
            raise DraftDeckError("Write layout overrides as ROLE=LAYOUT, such as cover=1; content=Title and Text.")
        return {role.strip(): layout.strip() for role, layout in pairs}


def deck_text(value: object) -> str:
    """Returns Markdown or JSON. Dify turns an object given to a text parameter into its Python repr."""
    if isinstance(value, str) and value.lstrip().startswith(("{'", "[{'")):
        with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            return json.dumps(ast.literal_eval(value.strip()), ensure_ascii=False)
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list) else str(value or "")


def _download(file: File) -> Upload:
    """Replaces `File.blob`, which goes through the proxy, gives up after 5 s and has no cap on size."""
    name = file.filename or "upload"
    if "." not in name:
        name += file.extension or ""
    if not file.url.startswith(("http://", "https://")):
        raise DraftDeckError(f"Dify gave no full address for {name}. {_FILES_URL_CURE}")
    data = bytearray()
    # The address is signed, so no message quotes it.
    try:
        with HTTP.stream("GET", file.url, timeout=60) as response:
            if not response.is_success:
                raise DraftDeckError(
                    f"Dify answered HTTP {response.status_code} when asked for {name}. "
                    f"Upload it again. If that fails too: {_FILES_URL_CURE}"
                )
            for piece in response.iter_bytes():
                data += piece
                check_size(len(data), name)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise DraftDeckError(
            f"{name} could not be read from Dify ({type(error).__name__}). {_FILES_URL_CURE}"
        ) from None
    return Upload(name, bytes(data))
