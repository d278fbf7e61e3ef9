"""A misspelt name gets the names that were meant."""

import pytest
from click.testing import CliRunner

from featurekit.cli import main
from featurekit.courses import default_course
from featurekit.settings import BadSettings, near, settings_for


@pytest.mark.parametrize(
    ("name", "known", "offer"),
    [
        ("PRICE", ["price", "hour"], "Try: price"),
        ("price", ["Price ", "PRICE", 0], "Try: 'Price ', PRICE"),
        ("cost", ["hour", 0], "Try: hour, 0"),
        ("cost", [], ""),
    ],
)
def test_near_names_are_offered_and_else_all(name, known, offer):
    assert near(name, known) == offer


@pytest.mark.parametrize(
    ("code", "offer"), [("ua", "uk"), ("UK", "uk"), ("english", "en"), ("fr", "en, uk")]
)
def test_a_misspelt_language_gets_the_same_offer_wherever_it_is_given(code, offer, tmp_path):
    said = f"there is no language '{code}'. Try: {offer}"
    result = CliRunner().invoke(main, ["hint", "--lang", code])
    assert result.exit_code == 2 and result.output.endswith(said + "\n")
    (tmp_path / "featurekit.toml").write_text(f'lang = "{code}"')
    with pytest.raises(BadSettings, match=f"featurekit.toml: {said}$"):
        settings_for(tmp_path)
    with pytest.raises(BadSettings, match=f"{said}$"):
        default_course().language(code)
