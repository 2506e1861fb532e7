"""A tool's progress as lines for people. Dify cannot take a line back, and agents read them all, so they are few."""

from draftdeck.messages import Notice, translated
from draftdeck.pipeline import Progress

_LINES_FOR_A_STAGE = 4
_LABELS = {
    "reading": Notice("Reading the sources"),
    "outline": Notice("Planning"),
    "slides": Notice("Writing the slides"),
    "rendering": Notice("Making the file"),
}
_LABELS_BY_KIND = {
    ("revision", "outline"): Notice("Planning the changes"),
    ("revision", "slides"): Notice("Rewriting the slides"),
    ("check", "outline"): Notice("Finding the evidence"),
    ("check", "slides"): Notice("Checking the claims"),
}


def milestone(progress: Progress) -> tuple[str, int]:
    """Returns what a step has in common with those that would tell nothing new."""
    is_counted = progress.total and progress.stage != "reading"
    return progress.stage, _LINES_FOR_A_STAGE * progress.done // progress.total if is_counted else 0


def progress_line(progress: Progress, kind: str, language: str) -> str:
    label = translated(_LABELS_BY_KIND.get((kind, progress.stage), _LABELS[progress.stage]), language)
    return f"{label} ({progress.done}/{progress.total})" if progress.done else label
