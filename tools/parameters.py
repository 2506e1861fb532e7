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
from draftdeck.making.writer.phrases import language_tag
from draftdeck.messages import Notice
from draftdeck.pipeline import Upload
from draftdeck.text.language import likely_language
from provider.server import HTTP

_FILES_URL_CURE = Notice("Set INTERNAL_FILES_URL=http://api:5001 in Dify's .env and run docker compose up -d.")


@dataclass(frozen=True)
class Parameters:
    values: Mapping[str, Any]

    def text(self, name: str) -> str:
        return str(self.values.get(name) or "").strip()

    def whole_number(self, name: str) -> int | None:
        """Returns None for an empty field, which Dify's editor may fill with 0."""
        text = unicodedata.normalize("NFKC", self.text(name)).removesuffix(".0")
        if text and not text.isdecimal():
            raise DraftDeckError(
                Notice("{parameter} must be a whole number above 0, not {text}.", parameter=name, text=text)
            )
        return int(text or 0) or None

    def flag(self, name: str) -> bool:
        return self.text(name).lower() in ("true", "1")

    def items(self, name: str) -> list[Any]:
        value = self.values.get(name)
        return [item for item in (value if isinstance(value, list) else [value]) if item]

    def deck(self) -> str:
        return deck_text(self.values.get("deck"))

    def writer(self) -> str:
        return self.text("writer") or "auto"

    def likely_language(self) -> str:
        """The language asked for, or else that of the user's words, before any file is read."""
        if asked := self.text("language"):
            # The brief refuses it later, with the reason.
            with suppress(DraftDeckError):
                return language_tag(asked)
        texts = [self.text(name) for name in ("instruction", "topic", "audience", "plan", "deck", "source_text")]
        return likely_language("\n".join(texts).strip() or " ".join(self.file_names("documents")))

    def file_names(self, name: str) -> list[str]:
        return [file.filename for file in self.items(name) if isinstance(file, File) and file.filename]

    def uploads(self, name: str) -> list[Upload]:
        files = self.items(name)
        if not all(isinstance(file, File) for file in files):
            raise DraftDeckError(
                Notice("{parameter} takes uploaded files, not text. Connect a file variable to it.", parameter=name)
            )
        return [_download(file) for file in files]

    def one_file(self, name: str) -> bytes | None:
        if len(self.items(name)) > 1:
            raise DraftDeckError(Notice("{name} takes one file.", name=name))
        return next((upload.data for upload in self.uploads(name)), None)

    def images(self) -> dict[str, bytes]:
        return {upload.name: upload.data for upload in self.uploads("images")}

    def layouts(self) -> dict[str, str]:
        pairs = [
            re.split("[=＝]", pair, maxsplit=1) for pair in re.split("[;；\n]", self.text("layouts")) if pair.strip()
        ]
        if any(len(pair) != 2 for pair in pairs):
            raise DraftDeckError(
                Notice("Write layout overrides as ROLE=LAYOUT, such as cover=1; content=Title and Text.")
            )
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
        raise DraftDeckError(
            Notice("Dify gave no full address for {name}. {message}", name=name, message=_FILES_URL_CURE)
        )
    data = bytearray()
    # The address is signed, so no message quotes it.
    try:
        with HTTP.stream("GET", file.url, timeout=60) as response:
            if not response.is_success:
                raise DraftDeckError(
                    Notice(
                        "Dify answered HTTP {status_code} when asked for {name}. Upload it again. If that fails too: "
                        "{message}",
                        status_code=response.status_code,
                        name=name,
                        message=_FILES_URL_CURE,
                    )
                )
            for piece in response.iter_bytes():
                data += piece
                check_size(len(data), name)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise DraftDeckError(
            Notice(
                "{name} could not be read from Dify ({error}). {message}",
                name=name,
                error=type(error).__name__,
                message=_FILES_URL_CURE,
            )
        ) from None
    return Upload(name, bytes(data))
