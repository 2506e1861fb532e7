"""Text files, which are often Markdown under another name."""

import re

from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.mail import collect_saved_text
from draftdeck.making.sources.markdown import collect_markdown
from draftdeck.making.sources.typed_text import collect_text

_SAVED_MAIL = re.compile(r"\s*(?:From|差出人|送信者)[:：].*\n(?:Sent|送信日時)[:：]")
_MARKDOWN = re.compile(r"^#{1,6} \S|^ ?\|? ?:?-{3,}:? ?\|", re.MULTILINE)


def read(data: bytes, collector: Collector) -> None:
    text = collector.decode(data)
    if _SAVED_MAIL.match(text):
        collect_saved_text(text, collector)
    else:
        (collect_markdown if _MARKDOWN.search(text) else collect_text)(text, collector)
