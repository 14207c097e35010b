"""YAML as people type it reads as the clean file does, and valid YAML is never changed."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulesdsl.base.source import Source
from rulesdsl.formats.yaml_tree import Items, Word, read_outline, words_in
from tests.formats.test_scenario import WHOLE, read

WIDE = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}


def bare(node):
    if isinstance(node, Word):
        return node.text
    return list(map(bare, node.items)) if isinstance(node, Items) else {bare(k): bare(v) for k, v in node.pairs}


def outline(text):
    return bare(read_outline(Source("s.yaml", text)))


def only(marks):
    return lambda text: text.translate({ord(mark): WIDE[ord(mark)] for mark in marks})


HABITS = {
    "tabs": lambda text: text.replace("  ", "\t"),
    "tabs between": lambda text: text.replace(": ", ":\t").replace(", ", ",\t").replace("- ", "-\t"),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "full-width spaces": lambda text: text.replace(" ", "\u3000"),
    "full-width digits": only("0123456789"),
    "full-width signs": only("[]{},:"),
    "colons with no space": lambda text: text.replace(": ", "："),
    "dashes": lambda text: text.replace("-", "–"),
    "minus signs": lambda text: text.replace("-", "−"),
    "quotes": lambda text: text.replace(' "', " “").replace('"', "”"),
    "no last newline": str.rstrip,
}


@pytest.mark.parametrize("habit", HABITS)
def test_a_scenario_means_the_same_however_it_was_typed(habit):
    clean = WHOLE.replace("The wall", "Wall")
    assert HABITS[habit](clean) != clean and read(HABITS[habit](clean)) == read(clean)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("a: 第１戦：森，川　– “x”", "第１戦：森，川　– “x”"),
        ("a: “Guards” and “Lancers”", "“Guards” and “Lancers”"),
        ("a: ［改訂］作戦", "［改訂］作戦"),
        ('a: "“１”，\t："  # “', "“１”，\t："),
        ('a: “b: "c" # “d””', 'b: "c" # “d”'),
        ("a: ‘d’Erlon, l'aîné’", "d’Erlon, l'aîné"),
        ("a: |\n  – x：y\n  \u3000“z”\n", "– x：y\n\u3000“z”\n"),
        ("a: |\n\tx\n\ty\n", "x\ny\n"),
        ("＃ note：\na:\n\t- b: 1\n\t\tc: 2", [{"b": "1", "c": "2"}]),
        ("a:\n\t-\tb: 1\n\t\tc: 2", [{"b": "1", "c": "2"}]),
        ("a:\n    b: 1\n\tc: 2", {"b": "1", "c": "2"}),
    ],
)
def test_only_yamls_own_signs_are_mended(text, value):
    assert outline(text) == {"a": value}


TEXTS = st.text("a “”‘’：，［］｛｝–\u3000\xa0\t#'\"\\:-", max_size=6)


@settings(max_examples=60)
@given(
    st.recursive(
        TEXTS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3), max_leaves=6
    )
)
def test_json_is_read_as_json_reads_it(value):
    for separators in ((",", ":"), (", ", ": ")):
        assert outline(json.dumps(value, ensure_ascii=False, separators=separators)) == value
    assert outline(json.dumps(value, ensure_ascii=False, indent="\t")) == value


def test_words_keep_their_places():
    text = 'a：\n\tb：［１，“x "y"”］\n\tc：　d\n'
    spans = [word.span.text for word, _ in words_in(read_outline(Source("s.yaml", text)))]
    assert spans == ["a", "b", "１", '“x "y"”', "c", "d"]
