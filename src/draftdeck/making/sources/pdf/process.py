"""Runs PDFium in a child process: it is not thread-safe, and nothing else can cap its memory or stop it."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import suppress

from draftdeck import limits
from draftdeck.errors import DraftDeckError
from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.pdf.page import PageContent, PageImage, Rule, Run
from draftdeck.messages import Notice, restored


def extract_pages(data: bytes, collector: Collector) -> list[PageContent]:
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as answer:
        given.write(data)
        given.seek(0)
        command = [sys.executable, "-P", "-m", f"{__package__}.extract"]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
        with subprocess.Popen(command, stdin=given, stdout=answer, stderr=subprocess.DEVNULL, env=environment) as child:
            try:
                while child.poll() is None:
                    collector.pause()
                    with suppress(subprocess.TimeoutExpired):
                        child.wait(0.005)
            finally:
                child.kill()
        if child.returncode:
            # A signal is how the limits end it.
            raise (limits.too_complex if child.returncode < 0 else limits.damaged)(collector.name)
        answer.seek(0)
        return [_page(line, collector) for line in answer]


def _page(line: bytes, collector: Collector) -> PageContent:
    """Each line is a page, or a refusal that lacks the file's name."""
    collector.pause()
    fields = json.loads(line)
    if isinstance(fields, dict) and isinstance(refusal := restored(fields), Notice):
        raise DraftDeckError(refusal.but(file=collector.name))
    width, height, runs, horizontals, verticals, images, *flags = fields
    return PageContent(
        width,
        height,
        [Run(*run) for run in runs],
        [Rule(*rule) for rule in horizontals],
        [Rule(*rule) for rule in verticals],
        [PageImage(*image) for image in images],
        *flags,
    )
