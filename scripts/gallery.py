"""Draws the gallery pictures of the README and the docs. Needs LibreOffice, poppler and a Japanese font."""

import math
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from draftdeck.deck import parse_deck
from draftdeck.making.render import Design, folder_images, render_deck

ROOT = Path(__file__).resolve().parents[1]
SOURCES = {"light": "gallery.md", "dark": "gallery.md", "business": "gallery-ja.md"}
WIDTH, GAP = 1920, 12
# The README's slides, row by row, by their theme and number.
PICKS = (
    ("light", 5), ("light", 6), ("light", 20),
    ("business", 1), ("business", 9), ("business", 22),
    ("dark", 9), ("dark", 10), ("dark", 28),
    ("business", 7), ("business", 16), ("business", 19),
)  # fmt: skip


def draw_slides(folder: Path) -> dict[str, list[Path]]:
    """A picture of every slide, in each theme."""
    for theme, source in SOURCES.items():
        deck = parse_deck((ROOT / "examples" / source).read_bytes()).deck
        rendered = render_deck(deck, Design(theme=theme), folder_images(ROOT / "examples"))
        (folder / f"{theme}.pptx").write_bytes(rendered.pptx)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    commands = [["soffice", profile, "--headless", "--convert-to", "pdf", *(f"{theme}.pptx" for theme in SOURCES)]]
    commands += [["pdftoppm", "-png", "-scale-to", str(WIDTH), f"{theme}.pdf", theme] for theme in SOURCES]
    for command in commands:
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return {theme: sorted(folder.glob(f"{theme}-*.png")) for theme in SOURCES}


def save_sheet(slides: Sequence[Path], columns: int, name: str) -> None:
    width = WIDTH // columns
    height = width * 9 // 16
    rows = math.ceil(len(slides) / columns)
    sheet = Image.new("RGB", (columns * (width + GAP) + GAP, rows * (height + GAP) + GAP), "#C9CFD8")
    for index, path in enumerate(slides):
        row, column = divmod(index, columns)
        with Image.open(path) as slide:
            small = slide.resize((width, height), Image.Resampling.LANCZOS)
        sheet.paste(small, (GAP + column * (width + GAP), GAP + row * (height + GAP)))
    sheet.save(ROOT / "docs" / "images" / name, optimize=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        slides = draw_slides(Path(folder))
        save_sheet([slides[theme][number - 1] for theme, number in PICKS], 3, "gallery.png")
        save_sheet(slides["light"], 4, "gallery-all.png")


if __name__ == "__main__":
    main()
