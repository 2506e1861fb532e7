from tests.support.branches import MARKS, all_text, branch_model, memo, traces, workbook


def test_write_deck_returns_a_file_for_each_value(chain):
    result = chain.write_deck(branch_model(), [workbook(), memo()], each="Branch")

    assert list(result.files) == [f"sales - {branch}.pptx" for branch in MARKS]
    assert (result.variables["job"]["slides"], result.variables["markdown"]) == (14, "")
    for deck in result.variables["decks"]:
        assert deck["value"] in deck["markdown"]
        assert traces(all_text(result.files[deck["filename"]]) + deck["markdown"], deck["value"]) == set()
