"""Where a model's weights come from: a folder, a file or the hub."""

import hashlib
import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from filelock import FileLock

from draftdeck.messages import Notice
from draftdeck.serving.engine.choice import EngineError, Quantization
from draftdeck.serving.engine.hub import ANSWER_SECONDS, explained, patiently
from draftdeck.serving.settings import Settings

Say = Callable[[str], None]

_HUB_NAME = re.compile(r"(?P<repo>\w[\w.-]*/\w[\w.-]*?)(/(?P<file>[\w./-]+\.gguf))?(@(?P<revision>[\w./-]+))?", re.A)
_NEEDED_FILE = re.compile(r"[^/]+\.(safetensors|json|jinja|model|tiktoken|py|txt)")


@dataclass(frozen=True)
class Checkpoint:
    """Either `path` or `repo` is set. `file` is one GGUF file in the repository."""

    path: Path | None = None
    repo: str = ""
    file: str | None = None
    revision: str | None = None

    @classmethod
    def parse(cls, reference: str) -> Self:
        """Reads a path, or `owner/repository[/file.gguf][@revision]`."""
        path, hub = Path(reference).expanduser(), _HUB_NAME.fullmatch(reference)
        if hub is None or path.exists() or hub["repo"].lower().endswith(".gguf"):
            return cls(path=path.absolute())
        return cls(repo=hub["repo"], file=hub["file"], revision=hub["revision"])

    def __str__(self) -> str:
        return str(self.path) if self.path else "/".join(filter(None, (self.repo, self.file)))

    @property
    def root(self) -> Path | None:
        """The local path; for a snapshot in a hub cache, its model's folder."""
        return self.path.parents[1] if self.path and self.path.parent.name == "snapshots" else self.path

    @property
    def name(self) -> str:
        """The model's own name, without its owner or folder."""
        name = Path(self.root or str(self)).name.removesuffix(".gguf")
        return name.rpartition("--")[2] if name.startswith("models--") else name

    @property
    def is_gguf(self) -> bool:
        if self.path is None:
            return self.file is not None
        return self.path.is_file() or self.path.suffix.lower() == ".gguf"

    def resolved(self) -> Self:
        """The same checkpoint, under a path that holds no link."""
        return replace(self, path=self.path.resolve()) if self.path else self

    def folders(self) -> list[Path]:
        """Every folder that reading a local checkpoint passes through: a hub cache links twice to each weight."""
        if self.path is None or self.root is None:
            return []
        folders = [self.root]
        for file in sorted(self.path.glob("*")):
            while file.is_symlink() and file.exists():
                file = Path(os.path.normpath(file.parent / file.readlink()))
                if not any(file.is_relative_to(folder) for folder in folders):
                    folders.append(file.parent)
        return folders

    def check(self) -> None:
        """Raises if this names something on the disk that is no whole checkpoint."""
        if self.path is None:
            return
        if not self.path.exists():
            raise EngineError(
                Notice(
                    "{path} does not exist. Name a checkpoint folder, a GGUF file or owner/repository.", path=self.path
                )
            )
        if self.path.is_file():
            with self.path.open("rb") as file:
                if file.read(4) != b"GGUF":
                    raise EngineError(
                        Notice("{path} is not a GGUF file. For safetensors, name their folder.", path=self.path)
                    )
        elif missing := _missing_file(self.path):
            found = next(self.path.glob("*.gguf"), None)
            cure = (
                Notice("Name the file itself: {path}", path=found)
                if found
                else Notice("Finish its download, or name another folder.")
            )
            raise EngineError(
                Notice(
                    "The checkpoint folder {path} has no {missing}. {message}",
                    path=self.path,
                    missing=missing,
                    message=cure,
                )
            )

    def on_disk(self) -> Path | None:
        """The whole file or folder, if it is here already. Never asks the network."""
        if self.path:
            return self.path
        from huggingface_hub import try_to_load_from_cache
        from huggingface_hub.errors import HFValidationError

        try:
            found = try_to_load_from_cache(self.repo, self._main_file, revision=self.revision)
        except HFValidationError:
            raise EngineError(
                Notice("{name} is neither a path on this machine nor a name that the model hub allows.", name=self)
            ) from None
        if not isinstance(found, str):
            return None
        if self.file:
            return Path(found)
        return None if _missing_file(Path(found).parent) else Path(found).parent

    def fetch(self, say: Say) -> Path:
        """The file or folder, downloaded with a progress bar unless it is here."""
        return self.on_disk() or self._download(say)

    def gguf_path(self, quantization: Quantization) -> Path | None:
        """Where the file for llama.cpp is or will be; None for a hub file that is not here yet."""
        if self.is_gguf:
            return self.on_disk()
        if self.path:
            files = sorted(self.path.glob("*.safetensors")) + sorted(self.path.glob("*.json"))
            state = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
            name = f"{self.name}-{hashlib.sha256(repr(state).encode()).hexdigest()[:12]}"
        else:
            name = "@".join(filter(None, (self.repo, self.revision))).replace("/", "--")
        return Settings().cache / "models" / f"{name}-{quantization}.gguf"

    def fetch_gguf(self, quantization: Quantization, say: Say) -> Path:
        """The file for llama.cpp, converted once if the checkpoint is in safetensors."""
        target = self.gguf_path(quantization)
        if self.is_gguf or target is None:
            return self.fetch(say)
        if not target.exists():
            from draftdeck.serving.engine.conversion import convert_to_gguf

            folder = self.fetch(say)
            say(Notice("Converting {name} to {quantization}, once.", name=self, quantization=quantization))
            with made_once(target) as partial:
                if partial:
                    convert_to_gguf(folder, partial, quantization)
        return target

    def check_hub(self) -> None:
        """Raises unless the hub would hand this out. Unlike a download, it fails at once without a network."""
        from huggingface_hub import get_hf_file_metadata, hf_hub_url

        with explained(str(self)):
            url = hf_hub_url(self.repo, self._main_file, revision=self.revision)
            patiently(lambda: get_hf_file_metadata(url, timeout=ANSWER_SECONDS))

    @property
    def _main_file(self) -> str:
        return self.file or "config.json"

    def _listed_files(self) -> list[str]:
        from huggingface_hub import model_info

        # `list_repo_files` takes no time limit.
        listing = patiently(lambda: model_info(self.repo, revision=self.revision, timeout=ANSWER_SECONDS))
        return [file.rfilename for file in listing.siblings or ()]

    def _download(self, say: Say) -> Path:
        from huggingface_hub import hf_hub_download

        self.check_hub()
        say(Notice("Downloading {word}.", word=self))
        with explained(str(self)):
            names = [] if self.file else self._listed_files()
            # Weights come last, so that having them all means having everything.
            for name in sorted(filter(_NEEDED_FILE.fullmatch, names), key=lambda name: name.endswith(".safetensors")):
                hf_hub_download(self.repo, name, revision=self.revision)
            path = Path(hf_hub_download(self.repo, self._main_file, revision=self.revision))
        if not self.file and (missing := _missing_file(path.parent)):
            raise EngineError(
                Notice(
                    "{name} has no {missing}. For a GGUF model, write {name2}/FILE.gguf.",
                    name=self,
                    missing=missing,
                    name2=self,
                )
            )
        return path if self.file else path.parent


@contextmanager
def made_once(target: Path) -> Iterator[Path | None]:
    """Yields a path to write, which then becomes `target`; None if another process has made it meanwhile."""
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_suffix(".partial")
    with FileLock(target.with_suffix(".lock")):
        if target.exists():
            yield None
            return
        try:
            yield partial
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


def _missing_file(folder: Path) -> str | None:
    needed = ["config.json"]
    try:
        needed += sorted(set(json.loads((folder / "model.safetensors.index.json").read_bytes())["weight_map"].values()))
    except (OSError, ValueError, KeyError):
        needed.append(next(folder.glob("*.safetensors"), Path("model.safetensors")).name)
    return next((name for name in needed if not (folder / name).is_file()), None)
