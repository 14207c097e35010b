"""Compiled programs are kept between commands, and never trusted further than they should be."""

import os
import pickle
import subprocess
import sys

import pytest

from rulesdsl.base import disk_cache
from rulesdsl.base.diagnostics import RulesError
from rulesdsl.base.source import Source
from rulesdsl.book.code import Call, Local
from rulesdsl.engine.program import Mode
from rulesdsl.project.project import Project
from rulesdsl.workbench.book_cache import BookCache
from rulesdsl.workbench.served_books import served_books
from tests.books import finished
from tests.conftest import EXAMPLES

LIST_IMPORTS = "import sys; from rulesdsl.cli.main import invoke; invoke(sys.argv[1:]); print(*sys.modules)"
HEAVY = {"lark", "rulesdsl.syntax.parser", "rulesdsl.book.check", "prompt_toolkit", "chardet", "ruamel.yaml"}
HEAVY |= {"rulesdsl.syntax.tree", "rulesdsl.book.code", "rulesdsl.engine.lower"}


def giving(number):
    return f"flowchart go() -> Int:\n    return {number}\n"


@pytest.mark.parametrize("command", ["run", "step"])
def test_a_warm_start_imports_no_part_of_the_compiler(write_book, command):
    book, _beside_it = write_book(giving(41)), write_book("", "other")

    def words_printed():
        arguments = [sys.executable, "-c", LIST_IMPORTS, command, book, "go"]
        environment = {**os.environ, "PYTHONPATH": str(EXAMPLES.parent)}
        return set(subprocess.check_output(arguments, stdin=subprocess.DEVNULL, env=environment, text=True).split())

    cold, warm = words_printed(), words_printed()
    assert {"41.", "rulesdsl.syntax.parser", "rulesdsl.book.check"} <= cold
    assert "41." in warm and HEAVY.isdisjoint(warm)


def test_an_edit_is_noticed_even_in_a_base_and_with_the_same_size_and_time(cli, write_book, tmp_path):
    base, layer = write_book(giving(1)), tmp_path / "layer.rules"
    layer.write_text('rulebook layer "Layer" extends "small.rules"\n')
    assert cli("run", layer, "go", "--json").json["result"] == 1
    before = base.stat()
    write_book(giving(2))
    os.utime(base, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert cli("run", layer, "go", "--json").json["result"] == 2


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-9], lambda data: data[:-9] + b"x" * 9])
def test_a_damaged_entry_is_replaced(cli, write_book, tmp_path, monkeypatch, damage):
    monkeypatch.setenv("RULESDSL_CACHE", str(tmp_path / "cache"))
    book = write_book(giving(7))
    cli("run", book, "go")
    [entry] = (tmp_path / "cache").glob("program-*")
    entry.write_bytes(damaged := damage(entry.read_bytes()))
    assert cli("run", book, "go", "--json").json["result"] == 7
    assert entry.read_bytes() != damaged


def test_a_cache_that_cannot_be_written_costs_only_time(cli, write_book, monkeypatch):
    book = write_book(giving(7))
    monkeypatch.setenv("RULESDSL_CACHE", str(book / "under a file"))
    assert cli("run", book, "go", "--json").json["result"] == 7


def test_an_expression_is_not_joined_to_a_program_from_before_an_edit(write_book):
    book = str(write_book("const a = 1\n"))
    Project(book).program(Mode())
    project = Project(book)
    program = project.program(Mode())
    write_book("const b = 2\nconst a = 1\n")
    with pytest.raises(RulesError, match="has been edited"):
        project.function(program, Source("show", "a"), [], {})


def test_what_another_user_writes_to_the_cache_is_not_read(tmp_path, monkeypatch):
    monkeypatch.setenv("RULESDSL_CACHE", str(tmp_path / "shared"))
    monkeypatch.setattr("platformdirs.user_state_path", lambda *_, **__: tmp_path / user)
    user = "first"
    disk_cache.write("entry", b"code")
    assert disk_cache.read("entry") == b"code"
    user = "second"
    assert disk_cache.read("entry") is None
    if sys.platform != "win32":
        assert [oct(each.stat().st_mode & 0o077) for each in tmp_path.rglob("*")] == ["0o0"] * 6


@pytest.mark.parametrize(
    ("arguments", "printed"),
    [
        (["eval", "BOOK", "go() + {}"], ["42", "43"]),
        (["odds", "BOOK", "go", "--json", "--of", "result + {}"], ["42,", "43,"]),
    ],
)
def test_a_new_expression_is_checked_without_reading_the_rules_again(cli, write_book, monkeypatch, arguments, printed):
    def words_printed(number):
        return cli(arguments[0], book, *(each.format(number) for each in arguments[2:])).out.split()

    book = write_book(giving(41))
    assert printed[0] in words_printed(1)
    with monkeypatch.context() as patch:
        patch.delattr("rulesdsl.project.load.load_book")
        assert printed[1] in words_printed(2)
        faulty = cli(arguments[0], book, *arguments[2:-1], "gone")
        assert "there is no `gone` here" in faulty.out + faulty.err
    write_book(giving(40))
    cli("run", book, "go")  # so that a program is in the cache, but the checked rules there are stale
    assert printed[0] in words_printed(2)


@pytest.mark.parametrize("book", ["gts", str(EXAMPLES / "thaw")])
def test_the_checked_rules_that_are_kept_check_any_call_as_the_whole_rules_do(book):
    whole = Project(book).checked
    kept = pickle.loads(whole.pickled_for_expressions())

    def call_of(checked, signature):
        locals_ = [Local(f"p{n}", each.type, n) for n, each in enumerate(signature.parameters)]
        text = f"{signature.name}({', '.join(each.name for each in locals_)})"
        try:
            return checked.expression(Source("call", text), locals_, effects=True)
        except RulesError as error:
            return error.diagnostics

    calls = [(call_of(whole, each), call_of(kept, each)) for each in whole.book.schema.signatures.values()]
    assert all(ours == theirs for ours, theirs in calls) and sum(isinstance(it, Call) for it, _ in calls) > 30


def test_the_workbench_compiles_a_rulebook_only_when_it_has_changed(write_book, monkeypatch):
    def result():
        project = BookCache(served_books([book])).open(book).project
        return finished(project, "go").result

    book = str(write_book(giving(41)))
    assert result() == 41
    with monkeypatch.context() as patch:
        patch.delattr("rulesdsl.engine.lower.rulebook.lower_book")
        assert result() == 41
    write_book(giving(40))
    assert result() == 40
