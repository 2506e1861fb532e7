"""`python -m draftdeck`."""

from draftdeck.cli import main

main()
