"""A tool's progress as lines for people. Dify cannot take a line back, and agents read them all, so they are few."""

from draftdeck.pipeline import Progress

_LINES_FOR_A_STAGE = 4
_LABELS = {
    "reading": ("Reading the sources", "文書を読み込み中"),
    "outline": ("Planning", "構成を検討中"),
    "slides": ("Writing the slides", "スライドを作成中"),
    "rendering": ("Making the file", "ファイルを作成中"),
}
_LABELS_BY_KIND = {
    ("revision", "outline"): ("Planning the changes", "変更点を検討中"),
    ("revision", "slides"): ("Rewriting the slides", "スライドを修正中"),
    ("check", "outline"): ("Finding the evidence", "根拠を検索中"),
    ("check", "slides"): ("Checking the claims", "記述を検証中"),
}


def milestone(progress: Progress) -> tuple[str, int]:
    """Returns what a step has in common with those that would tell nothing new."""
    is_counted = progress.total and progress.stage != "reading"
    return progress.stage, _LINES_FOR_A_STAGE * progress.done // progress.total if is_counted else 0


def progress_line(progress: Progress, kind: str, language: str) -> str:
    english, japanese = _LABELS_BY_KIND.get((kind, progress.stage), _LABELS[progress.stage])
    label = japanese if language.startswith("ja") else english
    return f"{label} ({progress.done}/{progress.total})" if progress.done else label
