"""The stated limits on input, and the errors for a file that passes one."""

from draftdeck.errors import DraftDeckError
from draftdeck.messages import Notice

MEGABYTE = 1024 * 1024

MAX_FILE_BYTES = 100 * MEGABYTE
MAX_TEXT_BYTES = 10 * MEGABYTE
"""For a text, Markdown or JSON file."""
MAX_CSV_BYTES = 40 * MEGABYTE
MAX_CHARACTERS = 10_000_000
FREE_CELL_CHARACTERS = 16
"""So many for each table cell do not count towards `MAX_CHARACTERS`."""
MAX_UNPACKED_BYTES = 400 * MEGABYTE
MAX_XML_BYTES = 100 * MEGABYTE
MAX_ELEMENTS = 3_000_000
"""XML or HTML elements and attributes in one file. A parsed tree's memory follows these, not the bytes."""
MAX_SHEET_ELEMENTS = 16_000_000
"""The same for a workbook's sheets and strings, which are read a row at a time."""
MAX_TAG_ATTRIBUTES = 5_000
MAX_ARCHIVE_MEMBERS = 20_000
MAX_PAGES = 2_000
MAX_LINES = 250_000
MAX_PARAGRAPHS = 100_000
MAX_CELLS = 500_000
MAX_SHEET_CELLS = 2_500_000
"""For a workbook or a CSV file with at most `MAX_RECORDS` rows."""
MAX_RECORDS = 150_000
MAX_NESTING = 100
MAX_SLIDES = 2_000
MAX_IMAGE_PIXELS = 64_000_000
MAX_READ_SECONDS = 60
"""Processor time for reading one source, whatever makes it slow."""
MAX_PDF_MEMORY_BYTES = 768 * MEGABYTE


def check_count(count: int, limit: int, what: str, name: str) -> None:
    """Refuses a file that has more than `limit` of something: `what` is a plural such as "pages"."""
    if count > limit:
        raise too_many(limit, what, name)


def check_size(size: int, name: str, limit: int = MAX_FILE_BYTES) -> None:
    """Refuses a file of more than `limit` bytes. Call it before reading the file, where the size is known."""
    if size > limit:
        raise DraftDeckError(
            Notice(
                "{file} is larger than {count} MB, which is the limit. Split it or shorten it.",
                file=name,
                count=limit // MEGABYTE,
            )
        )


def damaged(name: str) -> DraftDeckError:
    """The error for a file that its reader cannot make sense of."""
    return DraftDeckError(
        Notice("{file} is damaged or is not what its name says. Open it in its program and save it again.", file=name)
    )


def too_many(limit: int, what: str, name: str) -> DraftDeckError:
    """The error of `check_count`."""
    return DraftDeckError(
        Notice(
            "{file} has more than {limit:,} {counted}, which is the limit. Split it or shorten it.",
            file=name,
            limit=limit,
            counted=what,
        )
    )


def too_many_cells(name: str) -> DraftDeckError:
    return DraftDeckError(
        Notice(
            "{file} has more than {cells:,} table cells, which is the limit. A workbook or a CSV file of at "
            "most {records:,} rows may have {sheet_cells:,}. Split it or shorten it.",
            file=name,
            cells=MAX_CELLS,
            records=MAX_RECORDS,
            sheet_cells=MAX_SHEET_CELLS,
        )
    )


def too_complex(name: str) -> DraftDeckError:
    """The error for a file that passes the limit on time or memory."""
    return DraftDeckError(
        Notice("{file} takes more time or memory to read than the limit allows. Split it or simplify it.", file=name)
    )
