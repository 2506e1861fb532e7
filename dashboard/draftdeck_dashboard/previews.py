"""Pictures of a deck's slides, where LibreOffice is installed."""

import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

from draftdeck.engine import GuardedProcess

MAX_PICTURES = 60
_PICTURE_WIDTH = 1280
_PATIENCE_SECONDS = 120
# A template may link to pictures elsewhere, which LibreOffice would fetch.
_NO_LINKS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop></item></oor:items>"""
# Two LibreOffice processes cannot share a profile.
_profile_lock = threading.Lock()


def find_libreoffice() -> str | None:
    names = ("soffice", "libreoffice", "/Applications/LibreOffice.app/Contents/MacOS/soffice")
    return next(filter(None, map(shutil.which, names)), None)


def slide_pictures(libreoffice: str, deck: Path, profile: Path) -> list[Path]:
    """Writes the pictures beside the deck. There are none if LibreOffice fails."""
    pdf = deck.with_suffix(".pdf")
    with _profile_lock:
        settings = profile / "user" / "registrymodifications.xcu"
        settings.parent.mkdir(parents=True, exist_ok=True)
        settings.write_text(_NO_LINKS)
        options = (f"-env:UserInstallation={profile.as_uri()}", "--headless", "--norestore", "--convert-to", "pdf")
        _run(libreoffice, *options, "--outdir", str(deck.parent), str(deck))
    if pdf.exists():
        # PDFium is not thread-safe, and another visitor's PDF source may be being read in this process.
        _run(sys.executable, "-P", "-m", __name__, str(pdf))
        pdf.unlink()
    return sorted(deck.parent.glob("slide-*.png"))


def _run(*command: str) -> None:
    process = GuardedProcess(list(command), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        time.sleep(0.05)
    process.stop()


def _draw_pages(pdf: Path) -> None:
    import pypdfium2

    for number, page in zip(range(1, MAX_PICTURES + 1), pypdfium2.PdfDocument(pdf), strict=False):
        picture = page.render(scale=_PICTURE_WIDTH / max(page.get_size())).to_pil()
        picture.save(pdf.with_name(f"slide-{number:03}.png"), compress_level=1)


if __name__ == "__main__":
    _draw_pages(Path(sys.argv[1]))
