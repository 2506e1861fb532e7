"""Word, Excel and PowerPoint files, told apart by their main part."""

from draftdeck.errors import DraftDeckError
from draftdeck.limits import damaged
from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.office.excel.workbook import read_workbook
from draftdeck.making.sources.office.package import Package
from draftdeck.making.sources.office.powerpoint.slides import read_presentation
from draftdeck.making.sources.office.word.body import read_text_document
from draftdeck.making.sources.office.xml import name_of
from draftdeck.messages import Notice

_READERS = {"document": read_text_document, "workbook": read_workbook, "presentation": read_presentation}


def read(data: bytes, collector: Collector) -> None:
    main = Package(data, collector).root.related("officeDocument")
    if main is None:
        raise DraftDeckError(
            Notice(
                "{file} is an archive, not a Word, Excel or PowerPoint file. Unpack it, or save it as .docx, "
                ".xlsx or .pptx.",
                file=collector.name,
            )
        )
    reader = _READERS.get(name_of(main.xml))
    if reader is None:
        raise damaged(collector.name)
    reader(main, collector)
