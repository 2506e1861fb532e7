"""A script that draws a PDF's pages into the folder `pictures` beside it, numbered from its second argument."""

import sys
from pathlib import Path

import pypdfium2

_PICTURE_WIDTH = 1280


def _draw_pages(pdf: Path, first: int) -> None:
    unfinished = pdf.with_name("unfinished")
    unfinished.mkdir()
    for number, page in enumerate(pypdfium2.PdfDocument(pdf), first):
        picture = page.render(scale=_PICTURE_WIDTH / max(page.get_size())).to_pil()
        picture.save(unfinished / f"{number}.png", compress_level=3)
    unfinished.rename(pdf.with_name("pictures"))


if __name__ == "__main__":
    _draw_pages(Path(sys.argv[1]), int(sys.argv[2]))
