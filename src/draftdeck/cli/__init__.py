"""The command line: each command parses, calls the library and prints."""

import io
import sys


def main() -> None:
    """Runs `draftdeck`."""
    _print_any_text()
    try:
        from draftdeck.cli.app import run

        run()
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        sys.exit(130)


def _print_any_text() -> None:
    """A name that the locale cannot spell must not end a command. An ASCII locale is one that nobody chose."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and stream.encoding == "ascii":
            stream.reconfigure(encoding="utf-8", errors="surrogateescape")
        elif isinstance(stream, io.TextIOWrapper) and stream.errors == "strict":
            stream.reconfigure(errors="replace")
