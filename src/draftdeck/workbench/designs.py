"""A kept deck's design: choosing what it is based on, and giving it to the renderer."""

from collections.abc import Mapping

from draftdeck.render import Design, ImageLoader, describe_template, uploaded_images
from draftdeck.saved_templates import SavedTemplates
from draftdeck.settings import Settings
from draftdeck.workbench.records import Look
from draftdeck.workbench.shelf import DeckFolder


def saved_templates() -> SavedTemplates:
    return SavedTemplates(Settings().home)


def choose_base(folder: DeckFolder, look: Look, base: str) -> None:
    """Raises `DraftDeckError` for a template that cannot be used."""
    look.base, look.layouts, look.offered_layouts, look.usual_layouts = base, {}, {}, {}
    if template := _template(folder, look):
        described = describe_template(Design(template=template))
        look.offered_layouts = {str(layout.number): layout.name for layout in described.layouts if layout.number}
        look.usual_layouts = {role: layout.name if layout else "" for role, layout in described.roles.items()}


def design_of(folder: DeckFolder, look: Look) -> Design:
    template = _template(folder, look)
    if template and look.base == "file" and look.appends:
        return Design(append_to=template, layouts=look.layouts)
    if template:
        return Design(template=template, layouts=look.layouts)
    logo = folder.get(look.logo.digest) if look.logo else None
    return Design(theme=look.base.removeprefix("theme:"), accent=look.accent.strip() or None, logo=logo)


def images_of(folder: DeckFolder, look: Look, pictures: Mapping[str, str]) -> dict[str, bytes]:
    """The sources' pictures, and the uploaded ones, by the names that the Markdown may use."""
    digests = {**pictures, **{image.name: image.digest for image in look.images}}
    return {name: folder.get(digest) for name, digest in digests.items()}


def image_loader(folder: DeckFolder, look: Look, pictures: Mapping[str, str]) -> ImageLoader:
    return uploaded_images(images_of(folder, look, pictures))


def _template(folder: DeckFolder, look: Look) -> bytes | None:
    if look.base == "file" and look.template:
        return folder.get(look.template.digest)
    if look.base.startswith("saved:"):
        return saved_templates().load(look.base.removeprefix("saved:"))
    return None
