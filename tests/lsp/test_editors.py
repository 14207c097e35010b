"""The files in editors/ against the grammar and the command line."""

import json
import re
import tomllib

import pytest

from rulesdsl.syntax.keywords import RESERVED
from rulesdsl.syntax.lalr_tables import tables
from tests.lsp.editor import ROOT

EDITORS = ROOT / "editors"
VSCODE = EDITORS / "vscode"
RULES = json.loads((VSCODE / "syntaxes" / "rules.tmLanguage.json").read_text(encoding="utf-8"))["repository"]


def words_in(patterns):
    """Those that a regular expression spells out, with its escapes and its sets of characters set aside."""
    return {word for each in patterns for word in re.findall("[a-z]{2,}", re.sub(r"\\.|\[.*?\]", " ", each))}


def textmate(*groups):
    return words_in(each["match"] for group in groups for each in RULES[group]["patterns"])


def vim():
    text = (EDITORS / "neovim" / "syntax" / "rules.vim").read_text(encoding="utf-8")
    lines = re.findall(r"^syntax \w+ rules(?:Control|Operator|Constant|Declaration) (.*)", text, re.MULTILINE)
    return words_in(re.sub(r"\\z[se]", " ", line) for line in lines)


@pytest.mark.parametrize("words", [textmate("declaration", "statement", "reserved", "phrase"), vim()])
def test_a_highlighter_knows_the_grammars_keywords_and_no_others(words):
    assert words == set(tables().keywords)


def test_only_reserved_words_are_coloured_wherever_they_stand():
    assert textmate("reserved") == RESERVED


def test_the_extension_ships_every_file_that_it_names():
    package = json.loads((VSCODE / "package.json").read_text(encoding="utf-8"))
    (language,), (grammar,) = package["contributes"]["languages"], package["contributes"]["grammars"]
    for path in (package["main"], language["configuration"], grammar["path"]):
        assert (VSCODE / path).is_file() and path.split("/")[1] in package["files"]


def test_helix_starts_a_command_that_exists(cli):
    settings = tomllib.loads((EDITORS / "helix" / "languages.toml").read_text(encoding="utf-8"))
    (name,) = settings["language"][0]["language-servers"]
    assert cli(*settings["language-server"][name]["args"], "--help").status == 0
