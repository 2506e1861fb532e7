"""Text files, which are often Markdown under another name."""

import re

from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.markdown import collect_markdown
from draftdeck.making.sources.typed_text import collect_text

_MARKDOWN = re.compile(r"^#{1,6} \S|^ ?\|? ?:?-{3,}:? ?\|", re.MULTILINE)


def read(data: bytes, collector: Collector) -> None:
    text = collector.decode(data)
    collect = collect_markdown if _MARKDOWN.search(text) else collect_text
    collect(text, collector)
