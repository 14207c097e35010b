import subprocess
import sys

import pytest
from lark.exceptions import GrammarError

from rulesdsl.base import disk_cache
from rulesdsl.base.bundled import GRAMMAR
from rulesdsl.syntax import lalr_tables
from rulesdsl.syntax.builders.declarations import DeclarationBuilder

SMALL = 'top: "a"\nlone_expression: "b"\nlone_type: "c"\n'


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("RULESDSL_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_grammar_has_no_conflict_and_a_method_for_every_rule():
    made = lalr_tables.make(GRAMMAR.read_text(encoding="utf-8"))
    methods = {each.method for each in made.productions} - {lalr_tables.PASS_ON, lalr_tables.SPLICE}
    assert methods == {name for name in dir(DeclarationBuilder) if not name.startswith("_")} - {"cited", "complain"}


def test_conflict_would_be_refused():
    with pytest.raises(GrammarError, match="Shift/Reduce"):
        lalr_tables.make(SMALL.replace('"a"', 'sum\nsum: sum "+" sum | "a"'))


def test_second_load_comes_from_the_cache(folder, monkeypatch):
    first = lalr_tables.load(SMALL)
    monkeypatch.delattr(lalr_tables, "make")
    assert lalr_tables.load(SMALL) == first


def test_changed_grammar_is_not_served_from_the_cache(folder):
    lalr_tables.load(SMALL)
    assert lalr_tables.load(SMALL.replace('"a"', '"z"')).keywords == ["b", "c", "z"]


@pytest.mark.parametrize("damage", [lambda _: b"", lambda old: old[:-9], lambda old: old.replace(b'"a"', b'"z"')])
def test_damaged_cache_is_made_again(folder, damage):
    lalr_tables.load(SMALL)
    (file,) = folder.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert lalr_tables.load(SMALL).keywords == ["a", "b", "c"]
    assert disk_cache.read(file.name)


def test_cache_that_cannot_be_written_is_harmless(folder):
    folder.write_text("a file where the folder should be")
    assert lalr_tables.load(SMALL).keywords == ["a", "b", "c"]


def test_lark_is_not_imported_once_the_tables_are_cached(folder):
    script = "import sys; from rulesdsl.syntax import parser; parser.parse_file(parser.Source('a', 'sides a'));"
    command = [sys.executable, "-c", script + "print('lark' in sys.modules)"]
    runs = [subprocess.check_output(command, text=True).strip() for _ in range(2)]
    assert runs == ["True", "False"]
