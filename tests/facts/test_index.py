import pytest

from draftdeck.making.facts.dossier import Dossier
from draftdeck.making.facts.index import Index
from draftdeck.making.sources import read_document


@pytest.mark.parametrize(
    "look_through",
    [lambda index: Dossier(list(index.excerpts.values())).unbacked("7 pumps"), lambda index: index.search("pumps", 1)],
    ids=["figures", "words"],
)
def test_the_first_look_through_a_whole_source_pauses_at_each_passage(look_through):
    text, pauses = "".join(f"Site {site} shipped pumps.\n\n" for site in range(50)), []
    index = Index([read_document(text.encode(), "sites.md")], lambda: pauses.append(None))
    assert len(index.excerpts) == 50
    pauses.clear()

    look_through(index)

    assert len(pauses) >= 50
