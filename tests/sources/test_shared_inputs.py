"""The shared files that were once misread."""

import json

import pytest

from draftdeck.making.sources import transcript
from tests.support.places import SHARED, needs_shared
from tests.support.reading import grids, read, tables

INPUTS = SHARED / "inputs"
pytestmark = needs_shared


def read_input(name):
    return read((INPUTS / name).read_bytes(), name)


@pytest.mark.parametrize(("folder", "skipped"), [("misread", ".pdf"), ("misread-more", ())])
def test_each_kind_prints_what_it_must_and_nothing_that_it_must_not(folder, skipped):
    cases = json.loads((INPUTS / folder / "cases.json").read_text())
    for name in (name for name in cases if not name.endswith(skipped)):
        text = transcript(read_input(f"{folder}/{name}"))
        assert [wanted for wanted in cases[name]["present"] if wanted not in text] == [], name
        assert [unwanted for unwanted in cases[name]["absent"] if unwanted in text] == [], name


def test_government_statistics():
    found = {table.place.headings[0]: table for table in tables(read_input("public/police-statistics-ja.xlsx"))}

    assert len(found) == 29
    assert found["表1-2"].header[1:3] == ("発生件数（速報値）", "発生件数（速報値） 1日平均")
    assert found["表1-2"].rows[5] == ("6月", *[""] * 12)
    assert (found["表2-5"].header[2], found["表2-5"].rows[7][:3]) == (
        "平成 22年 (2010)",
        ("10～19歳", "自動車乗車中", "27"),
    )
    assert found["表4-1"].rows[0][:3] == ("北海道", "札幌", "312")


def test_neighbouring_and_nested_tables():
    assert [len(grid[0]) for grid in grids(read_input("public/neighbouring-tables.xlsx"))] == [3, 4, 3, 3, 3, 3]
    assert [["A", "B", "C"], ["Cell 1", "Cell 2", "Cell 3"]] in grids(read_input("public/rich-cells.docx"))
