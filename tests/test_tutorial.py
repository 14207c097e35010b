"""The tutorial can be followed to the letter, and ends with the game in examples/."""

import re
from pathlib import Path

import pytest

from tests.books import EXAMPLES
from tests.manual import DOCS, Reader, shows


@pytest.fixture(autouse=True)
def _as_a_reader_would_see_it(cli, monkeypatch):
    monkeypatch.delenv("RULESDSL_AUTHOR")


def test_the_tutorial_followed_in_an_empty_folder_gives_the_example_game(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Reader(cli).follow(DOCS / "tutorial.md")
    for name in ("bridges/bridges.rules", "bridges/intro.yaml", "bridges_errata.rules"):
        assert Path(name).read_text(encoding="utf-8") == (EXAMPLES / name).read_text(encoding="utf-8")
    assert len(Path("bridges/bridges.rules").read_text(encoding="utf-8").splitlines()) < 120
    drawn, shown = (
        path.read_text(encoding="utf-8") for path in (Path("demolition.svg"), DOCS / "images" / "demolition.svg")
    )
    assert re.findall(r">([^<\n]+)<", drawn) == re.findall(r">([^<\n]+)<", shown) != []


@pytest.mark.parametrize(
    ("shown", "fits"),
    [("a\nb\nc", True), ("a\n…", True), ("…\nb\n…", True), ("a\nc", False), ("…\nb", False), ("", False)],
)
def test_shown_output_must_be_whole_but_for_its_dots(shown, fits):
    assert shows("a\nb  \nc\n", shown) == fits
