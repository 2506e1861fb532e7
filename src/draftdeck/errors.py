"""The errors that reach users."""


class DraftDeckError(Exception):
    """A failure whose message names the cause, and the cure where there is one. Shown without a traceback."""


class CancelledError(DraftDeckError):
    """The caller asked for the work to stop."""
