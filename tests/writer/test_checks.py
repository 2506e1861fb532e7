import pytest

from draftdeck.making.writer.quick.checks import Evidence, line_faults, list_faults
from draftdeck.text import figure_sizes

ENGLISH = Evidence(
    [
        "The support desk handled 48,200 tickets in the third quarter, up 18% from the second.",
        "The median time to first reply rose from 3.1 hours to 5.4 hours, and satisfaction fell from 4.4 to 4.1.",
        "Hiring eight more agents would cost $410,000 a year.",
        "Outsourcing evenings would cost $260,000 a year, but the vendor cannot see billing records.",
        "Agency staff cover a quarter of all hours.",
        "We ran twelve mobile robots for six weeks, after 10 working days of set-up.",
        "In November the Osaka team sent sign-in tickets to a chat assistant.",
    ],
    "Customer support review",
    "en-US",
)
JAPANESE = Evidence(
    [
        "不良率は1.8％から1.1％に下がり、設備稼働率は71％から78％に上がった。",
        "自動検査装置を2台導入し、初期費用は4,800万円である。",
        "10月に装置を発注する。",
        "生産量は前年同期比12％増で、保守費は年300万円、応募者の3割が女性である。",
        "手書きの伝票は15%が読み取れず、各棟に端末を5台ずつ置く。",
        "稼働が安定するまでに9週間かかる。",
    ],
    "生産性改善報告",
    "ja-JP",
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$1.9M, 1,900,000 and 190万円", {1_900_000}),
        ("1億2,000万円", {120_000_000}),
        ("１２％増の８６万個", {12, 860_000}),
        ("twenty-five agents, one owner", {25}),
        ("3 months and 5 minutes", {3, 5}),
        ("△35億円", {3_500_000_000}),
        ("in November and 10月", set()),
        ("3,5 Prozent", {3.5}),
    ],
)
def test_figures_are_read_whatever_their_spelling(text, expected):
    assert figure_sizes(text) == expected


@pytest.mark.parametrize(
    ("evidence", "text"),
    [
        (ENGLISH, "48,200 tickets in Q3, up 18% on Q2"),
        (ENGLISH, "First reply slowed from 3.1 to 5.4 hours"),
        (ENGLISH, "Hiring 8 agents: $410K a year"),
        (ENGLISH, "Vendor has no access to billing records"),
        (ENGLISH, "Ticket Volume Strains The Support Desk"),
        (ENGLISH, "Sign-in tickets sent to a chat assistant"),
        (ENGLISH, "48,200 tickets handled by the support desk"),
        (ENGLISH, "Osaka piloted the chat assistant in Nov"),
        (ENGLISH, "12 robots ran for 6 weeks"),
        (ENGLISH, "Set-up: 10 days"),
        (ENGLISH, "Agency staff: 25% of hours"),
        (JAPANESE, "生産量は前年より12%増"),
        (JAPANESE, "応募者の30%が女性"),
        (JAPANESE, "不良率が1.1%へ低下"),
        (JAPANESE, "各棟に端末5台"),
        (JAPANESE, "検査装置二台に4800万円"),
    ],
)
def test_a_faithful_paraphrase_passes(evidence, text):
    assert list(evidence.faults(text)) == []


@pytest.mark.parametrize(
    ("evidence", "text", "fault"),
    [
        (ENGLISH, "The desk handled 49,200 tickets", '"49,200" is not in the source'),
        (ENGLISH, "First reply rose to 5.4 days", '"5.4 days" is not in the source'),
        (ENGLISH, "Satisfaction fell 4.1%", '"4.1%" is not in the source'),
        (ENGLISH, "Mobile robots ran 12 weeks", '"12 weeks" is not in the source'),
        (JAPANESE, "前年の生産量は12%増", 'the source says nothing of "前年" itself'),
        (ENGLISH, "Hiring nine agents", '"nine" is not in the source'),
        (ENGLISH, "The chat assistant started in December", '"December" is not in the source'),
        (ENGLISH, "Sign-in tickets go to the assistant, says Tanaka", 'the name "Tanaka" is not in the source'),
        (ENGLISH, "The support desk handled tickets in SAP", 'the name "SAP" is not in the source'),
        (ENGLISH, "Outsourcing would cost $410,000 a year", '"$410,000" belongs to something else in the source'),
        (ENGLISH, "Satisfaction rose to 4.1", "reverses the source"),
        (ENGLISH, "First reply: 5.4 hours, down from 3.1 hours", "reverses the source"),
        (ENGLISH, "Eight more agents approved", "tells a request as a decision"),
        (JAPANESE, "装置の発注は承認済み", "tells a request as a decision"),
        (ENGLISH, "The vendor can see billing records", 'drops a "not"'),
        (ENGLISH, "Morale improved thanks to flexible schedules", "is not what the source says"),
        (JAPANESE, "手書き伝票の読み取りは15%、残りは読めない", 'drops a "not"'),
        (JAPANESE, "9週間の安定稼働", "is not what the source says"),
        (JAPANESE, "初期費用は4,800億円", "is not in the source"),
        (JAPANESE, "11月に装置を発注", '"11月" is not in the source'),
        (JAPANESE, "田中部長が装置を発注", 'the name "田中" is not in the source'),
        (JAPANESE, "不良率は78％", "belongs to something else"),
    ],
)
def test_what_the_source_does_not_say_is_found(evidence, text, fault):
    assert any(fault in found for found in evidence.faults(text))


def test_a_translation_is_held_to_the_figures_alone():
    evidence = Evidence(JAPANESE.sentences, "", "en-US", translated=True)
    assert list(evidence.faults("Order two machines for ¥48 million in October")) == []
    assert list(evidence.faults("Order them for ¥4.8 million")) == ['"¥4.8 million" is not in the source']


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Costs rose by 18% and",
        "Costs rose from 3 to",
        "Costs (in the first",
        "費用が",
        "装置装置装置装置装置",
        '"}]',
    ],
)
def test_a_cut_off_or_garbled_line_is_found(text):
    assert list(line_faults(text))


@pytest.mark.parametrize(
    "text",
    [
        "Costs reached $1,000,000,000,000",
        "Option A",
        "顧客満足度が向上",
        "What we asked for",
        "Who we report to",
        "A team to work with",
        "Where we are",
        "装置を導入するもの",
    ],
)
def test_a_whole_line_passes(text):
    assert list(line_faults(text)) == []


def test_a_repeat_is_found_but_not_a_parallel_point():
    assert list(list_faults(["Approve the budget", "The budget is approved"]))
    assert not list(list_faults(["Sales were 120 in July", "Sales were 135 in August"]))


def test_points_in_another_script_are_found():
    assert list(list_faults(["Defects fell sharply"], "ja-JP")) == ["it is in the wrong language"]


@pytest.mark.parametrize(
    ("evidence", "point", "lost"),
    [
        (ENGLISH, "Hiring: $410,000", True),
        (ENGLISH, "Hiring: $410K annually", False),
        (ENGLISH, "Hiring: $410,000/yr", False),
        (JAPANESE, "保守費は300万円、回収は2.6年", True),
        (JAPANESE, "保守費は年間300万円", False),
        (JAPANESE, "初期費用は4,800万円", False),
    ],
)
def test_a_recurring_cost_keeps_its_period(evidence, point, lost):
    assert bool(list(evidence.lost_periods(point))) == lost


COSTS = Evidence(
    [
        "The assistant costs $180,000 in the first year and $95,000 a year after that.",
        "Annual fees are $7,000 for support and $3,000 for hosting.",
        "Agents spend about six minutes on a ticket, and repairs cost more than $800.",
        "The queue stretched from 26 calls to 38.",
        "Customers wait no more than 9 days.",
        "初年度は500万円、保守費は月20万円で、見逃しは約2倍である。",
    ],
    "",
    "en-US",
)


@pytest.mark.parametrize(
    ("point", "is_refused"),
    [
        ("Assistant: $180,000/year", True),
        ("Assistant: $180K per year, then $95K", True),
        ("Annual cost of the assistant: $180,000", True),
        ("Assistant: $95,000 a month after that", True),
        ("初年度は年500万円", True),
        ("保守費は年間20万円", True),
        ("Assistant: $180,000 in year one, $95,000/yr after", False),
        ("Hosting: $3,000 a year", False),
        ("保守費は月額20万円", False),
    ],
)
def test_an_amount_gains_no_period_that_the_source_does_not_give_it(point, is_refused):
    assert any("does not say" in fault for fault in COSTS.faults(point)) == is_refused


@pytest.mark.parametrize(
    ("point", "restored"),
    [
        ("Agents spend 6 minutes", "Agents spend about 6 minutes"),
        ("Repairs: $800", "Repairs: more than $800"),
        ("Assistant: $180,000/year, $95,000/year after", "Assistant: $180,000 in the first year, $95,000/year after"),
        ("Wait: 9 days", "Wait: no more than 9 days"),
        ("Assistant afterwards: $95,000", "Assistant afterwards: $95,000 a year"),
        ("Queue: 26 to 38 calls", "Queue: from 26 to 38 calls"),
        ("保守費20万円", "保守費月20万円"),
        ("見逃しは2倍", "見逃しは約2倍"),
        ("Agents spend ~6 minutes; repairs over $800; fees $7,000", None),
    ],
)
def test_a_figure_gets_back_what_qualified_it(point, restored):
    assert COSTS.restored(point) == (restored or point)


@pytest.mark.parametrize(
    ("sentence", "quarters"),
    [
        ("Orders rose in the third quarter, and were flat in the second.", {2, 3}),
        ("Orders rose in the third quarter, after our first shop and a second warehouse opened.", {3}),
        ("Orders rose in the fourth quarter, and the 2nd shift was added.", {4}),
        ("Orders rose in the first and second quarters, and again in Q4.", {1, 2, 4}),
        ("第3四半期は受注が増え、2番目の倉庫を開いた。", {3}),
    ],
)
def test_an_ordinal_that_counts_something_else_names_no_quarter(sentence, quarters):
    evidence = Evidence([sentence], "", "en-US", translated=True)

    assert {number for number in range(1, 5) if not list(evidence.faults(f"Orders in Q{number}"))} == quarters


def test_the_number_of_a_period_is_no_rounding_of_an_amount():
    evidence = Evidence(
        [
            "The plant shipped 9,400 pumps in the second quarter, up 7%.",
            "The wait for parts fell from 2.2 to 1.6 days.",
        ],
        "",
        "en-US",
    )

    assert list(evidence.faults("Pumps shipped rose 7% in Q2")) == []
