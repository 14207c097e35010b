import pytest

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.base.report import render
from rulesdsl.project import find
from rulesdsl.project.files import DISK, Memory
from rulesdsl.project.layers import stack_layers

BUNDLED = {
    f"{find.BUNDLED}/series/main.rules": "rulebook series",
    f"{find.BUNDLED}/series_demo/main.rules": "rulebook series_demo extends series",
}


@pytest.fixture(autouse=True)
def away_from_the_bundled_rulebooks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def stack(spec, texts, start="."):
    files = Memory(texts | BUNDLED)
    return stack_layers(files, find.roots_of(files, spec, start))


def order(spec, texts):
    found = stack(spec, texts)
    assert found.diagnostics == ()
    return [layer.name for layer in found.layers]


def paths(found):
    return [file.source.name for layer in found.layers for file in layer.files]


def test_a_folder_is_all_the_rules_files_beneath_it_in_order():
    texts = {"b/z.rules": "rulebook b", "b/sub/c.rules": "", "b/a.rules": "", "b/.a.rules": "?", "b/notes.txt": "?"}
    assert paths(stack("b/", texts)) == ["b/a.rules", "b/sub/c.rules", "b/z.rules"]


def test_a_shared_base_comes_once_and_the_rest_left_to_right():
    texts = {
        "top.rules": 'rulebook top extends right, "sub/left.rules"',
        "sub/left.rules": 'rulebook left extends "../sub/../base.rules"',
        "right.rules": "rulebook right extends base",
        "base.rules": "rulebook base",
    }
    layers = [(layer.name, layer.bases) for layer in stack("top.rules", texts).layers]
    assert layers == [("base", ()), ("right", ("base",)), ("left", ("base",)), ("top", ("right", "left"))]


def test_a_plus_stacks_paths_and_bundled_names():
    found = stack("series_demo+house.rules+series_demo", {"house.rules": "rulebook house extends series"})
    assert [layer.name for layer in found.layers] == ["series", "series_demo", "house"]
    assert found.own == ("series_demo", "house")


def test_a_path_may_hold_a_plus():
    assert order("c++/a.rules", {"c++/a.rules": "rulebook a"}) == ["a"]


def test_a_path_starts_from_the_given_folder():
    assert paths(stack("../a.rules", {"x/a.rules": "rulebook a"}, start="x/y")) == ["x/a.rules"]


@pytest.mark.parametrize("sibling", ["series.rules", "v2.rules", "series/deep/main.rules", "v2/main.rules"])
@pytest.mark.parametrize(("spec", "layer"), [("x/house.rules", "x/house.rules"), ("x/house", "x/house/sub/a.rules")])
def test_a_sibling_is_found_by_its_header_and_hides_a_bundled_rulebook(sibling, spec, layer):
    texts = {layer: "rulebook house extends series", f"x/{sibling}": "\ufeff# Notes\r\nrulebook `series`"}
    assert paths(stack(spec, texts)) == [f"x/{sibling}", layer]


def test_the_working_folder_has_siblings_too():
    assert order(".", {"a.rules": "rulebook a extends b", "../b/main.rules": "rulebook b"}) == ["b", "a"]


def test_of_two_siblings_with_one_header_the_one_called_so_is_taken():
    texts = {"a.rules": "rulebook a extends b", "b.rules": "rulebook b", "b copy.rules": "rulebook b"}
    assert paths(stack("a.rules", texts)) == ["b.rules", "a.rules"]


def test_a_base_further_left_in_the_stack_is_known_by_its_name():
    assert order("x/b.rules+y/a.rules", {"x/b.rules": "rulebook b", "y/a.rules": "rulebook a extends b"}) == ["b", "a"]


def test_a_folder_without_rules_does_not_hide_a_bundled_name():
    assert order("series", {"series/saved.jsonl": ""}) == ["series"]


def test_links_neither_loop_nor_double_a_layer(tmp_path):
    (tmp_path / "base").mkdir()
    (tmp_path / "base/main.rules").write_text("rulebook base")
    (tmp_path / "base/again").symlink_to(tmp_path / "base")
    (tmp_path / "link").symlink_to(tmp_path / "base")
    found = stack_layers(DISK, find.roots_of(DISK, "base+link", str(tmp_path)))
    assert paths(found) == [str(tmp_path / "base/main.rules")]


def test_syntax_errors_in_all_layers_come_together_and_leave_the_layers_to_check():
    found = stack("a.rules", {"a.rules": "rulebook a extends b\nconst = 1", "b.rules": 'rulebook b "Open\n'})
    assert [fault.span.source.name for fault in found.diagnostics] == ["a.rules", "b.rules"]
    assert [layer.name for layer in found.layers] == ["b", "a"]


def test_a_long_chain_ends_at_the_limit():
    texts = {f"r{number}.rules": f"rulebook r{number} extends r{number + 1}" for number in range(150)}
    (fault,) = stack("r0.rules", texts).diagnostics
    assert "more than 100 deep" in fault.message


FAULTS = {
    "a lone comment": ("a.rules", {"a.rules": "#"}),
    "a folder with no header": ("a", {"a/x.rules": "const x = 1"}),
    "two headers in a file": ("a.rules", {"a.rules": "rulebook a\nrulebook b"}),
    "two headers in a folder": ("a", {"a/x.rules": "rulebook x", "a/y.rules": "rulebook y"}),
    "extends itself": ("a.rules", {"a.rules": "rulebook a extends a"}),
    "a cycle": (
        "a.rules",
        {f"{name}.rules": f"rulebook {name} extends {base}" for name, base in ["ab", "bc", "cd", "db"]},
    ),
    "a misspelt base": ("a.rules", {"a.rules": "rulebook a extends seires"}),
    "a base by its file name": ("a.rules", {"a.rules": "rulebook a extends core", "core.rules": "rulebook basic"}),
    "a misspelt path": ("x/a.rules", {"x/a.rules": 'rulebook a extends "../bsae.rules"', "base.rules": "rulebook b"}),
    "a bundled name in quotes": ("a.rules", {"a.rules": 'rulebook a extends "series"'}),
    "a base with no rules": ("a.rules", {"a.rules": 'rulebook a extends "x"', "x/notes.txt": ""}),
    "a base that is not text": ("a.rules", {"a.rules": 'rulebook a extends "b.rules"', "b.rules": "\0"}),
    "two siblings": ("a.rules", {"a.rules": "rulebook a extends b", "x.rules": "rulebook b", "y.rules": "rulebook b"}),
    "one name twice": ("x.rules+y.rules", {"x.rules": "rulebook b", "y.rules": "rulebook b"}),
}


@pytest.mark.parametrize("name", FAULTS)
def test_layers_that_cannot_be_ordered_get_one_fault_with_a_place(name, snapshot):
    spec, texts = FAULTS[name]
    found = stack(spec, texts)
    (fault,) = found.diagnostics
    assert found.layers is None and fault.span is not None
    assert render(fault) == snapshot


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ("serie", "did you mean `series`?"),
        ("x/duel", "did you mean `x/duel.rules`?"),
        ("x/deul.rules", "did you mean `x/duel.rules`?"),
        ("zzz", "bundled rulebooks are series and series_demo"),
        ("series+", "one side of a `\\+`"),
        ("", "no rulebook is named"),
        ("empty", "holds no `.rules` file"),
    ],
)
def test_a_book_that_does_not_exist_is_refused_with_a_suggestion(spec, words):
    with pytest.raises(RulesError, match=words):
        stack(spec, {"x/duel.rules": "rulebook duel", "empty/notes.txt": ""})
