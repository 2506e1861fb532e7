"""A kept deck's design: choosing what it is based on, and giving it to the renderer."""

from collections.abc import Mapping

from draftdeck.making.render import Design, ImageLoader, describe_template, uploaded_images
from draftdeck.making.saved_templates import SavedTemplates
from draftdeck.serving.settings import Settings
from draftdeck.workbench.records import KeptDesign
from draftdeck.workbench.store import DeckFolder


def saved_templates() -> SavedTemplates:
    return SavedTemplates(Settings().home)


def choose_base(folder: DeckFolder, chosen: KeptDesign, base: str) -> None:
    """A layout stays chosen if the new template has one of its name. Raises for a template that cannot be used."""
    named = {role: chosen.offered_layouts.get(number) for role, number in chosen.layouts.items()}
    chosen.base, chosen.layouts, chosen.offered_layouts, chosen.usual_layouts = base, {}, {}, {}
    if template := _template(folder, chosen):
        described = describe_template(Design(template=template))
        chosen.offered_layouts = {str(layout.number): layout.name for layout in described.layouts if layout.number}
        chosen.usual_layouts = {role: layout.name if layout else "" for role, layout in described.roles.items()}
        numbers = {name: number for number, name in reversed(chosen.offered_layouts.items())}
        chosen.layouts = {role: numbers[name] for role, name in named.items() if name and name in numbers}


def design_of(folder: DeckFolder, chosen: KeptDesign) -> Design:
    template = _template(folder, chosen)
    if template and chosen.base == "file" and chosen.appends:
        return Design(append_to=template, layouts=chosen.layouts)
    if template:
        return Design(template=template, layouts=chosen.layouts)
    logo = folder.get(chosen.logo.digest) if chosen.logo else None
    return Design(theme=chosen.base.removeprefix("theme:"), accent=chosen.accent.strip() or None, logo=logo)


def images_of(folder: DeckFolder, chosen: KeptDesign, pictures: Mapping[str, str]) -> dict[str, bytes]:
    """The sources' pictures, and the uploaded ones, by the names that the Markdown may use."""
    digests = {**pictures, **{image.name: image.digest for image in chosen.images}}
    return {name: folder.get(digest) for name, digest in digests.items()}


def image_loader(folder: DeckFolder, chosen: KeptDesign, pictures: Mapping[str, str]) -> ImageLoader:
    return uploaded_images(images_of(folder, chosen, pictures))


def _template(folder: DeckFolder, chosen: KeptDesign) -> bytes | None:
    if chosen.base == "file" and chosen.template:
        return folder.get(chosen.template.digest)
    if chosen.base.startswith("saved:"):
        return saved_templates().load(chosen.base.removeprefix("saved:"))
    return None
