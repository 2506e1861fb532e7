"""Pictures of a deck's slides, where LibreOffice is installed."""

import json
import logging
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Literal

from draftdeck.serving.engine import ChildProcess
from draftdeck.workbench.records import Version
from draftdeck.workbench.store import DeckFolder

MAX_PICTURES = 200
_PATIENCE_SECONDS = 180
# A template may link to pictures elsewhere, which LibreOffice would fetch.
_NO_LINKS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop></item></oor:items>"""


def picture_name(slide: int) -> str:
    return f"{slide}.png"


class Previews:
    """Draws a version when it is first looked at. `scratch` is a folder that is emptied when the dashboard stops."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._drawing: dict[Path, threading.Thread] = {}
        self._failed: set[Path] = set()
        # Two LibreOffice processes cannot share a profile.
        self._turn = threading.Lock()

    def state(self, folder: DeckFolder, version: Version) -> Literal["shown", "drawing", "failed", "absent"]:
        target = folder.previews(version.number)
        if target.exists():
            return "shown"
        if target in self._failed:
            return "failed"
        if not (libreoffice := _find_libreoffice()):
            return "absent"
        thread = threading.Thread(target=self._draw, args=(libreoffice, folder, version), daemon=True)
        if self._drawing.setdefault(target, thread) is thread:
            thread.start()
        return "drawing"

    def _draw(self, libreoffice: str, folder: DeckFolder, version: Version) -> None:
        target = folder.previews(version.number)
        try:
            with self._turn, tempfile.TemporaryDirectory(dir=self._scratch) as work:
                # Nobody waits for a version that was deleted, or that has a successor by now.
                if target.parent.exists() and not folder.pptx(version.number + 1).exists():
                    drawn = self._pictures(
                        libreoffice, folder.pptx(version.number), version.pages[0].number, Path(work)
                    )
                    drawn.rename(target)
        except OSError as error:
            logging.getLogger(__name__).warning("A deck's slides could not be drawn: %s", error.strerror)
            self._failed.add(target)
        finally:
            del self._drawing[target]

    def _pictures(self, libreoffice: str, deck: Path, first: int, work: Path) -> Path:
        """Returns the folder that holds them, which does not exist if LibreOffice fails."""
        profile = self._scratch / "libreoffice"
        settings = profile / "user" / "registrymodifications.xcu"
        settings.parent.mkdir(parents=True, exist_ok=True)
        settings.write_text(_NO_LINKS)
        # Without its hidden slides, an uploaded deck's pictures would stand under the wrong numbers.
        export = {
            "ExportHiddenSlides": {"type": "boolean", "value": "true"},
            "PageRange": {"type": "string", "value": f"{first}-{first + MAX_PICTURES - 1}"},
        }
        options = (f"-env:UserInstallation={profile.as_uri()}", "--headless", "--norestore", "--convert-to")
        # LibreOffice puts a lock file beside what it opens.
        copy = shutil.copy(deck, work)
        _run(libreoffice, *options, f"pdf:impress_pdf_Export:{json.dumps(export)}", "--outdir", str(work), str(copy))
        if (pdf := work / f"{deck.stem}.pdf").exists():
            # PDFium is not thread-safe, and another visitor's PDF source may be being read in this process.
            _run(sys.executable, "-P", str(Path(__file__).with_name("pdf_pictures.py")), str(pdf), str(first))
        return work / "pictures"


def _find_libreoffice() -> str | None:
    names = ("soffice", "libreoffice", "/Applications/LibreOffice.app/Contents/MacOS/soffice")
    return next(filter(None, map(shutil.which, names)), None)


def _run(*command: str) -> None:
    process = ChildProcess(list(command), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        time.sleep(0.05)
    process.stop()
