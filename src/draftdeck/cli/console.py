"""Messages go to stderr, so that stdout holds only results."""

import json
import sys

from rich.console import Console

from draftdeck.messages import Notice

# Users' and models' text must never be read as Rich markup.
stderr = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
stdout = Console(markup=False, emoji=False, highlight=False)


def say(message: str) -> None:
    stderr.print(message)


def warn(message: str) -> None:
    stderr.print(Notice("Warning: {message}", message=message), style="yellow")


def print_json(value: object) -> None:
    sys.stdout.write(json.dumps(value, ensure_ascii=False, indent=2) + "\n")
