"""The style sheets and scripts that are put into the page."""

from importlib.resources import files

STATIC = files(__package__) / "static"


def static_text(suffix: str, folder: str = ".") -> str:
    """The files of one kind in a folder of `static`, in the order of their names."""
    found = sorted((file for file in (STATIC / folder).iterdir() if file.name.endswith(suffix)), key=str)
    return "\n".join(file.read_text(encoding="utf-8") for file in found)
