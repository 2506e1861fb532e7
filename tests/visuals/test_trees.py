"""Trees join every box to its parent, in the form that suits their text, and continue by branches."""

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.connectors import assert_well_joined, connectors_of, named
from tests.support.rendered import squeezed
from tests.support.visuals import rendered, texts


def tree(*items):
    return "\n".join(["## T\n::: tree", *(f"{'    ' * level}- {text}" for level, text in items), ":::\n"])


def parents_and_children(items):
    path, pairs = [], set()
    for level, text in items:
        path[level:] = [squeezed(text)]
        pairs |= {tuple(path[-2:])} if level else set()
    return pairs


def test_an_organisation_goes_top_down_with_a_detail_under_its_name():
    (slide,), warnings = rendered(tree((0, "社長"), (1, "営業本部：山田"), (1, "技術本部：佐藤")))
    head, left, right = named(slide, "Box")

    assert texts(slide) == ["社長", "営業本部\n山田", "技術本部\n佐藤"]
    assert head.top < left.top == right.top
    assert abs(2 * head.left + head.width - left.left - right.left - right.width) < 100
    assert ([joined.sites for joined in connectors_of(slide)], warnings) == ([(2, 0)] * 2, ())


def test_a_logic_tree_of_statements_goes_from_the_left():
    (slide,), _ = rendered(
        tree((0, "Double the profit"), (1, "Sell service contracts with every machine"), (1, "Save"))
    )

    assert [joined.sites for joined in connectors_of(slide)] == [(3, 1)] * 2


def test_many_departments_hang_under_their_divisions():
    items = [(0, "社長")]
    for division in range(4):
        items += [(1, f"第{division}本部"), *((2, f"第{division}{n}営業部") for n in range(4))]
    (slide,), _ = rendered(tree(*items))

    assert [joined.sites for joined in connectors_of(slide)].count((1, 1)) == 16
    assert_well_joined(slide)


def test_a_large_tree_continues_with_its_root_once_on_each_slide():
    items = [(0, "Group")]
    for division in range(7):
        items += [(1, f"Division {division}"), *((2, f"Department {division}.{n}") for n in range(11))]
    slides, warnings = rendered(tree(*items))

    assert [texts(slide).count("Group") for slide in slides] == [1] * len(slides)
    assert {joined.names for slide in slides for joined in connectors_of(slide)} == parents_and_children(items)
    assert "continues by branches" in warnings[0]


def test_a_tree_with_an_essay_in_it_becomes_a_list_with_a_warning():
    slides, warnings = rendered(tree((0, "Root"), (1, "word " * 400)))

    assert " ".join(text for slide in slides for text in texts(slide)).count("word") == 400
    assert "as a list" in warnings[0]


names = st.sampled_from(["Sales", "品質保証部", "Working capital", "遠隔診断で出張の回数を減らす"])


@settings(max_examples=30)
@given(st.lists(st.tuples(st.sampled_from([0, 1, 1, 2, 2, 2, 3, 3, 4]), names), min_size=1, max_size=24))
def test_any_tree_is_joined_and_whole(written):
    items = []
    for number, (level, name) in enumerate(written):
        items.append((min(level, items[-1][0] + 1 if items else 0), f"{name}{number}"))
    slides, _ = rendered(tree(*items))

    assert {squeezed(box.text) for slide in slides for box in named(slide, "Box")} == {squeezed(t) for _, t in items}
    assert {joined.names for slide in slides for joined in connectors_of(slide)} == parents_and_children(items)
    for slide in slides:
        assert_well_joined(slide)
        assert not slide.element.xpath("//a:r/a:rPr[@sz < 1200]")
