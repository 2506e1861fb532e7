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
# Each deck's name here, with its file under examples/ and its theme.
DECKS = {
    "light": ("gallery.md", "light"),
    "dark": ("gallery.md", "dark"),
    "business": ("gallery-ja.md", "business"),
    "training": ("written/reorder-training-en.md", "light"),
    "monthly": ("written/monthly-review-ja.md", "business"),
    "warehouse": ("written/warehouse-review-ja.md", "dark"),
}
WIDTH, GAP = 1920, 12
# The slides of the README and of the page on themes, row by row, by their deck and number.
WRITTEN = (
    ("training", 2), ("training", 4), ("training", 5),
    ("monthly", 2), ("monthly", 4), ("monthly", 5),
    ("warehouse", 3), ("warehouse", 4), ("warehouse", 5),
)  # fmt: skip
THEMED = (
    ("light", 5), ("light", 6), ("light", 20),
    ("business", 1), ("business", 9), ("business", 22),
    ("dark", 9), ("dark", 10), ("dark", 28),
    ("business", 7), ("business", 16), ("business", 19),
)  # fmt: skip


def draw_slides(folder: Path) -> dict[str, list[Path]]:
    """A picture of every slide, of each deck."""
    for name, (source, theme) in DECKS.items():
        deck = parse_deck((ROOT / "examples" / source).read_bytes()).deck
        rendered = render_deck(deck, Design(theme=theme), folder_images(ROOT / "examples"))
        (folder / f"{name}.pptx").write_bytes(rendered.pptx)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    commands = [["soffice", profile, "--headless", "--convert-to", "pdf", *(f"{name}.pptx" for name in DECKS)]]
    commands += [["pdftoppm", "-png", "-scale-to", str(WIDTH), f"{name}.pdf", name] for name in DECKS]
    for command in commands:
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return {name: sorted(folder.glob(f"{name}-*.png")) for name in DECKS}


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
        for picks, file in ((WRITTEN, "written.png"), (THEMED, "gallery.png")):
            save_sheet([slides[name][number - 1] for name, number in picks], 3, file)
        save_sheet(slides["light"], 4, "gallery-all.png")


if __name__ == "__main__":
    main()
