"""The layouts that a user chose for a template that release 0.2.0 saved. They are in the archive's comment."""

import zipfile

from pydantic import BaseModel, ValidationError


class _Comment(BaseModel):
    draftdeck: int
    layouts: dict[str, str] = {}


def read_choices(archive: zipfile.ZipFile) -> dict[str, str]:
    try:
        return _Comment.model_validate_json(archive.comment).layouts
    except ValidationError:
        return {}
