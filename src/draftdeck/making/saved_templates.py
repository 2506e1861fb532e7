"""Templates that are saved once under a name, in the data folder, for every command, Dify and the dashboard."""

import io
import re
import secrets
import unicodedata
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from draftdeck.errors import DraftDeckError
from draftdeck.messages import Notice

_SUFFIX = ".pptx"
_LONGEST_NAME = 60
_FORMAT = b'{"draftdeck": 2}'
"""The archive's comment. Format 1 was the user's file as it came, with its slides."""
# What any system takes for a path, a hidden file or a device, and what we would take for a file's name.
_NOT_A_NAME = re.compile(r'[/\\:*?"<>|]|^\.|\.$|\.p[po]t[xm]?$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)')


class NoSuchTemplateError(DraftDeckError):
    """No template is saved under the name."""


class SavedTemplates:
    """Names are told apart as people read them: case and full-width letters make no difference."""

    def __init__(self, home: Path) -> None:
        self._folder = home / "templates"

    def names(self) -> list[str]:
        return sorted((unicodedata.normalize("NFC", path.stem) for path in self._files().values()), key=_folded)

    def load(self, name: str) -> bytes:
        """The file for `Design.template`. It carries the layouts that were saved with it."""
        return self._file(name).read_bytes()

    def served(self, name: str) -> bytes:
        """The file for others to fetch: only its design, even if it was saved in format 1 or copied into the folder."""
        data = self.load(name)
        return data if data.endswith(_FORMAT) else _design_of(data, {}, ())

    def save(
        self, name: str, template: bytes, layouts: Mapping[str, str] | None = None, keep: Sequence[str] = ()
    ) -> str:
        """Keeps only the design, replaces any template of this name, and returns the name as saved."""
        name = unicodedata.normalize("NFC", name).strip()
        if not 0 < len(name) <= _LONGEST_NAME or not _folded(name).isprintable() or _NOT_A_NAME.search(_folded(name)):
            raise DraftDeckError(
                Notice(
                    "{name} cannot name a template. Give a plain name of up to {longest_name} characters, such as "
                    "board or 営業部, with no folder and no file ending.",
                    name=repr(name[:80]),
                    longest_name=_LONGEST_NAME,
                )
            )
        data, earlier = _design_of(template, layouts or {}, keep), self._files().get(_folded(name))
        self._folder.mkdir(parents=True, exist_ok=True)
        staged, path = self._folder / f".{secrets.token_hex(4)}.tmp", earlier or self._folder / f"{name}{_SUFFIX}"
        try:
            staged.write_bytes(data)
            staged.replace(path)
        finally:
            staged.unlink(missing_ok=True)
        return path.stem

    def remove(self, name: str) -> None:
        self._file(name).unlink()

    def _files(self) -> dict[str, Path]:
        return {_folded(path.stem): path for path in self._folder.glob(f"*{_SUFFIX}") if path.is_file()}

    def _file(self, name: str) -> Path:
        # The name is only ever compared with those in the folder, so it cannot lead outside.
        if path := self._files().get(_folded(name)):
            return path
        if names := ", ".join(self.names()):
            raise NoSuchTemplateError(
                Notice(
                    "No template is saved as {name}. The saved ones are: {names}.", name=repr(name[:80]), names=names
                )
            )
        raise NoSuchTemplateError(
            Notice(
                "No template is saved as {name}. Save one with `draftdeck template FILE --save NAME`.",
                name=repr(name[:80]),
            )
        )


def _design_of(template: bytes, layouts: Mapping[str, str], keep: Sequence[str]) -> bytes:
    # A gateway that serves only what is saved in today's format need not hold the renderer.
    from draftdeck.making.render import Design, design_only

    file = io.BytesIO(design_only(Design(template=template, layouts=layouts, keep=keep)))
    with zipfile.ZipFile(file, "a") as archive:
        archive.comment = _FORMAT
    return file.getvalue()


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().strip()
