"""Windows' code pages for Central Europe, Turkey and the Baltic states, beside the western one."""

import pytest

from draftdeck.text import decode


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Miasto;Sprzedaż\nŁódź;12\nKraków;15\nGdańsk;9\n", "cp1250"),
        ("Tržby vzrostly o 12 % díky novým zákazníkům v Plzni.\n", "cp1250"),
        ("Város;Árbevétel\nGyőr;12\nPécs;4\n", "cp1250"),
        ("Şehir;Satış\nİstanbul;12\nMuğla;3\n", "cp1254"),
        ("Miestas;Pardavimų suma\nŠiauliai;12\nPanevėžys;4\n", "cp1257"),
        ("Pārdošanas apjomi Rīgā un Liepājā pieauga par 12%.\n", "cp1257"),
        ("Item,Cost\nPen,£5\nInk,£12\n", "cp1252"),
        ("Room,Area\nHall,12 m²\n", "cp1252"),
        ("Ville,Coût\nOrléans,€5\n", "cp1252"),
        ("Århus,12\nKøbenhavn,4\n", "cp1252"),
        ("Café’s “best” – 5°C\n", "cp1252"),
        ("売上,12\n", "cp932"),
    ],
)
def test_each_is_read_right_and_only_a_less_usual_one_is_named(text, encoding, line_end):
    warnings = []

    assert decode(text.replace("\n", line_end).encode(encoding), "a.csv", warnings.append) == text
    assert [encoding in warning for warning in warnings] == ([] if encoding in ("cp1252", "cp932") else [True])
