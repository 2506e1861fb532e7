"""The command line: each command parses, calls the library and prints."""

import sys


def main() -> None:
    """Runs `draftdeck`."""
    try:
        from draftdeck.cli.app import run

        run()
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        sys.exit(130)
