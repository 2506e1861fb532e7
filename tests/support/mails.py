"""Mail as programs save it."""

from email.message import EmailMessage

from draftdeck.making.sources import Passage

ANN = "Ann Lee <ann@example.com>"
DATE = "Fri, 13 Nov 2026 10:12:00 +0900"


def message(text=None, html=None, sender=ANN, subject="RE: Price", date=DATE, files=None, **headers):
    made = EmailMessage()
    for name, value in {"From": sender, "To": "team@example.com", "Subject": subject, "Date": date, **headers}.items():
        made[name] = value
    if text is not None:
        made.set_content(text)
    if html is not None:
        (made.set_content if text is None else made.add_alternative)(html, subtype="html")
    for name, data in (files or {}).items():
        if isinstance(data, EmailMessage):
            made.add_attachment(data)
        else:
            made.add_attachment(data, "application", "octet-stream", filename=name)
    return made


def eml(*arguments, **options):
    return message(*arguments, **options).as_bytes()


def thread(document):
    """Each message's heading, with its passages."""
    messages = []
    for part in document.parts:
        if isinstance(part, Passage) and part.place.file == document.name:
            heading = part.place.headings[0] if part.place.headings else ""
            if not messages or messages[-1][0] != heading:
                messages.append((heading, []))
            messages[-1][1].append(part.text)
    return messages
