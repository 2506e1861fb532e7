import pytest

from draftdeck.making.facts.index import Index
from tests.support.mails import eml, message, thread
from tests.support.reading import grids, read

ANN = "Ann Lee, 2026-11-13 10:12"
NEW, OLD = "The price is $68,000.", "The price is $72,000."


@pytest.mark.parametrize(
    ("opening", "quote", "sender"),
    [
        ("On Thu, Nov 12, 2026 at 3:04 PM Bo Chan <bo@example.com> wrote:", "> ", "Bo Chan"),
        ("On Thu, Nov 12, 2026 at 3:04\u202fPM Bo Chan <\nbo@example.com> wrote:\n", "> ", "Bo Chan"),
        ("On 12 Nov 2026, at 15:04, Bo Chan <bo@example.com> wrote:\n", "> ", "Bo Chan"),
        ("> On Nov 12, 2026, at 3:04 PM, Bo Chan <bo@example.com> wrote:\n>", "> ", "Bo Chan"),
        ("On 2026/11/12 15:04, 山田 太郎 wrote:", ">", "山田 太郎"),
        ("On Thu, 12 Nov 2026 15:04:00 +0900\n山田 太郎 <y@example.jp> wrote:\n", "> ", "山田 太郎"),
        ("2026年11月12日(木) 15:04 山田 太郎 <y@example.jp>:\n", "> ", "山田 太郎"),
        ("2026/11/12 午後3:04、山田 太郎 <y@example.jp>のメール:\n", "＞", "山田 太郎"),
        ("(2026/11/12 15:04), 山田 太郎 wrote:", "> ", "山田 太郎"),
        (
            "________________________________\nFrom: Chan, Bo <bo@example.com>\n"
            "Sent: Thursday, November 12, 2026 3:04 PM\nTo: Ann Lee <ann@example.com>;\nCy <cy@example.com>\n"
            "Bcc: Di <di@example.com>\nSubject: Price\n",
            "",
            "Chan, Bo",
        ),
        (
            "-----Original Message-----\n差出人: 山田 太郎 [mailto:y@example.jp]\n送信日時: 2026年11月12日 15:04\n"
            "宛先: 佐藤\n件名: Price\n",
            "",
            "山田 太郎",
        ),
        (
            "-----Original Message-----\nFrom: bo@example.com\nSent: 12 November 2026 15:04\nSubject: Price\n",
            "> ",
            "bo@example.com",
        ),
        (
            "> -----Original Message-----\n> From: Bo Chan\n> Sent: Thursday, November 12, 2026 3:04 PM\n"
            "> Subject: Price\n>",
            "> ",
            "Bo Chan",
        ),
        (
            "---------- Forwarded message ---------\nFrom: Bo Chan <bo@example.com>\n"
            "Date: 2026年11月12日(木) 15:04\nSubject: Price\nTo: <ann@example.com>\n\n",
            "",
            "Bo Chan",
        ),
        (
            "Begin forwarded message:\n\n> From: Bo Chan <bo@example.com>\n> Subject: Price\n"
            "> Date: November 12, 2026 at 3:04:11 PM GMT+9\n> To: Ann\n>",
            "> ",
            "Bo Chan",
        ),
    ],
)
def test_a_quoted_message_comes_first_under_its_own_sender_and_date(opening, quote, sender):
    document = read(eml(f"{NEW}\n\n{opening}\n{quote}{OLD}\n"), "a.eml")
    assert thread(document) == [(f"{sender}, 2026-11-12 15:04", [OLD]), (ANN, [NEW])]
    assert document.title == "Price"


@pytest.mark.parametrize(
    "quoted",
    [
        '<div class="gmail_quote"><div class="gmail_attr">On Thu, Nov 12, 2026 at 3:04 PM Bo &lt;<a href="#">'
        'bo@example.com</a>&gt; wrote:<br></div><blockquote class="gmail_quote">{}</blockquote></div>',
        '<blockquote type="cite"><div>2026/11/12 15:04、Bo &lt;bo@example.com&gt;のメール:</div><br>{}</blockquote>',
        '<div style="border-top:solid #E1E1E1 1pt"><p><b>From:</b> Bo &lt;bo@example.com&gt;<br><b>Sent:</b> '
        "Thursday, November 12, 2026 3:04 PM<br><b>To:</b> Ann<br><b>Subject:</b> Price<o:p></o:p></p></div>"
        "<p>&nbsp;</p>{}",
        '<div>-------- Forwarded Message --------<table class="moz-email-headers-table"><tr><th>Subject: </th>'
        "<td>Price</td></tr><tr><th>Date: </th><td>Thu, 12 Nov 2026 15:04:00 +0900</td></tr><tr><th>From: </th>"
        "<td>Bo &lt;bo@example.com&gt;</td></tr></table><br>{}</div>",
    ],
)
def test_an_html_thread_keeps_each_table_with_its_message(quoted):
    table = "<table><tr><td>Shop<td>Units<tr><td>North<td>12<tr><td>South<td>9</table>"
    html = "<p>The price is <s>$70,000</s> $68,000.</p>" + quoted.format(f"<p>{OLD}</p>{table}")
    document = read(eml("The price is $70,000 $68,000.", html), "a.eml")
    assert thread(document) == [("Bo, 2026-11-12 15:04", [OLD]), (ANN, [NEW])]
    assert grids(document) == [[["Shop", "Units"], ["North", "12"], ["South", "9"]]]
    assert document.parts[1].place.headings == ("Bo, 2026-11-12 15:04",)


def test_a_long_thread_is_read_oldest_first():
    text = (
        "Third.\n\nOn 12 Nov 2026, at 15:04, Bo <bo@example.com> wrote:\n> Second.\n>\n"
        "> On 11 Nov 2026, at 09:00, Cy <cy@example.com> wrote:\n>> First.\n"
    )
    assert [lines for _, lines in thread(read(eml(text), "a.eml"))] == [["First."], ["Second."], ["Third."]]


def test_answers_between_quoted_lines_stay_beside_their_questions():
    text = "On 12 Nov 2026, at 15:04, Bo <bo@example.com> wrote:\n> Is tax included?\nNo.\n\n> And delivery?\nYes.\n"
    bo = "Bo, 2026-11-12 15:04"
    assert thread(read(eml(text), "a.eml")) == [
        (bo, ["Is tax included?"]),
        (ANN, ["No."]),
        (bo, ["And delivery?"]),
        (ANN, ["Yes."]),
    ]


def test_a_line_that_is_answered_is_not_read_again_in_the_whole_mail_below():
    text = "> 税込ですか。\n税抜です。\n\nOn 2026/11/12 15:04, 山田 wrote:\n> 見積を拝見しました。\n> 税込ですか。\n"
    assert thread(read(eml(text), "a.eml")) == [
        ("山田, 2026-11-12 15:04", ["見積を拝見しました。", "税込ですか。"]),
        (ANN, ["税抜です。"]),
    ]


def test_several_mails_of_one_thread_give_each_message_once():
    first = eml(OLD, sender="Bo <bo@example.com>", date="Thu, 12 Nov 2026 15:04:00 +0900")
    reply = eml(f"{NEW}\n\nOn 12 Nov 2026, at 15:04, Bo <bo@example.com> wrote:\n> {OLD}\n")
    documents = Index([read(reply, "b.eml"), read(first, "a.eml"), read(OLD, "c.txt")]).documents
    assert list(map(thread, documents)) == [[(ANN, [NEW])], [("Bo, 2026-11-12 15:04", [OLD])], [("", [OLD])]]


def test_a_message_that_is_both_quoted_and_attached_is_read_once():
    earlier = message(OLD, sender="Bo <bo@example.com>", date="Thu, 12 Nov 2026 15:04:00 +0900")
    text = f"{NEW}\n\nOn 12 Nov 2026, at 15:04, Bo <bo@example.com> wrote:\n> The price is\n> $72,000.\n"
    assert thread(read(eml(text, files={"": earlier}), "a.eml")) == [("Bo, 2026-11-12 15:04", [OLD]), (ANN, [NEW])]


@pytest.mark.parametrize(
    "ending",
    [
        "Best regards,\nAnn\n\nAnn Lee | Sales Director\nExample Co., Ltd.\n12 High Street\nT: +1 555 010 0199",
        "-- \nAnn Lee\nExample Inc.\nhttps://example.com",
        "Ann Lee\nSales Director\nTel 03-5550-0199\n\nSent from my iPhone",
        "Thanks,\nA.",
        "よろしくお願いいたします。\n\n━━━━━━━━━━\n株式会社例 営業第2部\n李 杏\n〒100-0001 東京都千代田区千代田1-2-3\n"
        "TEL：03-5550-0199 FAX：03-5550-0198\nE-mail: lee@example.jp\n━━━━━━━━━━",
        "This e-mail and any attachments are confidential and intended solely for\nthe addressee. If you have "
        "received it in error, please delete it.\n\nUnauthorized use is prohibited.",
        "本メールには機密情報が含まれています。\n誤って受信された場合は、送信者にご連絡のうえ削除してください。",
    ],
)
@pytest.mark.parametrize("is_html", [False, True])
def test_signatures_and_disclaimers_are_left_out(ending, is_html):
    text = f"{NEW}\n\n{ending}\n"
    html = "".join(f"<p>{line or '&nbsp;'}</p>" for line in text.split("\n"))
    assert thread(read(eml(html=html) if is_html else eml(text), "a.eml")) == [(ANN, [NEW])]


@pytest.mark.parametrize(
    ("ending", "kept"),
    [
        ("Regards,\nAnn\n\nP.S. The offer ends in March.", "The offer ends in March."),
        ("-- \nAnn Lee\nann@example.com\n\n追伸：納期は3月です。", "納期は3月です。"),
        ("Thanks!\n\nNext steps\n- Sign the contract\n- Book the trial", "Next steps"),
        ("--\nNorth 120\nSouth 95", "South 95"),
        ("----------\n会場：例ホテル\nTEL 03-5550-0199\ninfo@example.jp\n----------", "03-5550-0199"),
        ("Send the order to:\n\nAnn Lee\nann@example.com", "ann@example.com"),
        ("This email is confidential: do not show the floor price to the customer.", "floor price"),
        ("このメールは社内限りです。機密のため転送しないでください。", "社内限り"),
        ("This message was sent in error before: delete it, as the fee is $500.", "$500"),
        ("先ほどのメールは誤って送りました。このメールが正しいので、前の見積は破棄してください。", "前の見積"),
        ("From: Tokyo\nTo: Osaka\nDate: 3 May 2026", "Osaka"),
        ("Discounts\n> 50 units: 5%\n> 100 units: 8%", "> 100 units"),
        ("Owners\nAnn Lee\nBo Chan", "Bo Chan"),
        ("As the auditor wrote:\nNo faults were found.", "As the auditor wrote"),
    ],
)
def test_content_that_looks_like_an_ending_stays(ending, kept):
    document = read(eml(f"{NEW}\n\n{ending}\n"), "a.eml")
    assert {part.place.headings[0] for part in document.parts} == {ANN}
    assert kept in repr(document.parts)


def test_japanese_lines_broken_at_a_pause_are_one_sentence():
    text = "お世話になっております。\n\n3台契約の月額は、\n1台68,000円に\n変わります。\n・保守込み\n・税抜\n"
    assert thread(read(eml(text), "a.eml")) == [
        (ANN, ["3台契約の月額は、1台68,000円に変わります。", "保守込み", "税抜"])
    ]


def test_a_date_at_the_top_of_a_mail_is_content():
    assert thread(read(eml("2027年3月1日\n\nこの日に納品します。"), "a.eml")) == [
        (ANN, ["2027年3月1日", "この日に納品します。"])
    ]
