"""Runs the real command line."""

import subprocess
import sys

COMMAND = [sys.executable, "-m", "draftdeck"]


def draftdeck(*arguments, **options):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, check=False, **options)
