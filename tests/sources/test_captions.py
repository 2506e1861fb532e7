import pytest

from tests.support.reading import read, texts

TURNS = ["Ann Lee: Sales rose 12% in R&D tools.", "Bo Chan: Good."]
TEAMS = """WEBVTT

NOTE
Recorded for the board

0f3c2a1e-77aa/12-0
00:00:03.000 --> 00:00:05.000
<v Ann Lee>Sales rose 12%
in</v>

0f3c2a1e-77aa/12-1
00:00:05.000 --> 00:00:07.000 align:start
<v Ann Lee>R&amp;D <i>tools</i>.</v> <v.loud Bo Chan>Good.</v>
"""
ZOOM = """WEBVTT

1
00:00:03.000 --> 00:00:05.000
Ann Lee: Sales rose 12% in

2
00:00:05.000 --> 00:00:07.000
Ann Lee: R&D tools.

3
00:00:07.000 --> 00:00:08.000
Bo Chan: Good.
"""
MEET = """1
00:00:03,000 --> 00:00:05,000
(Ann Lee)
Sales rose 12% in R&D tools.

2
00:00:07,000 --> 00:00:08,000
(Bo Chan)
Good.
"""
SUBVIEWER = (
    "0:00:03.000,0:00:05.000\n(Ann Lee)\nSales rose 12% in R&D tools.\n\n0:00:07.000,0:00:08.000\n(Bo Chan)\nGood."
)


@pytest.mark.parametrize("text", [TEAMS, ZOOM, MEET, SUBVIEWER], ids=["teams", "zoom", "meet", "subviewer"])
@pytest.mark.parametrize(("name", "encoding"), [("a.vtt", "utf-8-sig"), ("a.srt", "utf-8"), ("a.txt", "utf-16")])
def test_a_transcript_is_its_speakers_and_their_words(text, name, encoding):
    assert texts(read(text.replace("\n", "\r\n").encode(encoding), name)) == TURNS


def srt(*cues):
    return "".join(f"{at}\n00:00:{at:02},000 --> 00:00:{at:02},900\n{cue}\n\n" for at, cue in enumerate(cues, 1))


@pytest.mark.parametrize(
    ("cues", "passages"),
    [
        (["{\\an8}<font color=red>If</font> a < 3 and b > 2, stop."], ["If a < 3 and b > 2, stop."]),
        (["We sold", "418", "units."], ["We sold 418 units."]),
        (["It was in 2025", "300 people came."], ["It was in 2025", "300 people came."]),
        (["山田：売上は", "山田：三億円です。", "佐藤：はい。"], ["山田: 売上は三億円です。", "佐藤: はい。"]),
        (["[Music]", "(laughs) Yes.", "[Music]", "(laughs) No."], ["[Music] (laughs) Yes. [Music] (laughs) No."]),
        (["Ann: Ready?", "0412 山田: はい。"], ["Ann: Ready?", "0412 山田: はい。"]),
        (["- Ready?\n- Yes."], ["Ready?", "Yes."]),
        (
            ["We start at 10:30.", "One thing: be early.", "Thanks."],
            ["We start at 10:30. One thing: be early. Thanks."],
        ),
        (["sales rose", "sales rose\nby 12%", "by 12%\nin June"], ["sales rose by 12% in June"]),
        (["<ruby>髙田<rt>たかだ</rt></ruby>です。"], ["髙田です。"]),
    ],
)
def test_the_words_are_kept_whole(cues, passages):
    assert texts(read(srt(*cues), "a.srt")) == passages


def test_every_passage_of_a_long_speech_names_its_speaker():
    passages = texts(read(srt(*(f"Ann: Shop {shop} sold more than it did a year ago." for shop in range(30))), "a.srt"))
    assert len(passages) > 2
    assert all(passage.startswith("Ann: Shop") and passage.count("Ann") == 1 for passage in passages)


def test_an_agenda_with_arrows_is_no_transcript():
    assert texts(read("10:00 --> 11:00 We review sales.", "a.txt")) == ["10:00 --> 11:00 We review sales."]
