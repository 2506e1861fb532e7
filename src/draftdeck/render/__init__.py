"""Decks to PowerPoint files."""

from draftdeck.render.description import describe_template
from draftdeck.render.design import Design, ImageLoader, Rendered
from draftdeck.render.images import folder_images, uploaded_images
from draftdeck.render.model import ROLES
from draftdeck.render.preview import render_preview
from draftdeck.render.renderer import render_deck
from draftdeck.render.room import Room, measure_room
from draftdeck.render.templates.template import with_layouts
from draftdeck.render.templates.themes import THEMES

__all__ = [
    "ROLES",
    "THEMES",
    "Design",
    "ImageLoader",
    "Rendered",
    "Room",
    "describe_template",
    "folder_images",
    "measure_room",
    "render_deck",
    "render_preview",
    "uploaded_images",
    "with_layouts",
]
