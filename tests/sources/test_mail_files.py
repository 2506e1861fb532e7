import base64
import struct

import pytest

from draftdeck import limits
from draftdeck.errors import CancelledError, DraftDeckError
from draftdeck.making.sources import read_document, transcript
from tests.support.compound import msg, outlook_mail, stored_rtf
from tests.support.documents import picture
from tests.support.mails import eml, message, thread
from tests.support.reading import grids, nested, pictures, read, texts

SENTENCE = "例①㈱髙橋の売上は1,200万円～です。"
# As Windows writes them: ①, ㈱ and 髙 are in rows that the standard leaves empty.
IN_JIS = b"\x1b$BNc-!-j|b\x1b(B" + "橋の売上は1,200万円〜です。".encode("iso2022_jp")
IN_EUC = b"\xce\xe3\xad\xa1\xad\xea\xfc\xe2" + "橋の売上は1,200万円〜です。".encode("euc_jp")
SALES = b"Shop,Units\nNorth,12\nSouth,9\n"


@pytest.mark.parametrize(
    ("charset", "data"),
    [
        ("ISO-2022-JP", IN_JIS),
        ("Shift_JIS", SENTENCE.encode("cp932")),
        ("windows-31j", SENTENCE.encode("cp932")),
        ("EUC-JP", IN_EUC),
        ("UTF-8", SENTENCE.encode()),
        ("ISO-2022-JP", SENTENCE.encode()),
        ("us-ascii", IN_JIS),
    ],
)
@pytest.mark.parametrize("name", ["a.eml", "a.txt"])
def test_japanese_mail_keeps_the_characters_that_windows_adds(charset, data, name):
    halves = (f"=?{charset}?B?{base64.b64encode(half).decode()}?=" for half in (data[:7], data[7:]))
    head = (
        f"From: a@example.jp\r\nSubject: {'\r\n '.join(halves)}\r\nContent-Type: text/plain; charset={charset}\r\n\r\n"
    )
    document = read(head.encode() + data, name)
    assert (document.title, texts(document), document.warnings) == (SENTENCE, [SENTENCE], ())


def test_only_the_sender_date_and_subject_are_taken_from_the_headers():
    data = eml("Sales rose.", Bcc="secret@example.com", Cc="secret@example.com", Keywords="secret")
    assert transcript(read(data, "a.eml")) == "# Price\n\n## Ann Lee, 2026-11-13 10:12\n\nSales rose.\n"


def test_a_mail_that_outlook_saved_as_text_is_read_as_mail():
    text = "差出人:\t山田 <y@example.jp>\n送信日時:\t2026年11月12日木曜日 15:04\n宛先:\t佐藤\n"
    text += "件名:\t見積\n\n月額は5万円です。"
    document = read(text.encode("cp932"), "a.txt")
    assert (document.title, thread(document)) == ("見積", [("山田, 2026-11-12 15:04", ["月額は5万円です。"])])


def test_a_memo_with_a_from_line_is_no_mail():
    assert "Budget: $500" in texts(read("From: ann@example.com\nBudget: $500\n\nSales rose.", "a.txt"))


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_mail_that_an_editor_saved_again_is_the_same(line_end, encoding):
    data = eml("Sales rose.")
    assert read(data.decode().replace("\n", line_end).encode(encoding), "a.txt") == read(data, "a.txt")


def test_flowed_lines_are_joined():
    data = b"From: a@example.com\nContent-Type: text/plain; format=flowed; delsp=yes\n\nIt costs $68, \n000.\n"
    assert texts(read(data, "a.eml")) == ["It costs $68,000."]


@pytest.mark.parametrize(
    "body",
    [
        {"text": "Not covered:\n- Travel\n  - except by rail\n- Meals\n\n+ 18% in June"},
        {"html": "<p>Not covered:</p><ul><li>Travel<ul><li>except by rail</ul><li>Meals</ul><p>+ 18% in June</p>"},
    ],
)
def test_list_levels_and_signs_are_kept(body):
    assert nested(read(eml(**body), "a.eml"))[-4:] == ["Travel", "  except by rail", "Meals", "+ 18% in June"]


def test_a_header_in_a_table_of_its_own_joins_its_rows():
    html = "<table><tr><td>Shop<td>Units</table><table><tr><td>North<td>12<tr><td>South<td>9</table>"
    assert grids(read(eml(html=html), "a.eml")) == [[["Shop", "Units"], ["North", "12"], ["South", "9"]]]


def test_attachments_are_read_under_their_own_names_and_a_bad_one_is_a_warning():
    document = read(eml("See these.", files={"old.doc": b"x", "売上の一覧.csv": SALES}), "a.eml")
    assert grids(document) == [[["Shop", "Units"], ["North", "12"], ["South", "9"]]]
    assert [part.place.file for part in document.parts] == ["a.eml", "売上の一覧.csv"]
    assert "# Attachment: 売上の一覧.csv" in transcript(document)
    assert document.warnings == (
        "a.eml: an attachment was left out. old.doc is in an old or unsupported format. Open it and save it as .docx.",
    )


def test_attachments_share_the_mails_limits(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CHARACTERS", 1000)
    document = read(eml("Hello.", files={f"{name}.txt": name.encode() * 600 for name in "ab"}), "a.eml")
    assert [part.place.file for part in document.parts] == ["a.eml", "a.txt"]
    assert "b.txt has more than 1,000 characters" in document.warnings[0]


def test_cancelling_within_an_attachment_ends_the_reading(monkeypatch):
    monkeypatch.setattr("draftdeck.making.sources.collector._TURN_SECONDS", 0)
    turns = iter(range(500))

    def pause():
        if next(turns, None) is None:
            raise CancelledError

    with pytest.raises(CancelledError):
        read_document(eml("Hello.", files={"a.csv": SALES * 2000}), "a.eml", pause=pause)


def test_a_picture_in_the_body_is_kept_and_one_in_the_signature_is_not():
    html = '<p>The site:</p><img src="cid:site"><p>Regards,<br>Ann Lee<br>Tel 03-5550-0199</p><img src="cid:logo">'
    made = message(html=html)
    for name, data in (("site", picture()), ("logo", picture() + b"logo")):
        made.add_related(data, "image", "png", cid=f"<{name}>")
    assert len(pictures(read(made.as_bytes(), "a.eml"))) == 1


def test_encrypted_and_endlessly_nested_mail_is_refused():
    with pytest.raises(DraftDeckError, match="encrypted mail"):
        read("From: a@example.com\nContent-Type: application/pkcs7-mime\n\nMIAGCSqG", "a.eml")
    with pytest.raises(DraftDeckError, match="levels of nesting"):
        read("From: a@example.com\nContent-Type: message/rfc822\n\n" * 500, "a.eml")


HTML_IN_RTF = (
    rb"{\rtf1\ansi\ansicpg932\fromhtml1{\fonttbl{\f0\fcharset128 Meiryo;}}"
    rb"{\*\htmltag64 <p>}\htmlrtf {\f0 SECRET\htmlrtf0 "
    rb"\'87\'40\u12849?\u-25895?\'8b\'b4{\*\htmltag84 <s>}120{\*\htmltag92 </s>} 95\htmlrtf }\par\htmlrtf0 "
    rb"{\*\htmltag72 </p>}}"
)
OWN_RTF = (
    rb"{\rtf1\ansi\ansicpg932{\colortbl;\red255\green255\blue255;}{\*\generator SECRET}\'87\'40\'87\'8a\'fb\'fc\'8b\'b4"
    rb"{\strike 120} 95{\v SECRET}{\cf1  SECRET}\par}"
)


@pytest.mark.parametrize(
    "body",
    [
        {0x1000: "①㈱髙橋 95"},
        {0x1000: (0x1E, "①㈱髙橋 95".encode("cp932")), 0x3FFD: 932},
        {0x1000: "SECRET", 0x1013: "<p>①㈱髙橋<s>120</s> 95</p>".encode("cp932"), 0x3FDE: 932},
        {0x1000: "SECRET", 0x1009: stored_rtf(HTML_IN_RTF)},
        {0x1000: "SECRET", 0x1009: stored_rtf(OWN_RTF)},
    ],
    ids=["plain", "ansi", "html", "html in rtf", "rtf"],
)
def test_an_outlook_mail_is_read_in_the_form_that_is_shown(body):
    assert transcript(read(msg(body), "a.msg")).startswith(
        "# Price\n\n## Ann Lee, 2026-11-13 01:12 UTC\n\n- ① ㈱髙橋 95\n"
    )


def test_compressed_rtf_repeats_the_dictionary_and_itself():
    def copy(offset, length):
        return struct.pack(">H", offset << 4 | length - 2)

    # The dictionary has 207 bytes, and starts with the 11 of `{\rtf1\ansi`.
    packed = b"\x21" + copy(0, 11) + b" $50" + copy(221, 3) + b".}" + b"\x01" + copy(227, 2)
    assert texts(read(msg({0x1009: bytes(8) + b"LZFu" + bytes(4) + packed}), "a.msg")) == ["$50000."]


def test_an_outlook_mail_has_its_attached_files_and_mails_and_the_senders_own_time():
    earlier = outlook_mail({0x1000: "Please send it.", 0xC1A: "Bo"}, head=24)
    attachments = [{0x3707: "a.csv", 0x3701: SALES}, {0x3701: (0x0D, earlier)}]
    document = read(msg({0x1000: "Here.", 0x7D: "Date: Fri, 13 Nov 2026 10:12:00 +0900\r\n"}, attachments), "a.msg")
    assert thread(document) == [
        ("Bo, 2026-11-13 01:12 UTC", ["Please send it."]),
        ("Ann Lee, 2026-11-13 10:12", ["Here."]),
    ]
    assert grids(document) == [[["Shop", "Units"], ["North", "12"], ["South", "9"]]]
