"""Decks to PowerPoint files."""

from draftdeck.making.render.description import describe_template
from draftdeck.making.render.design import Design, ImageLoader, Rendered
from draftdeck.making.render.images import folder_images, uploaded_images
from draftdeck.making.render.model import ROLES
from draftdeck.making.render.preview import render_preview
from draftdeck.making.render.renderer import render_deck
from draftdeck.making.render.room import Room, measure_room
from draftdeck.making.render.templates.template import design_only
from draftdeck.making.render.templates.themes import THEMES

__all__ = [
    "ROLES",
    "THEMES",
    "Design",
    "ImageLoader",
    "Rendered",
    "Room",
    "describe_template",
    "design_only",
    "folder_images",
    "measure_room",
    "render_deck",
    "render_preview",
    "uploaded_images",
]
