"""Draws the gallery pictures of the README and the docs. Needs LibreOffice, poppler and a Japanese font."""

import math
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from draftdeck.deck import parse_deck
from draftdeck.render import Design, folder_images, render_deck

ROOT = Path(__file__).resolve().parents[1]
SOURCES = {"light": "gallery.md", "dark": "gallery.md", "business": "gallery-ja.md"}
COLUMNS, WIDTH, HEIGHT, GAP = 4, 480, 270, 10


def draw_slides(folder: Path) -> dict[str, list[Path]]:
    """A picture of every slide, in each theme."""
    for theme, source in SOURCES.items():
        deck = parse_deck((ROOT / "examples" / source).read_bytes()).deck
        rendered = render_deck(deck, Design(theme=theme), folder_images(ROOT / "examples"))
        (folder / f"{theme}.pptx").write_bytes(rendered.pptx)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    commands = [["soffice", profile, "--headless", "--convert-to", "pdf", *(f"{theme}.pptx" for theme in SOURCES)]]
    commands += [["pdftoppm", "-png", "-scale-to", str(2 * WIDTH), f"{theme}.pdf", theme] for theme in SOURCES]
    for command in commands:
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return {theme: sorted(folder.glob(f"{theme}-*.png")) for theme in SOURCES}


def save_sheet(slides: Sequence[Path], name: str) -> None:
    rows = math.ceil(len(slides) / COLUMNS)
    sheet = Image.new("RGB", (COLUMNS * (WIDTH + GAP) + GAP, rows * (HEIGHT + GAP) + GAP), "#C9CFD8")
    for index, path in enumerate(slides):
        row, column = divmod(index, COLUMNS)
        with Image.open(path) as slide:
            small = slide.resize((WIDTH, HEIGHT), Image.Resampling.LANCZOS)
        sheet.paste(small, (GAP + column * (WIDTH + GAP), GAP + row * (HEIGHT + GAP)))
    sheet.save(ROOT / "docs" / "images" / name, optimize=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        slides = draw_slides(Path(folder))
        picks = {"light": (1, 4, 9, 21), "dark": (1, 7, 16, 22), "business": (1, 5, 11, 13)}
        save_sheet([slides[theme][number - 1] for theme, numbers in picks.items() for number in numbers], "gallery.png")
        save_sheet(slides["light"], "gallery-all.png")


if __name__ == "__main__":
    main()
