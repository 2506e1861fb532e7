"""A user's choice of layouts, kept in the template's own file, so that it goes wherever the file goes.

It is the archive's comment, which PowerPoint drops when it saves the file, and so when the layouts may have changed.
"""

import io
import json
import zipfile
from collections.abc import Mapping

from pydantic import BaseModel, ValidationError

_VERSION = 1


class _Comment(BaseModel):
    draftdeck: int
    layouts: dict[str, str]


def read_choices(archive: zipfile.ZipFile) -> dict[str, str]:
    try:
        return _Comment.model_validate_json(archive.comment).layouts
    except ValidationError:
        return {}


def write_choices(template: bytes, layouts: Mapping[str, str]) -> bytes:
    """Adds to any that the file has."""
    with zipfile.ZipFile(file := io.BytesIO(template), "a") as archive:
        chosen = read_choices(archive) | {role: str(layout) for role, layout in layouts.items()}
        archive.comment = json.dumps({"draftdeck": _VERSION, "layouts": chosen}).encode()
    return file.getvalue()
