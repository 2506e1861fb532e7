"""Runs the independent deck checker that lies beside the clone."""

import subprocess
import sys

from tests.support.places import SHARED, needs_program, needs_shared


def needs_deckcheck(test):
    return needs_shared(needs_program("soffice", "pdftohtml")(test))


def faults(*decks):
    """One line for each fault in these files. Each file costs a start of LibreOffice, about three seconds."""
    command = [sys.executable, SHARED / "deckcheck" / "deckcheck.py", *decks]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    lines = result.stdout.splitlines()
    assert lines, result.stderr
    found = [line for line in lines[:-1] if " faults {" not in line]
    assert len(found) == int(lines[-1]), result.stdout
    return found
