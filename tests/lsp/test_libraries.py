"""The editor sees through `use`."""

import pytest
from lsprotocol import types

from tests.book.test_imports import GAME, MORALE
from tests.lsp.test_completion import items
from tests.lsp.test_navigation import definition, hover

WAR, LIBRARY = "game.rules", "morale.rules"
CALL = "return morale.needed(squad) + morale.bonus"
TEXT = f"{GAME}    Piece = Squad\n\nflowchart f(squad: Squad) -> Int:\n    {CALL}\n"


@pytest.fixture(autouse=True)
def _with_a_library(editor):
    for name, text in ((LIBRARY, MORALE), (WAR, TEXT)):
        editor.type(name, text)
        editor.save(name)


def test_a_librarys_names_are_offered_after_its_dot_and_in_full_before_it(editor):
    offered = set(items(editor, WAR, "return morale.‸", CALL))
    assert {"needed", "bonus", "check", "checks", "rating"} <= offered and not {"f", "squad", "count"} & offered
    assert "morale.needed" in items(editor, WAR, "return ‸", "return morale.")


def test_libraries_are_offered_after_use_and_what_can_be_bound_under_it(editor):
    assert {"bonus", "needed", "broken"} <= set(items(editor, WAR, "    ‸", "    Piece = Squad"))
    assert {"morale", "zones", "supply"} <= set(items(editor, WAR, "use ‸", "use morale:"))


def test_hover_and_definition_lead_into_it(editor):
    assert hover(editor, WAR, "morale.bo‸nus")[1] == "Morale bonus — in morale"
    assert definition(editor, WAR, "morale.nee‸ded")[0].startswith("morale.rules: define «needed»")
    assert definition(editor, WAR, "use mor‸ale")[0].startswith("morale.rules: library «morale»")


@pytest.mark.parametrize(("marked", "old"), [("unit Sq‸uad", "Squad"), ("morale.nee‸ded", "needed")])
def test_a_rename_reaches_both_files(editor, marked, old):
    changes = editor.ask("textDocument/rename", types.RenameParams(**editor.at(WAR, marked), new_name="other")).changes
    texts = {LIBRARY: MORALE, WAR: TEXT} | {editor.name(uri): editor.apply(uri, it) for uri, it in changes.items()}
    assert texts == {LIBRARY: MORALE.replace(old, "other"), WAR: TEXT.replace(old, "other")}
