"""Flows are boxes and real connectors, which cross no text and lose none."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from draftdeck.deck import Columns, Deck, Flow, Link, Paragraph, Slide
from draftdeck.making.render import render_deck
from tests.support.connectors import assert_well_joined, connectors_of, named
from tests.support.rendered import cells_of, reopened, squeezed
from tests.support.visuals import rendered

APPROVAL = "申請 -> 確認", "確認 -> 支払い: 承認", "確認 -> 修正: 差し戻し", "修正 -> 申請"


def flow(*links):
    return "\n".join(["## T\n::: flow", *(f"- {link}" for link in links), ":::\n"])


def boxes_of(slide):
    return {squeezed(shape.text): shape for shape in named(slide, "Step", "Decision")}


def middle_of(shape):
    return round(shape.left + shape.width / 2, -2), round(shape.top + shape.height / 2, -2)


def test_the_main_path_is_a_row_and_a_branch_hangs_below_its_decision():
    (slide,), warnings = rendered(flow(*APPROVAL))
    start, decision, end, branch = (middle_of(boxes_of(slide)[name]) for name in ("申請", "確認", "支払い", "修正"))

    assert start[1] == decision[1] == end[1] < branch[1]
    assert start[0] < decision[0] == branch[0] < end[0]
    assert [shape.text for shape in named(slide, "Decision")] == ["確認"]
    assert [shape.text for shape in named(slide, "Label")] == ["承認", "差し戻し"]
    assert len(slide.element.xpath("//p:cxnSp//a:tailEnd")) == 4
    assert warnings == ()
    assert_well_joined(slide)


def test_parallel_steps_share_a_column_in_the_order_of_their_writing():
    (slide,), _ = rendered(flow(*(f"Order -> {name} -> Ship" for name in "ABC")))
    places = [middle_of(boxes_of(slide)[name]) for name in "ABC"]

    assert len({x for x, _ in places}) == 1
    assert places == sorted(places)


def test_a_long_chain_turns_back_in_a_second_row():
    (slide,), _ = rendered(flow(" -> ".join(f"Stage {n}" for n in range(12))))

    assert len({shape.top for shape in boxes_of(slide).values()}) in (2, 3)
    assert all(len(joined.points) == 2 for joined in connectors_of(slide))


def test_a_box_is_one_however_it_is_emphasised_and_a_repeated_arrow_keeps_its_labels():
    (slide,), _ = rendered(flow("A -> **B**: post", "A -> B: fax", "B -> B: retry"))

    assert sorted(joined.names for joined in connectors_of(slide)) == [("A", "B"), ("B", "B")]
    assert [shape.text for shape in named(slide, "Label")] == ["post / fax", "retry"]
    assert_well_joined(slide)


def test_two_flows_on_a_slide_each_join_their_own_boxes():
    (slide,), _ = rendered(flow("A -> B") + "::: flow\n- C -> D\n:::")

    assert [joined.names for joined in connectors_of(slide)] == [("A", "B"), ("C", "D")]


def test_a_flow_that_is_too_large_becomes_a_table_with_a_warning():
    slides, warnings = rendered(flow(*(f"Step {n} -> Step {n + 1}: if {n}" for n in range(30))))

    assert [row for slide in slides for row in cells_of(slide)[1:]] == [
        [f"Step {n}", f"Step {n + 1}", f"if {n}"] for n in range(30)
    ]
    assert "listed in a table" in warnings[0]


@st.composite
def flows(draw):
    """Each box hangs on a recent one, and then come a few arrows between any two."""
    count = draw(st.integers(2, 10))
    names = [
        f"{draw(st.sampled_from(['Check', '上長の確認', 'Send the fix', '見積もりを作成する']))}{n}"
        for n in range(count)
    ]
    pairs = [(max(0, n - draw(st.sampled_from([1, 1, 1, 2, 3]))), n) for n in range(1, count)]
    pairs += draw(st.lists(st.tuples(*[st.integers(0, count - 1)] * 2), max_size=3))
    labels = st.sampled_from(["", "", "", "No", "差し戻し", "over the limit"])
    return Flow(links=[Link(source=names[a], target=names[b], label=draw(labels)) for a, b in dict.fromkeys(pairs)])


@pytest.mark.slow
def test_any_flow_is_joined_and_whole_and_most_are_drawn():
    drawn = []

    @settings(max_examples=40)
    @given(flows(), st.sampled_from([False, False, False, True]))
    def check(flow, is_narrow):
        blocks = [Columns(columns=[[flow], [Paragraph(text="x")]])] if is_narrow else [flow]
        result = render_deck(Deck(slides=[Slide(title="T", blocks=blocks)]))
        slide = reopened(result).slides[0]
        drawn.append(not result.warnings)
        if result.warnings:
            assert cells_of(slide)[1][:2] == [flow.links[0].source, flow.links[0].target]
            return
        assert_well_joined(slide)
        assert not slide.element.xpath("//a:r/a:rPr[@sz < 1200]")
        assert sorted(joined.names for joined in connectors_of(slide)) == sorted(
            (squeezed(link.source), squeezed(link.target)) for link in flow.links
        )
        assert [squeezed(shape.text) for shape in named(slide, "Label")] == [
            squeezed(link.label) for link in flow.links if link.label
        ]

    check()
    assert sum(drawn) > 0.8 * len(drawn)
