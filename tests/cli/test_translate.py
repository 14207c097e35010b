"""`translate`, `--language`, and what `check` says of a catalogue."""

import json
from pathlib import Path

import pytest
from babel.messages.pofile import read_po, write_po

from rulesdsl.formats.po_files import locale_named
from rulesdsl.play.telling.lines import Pace
from rulesdsl.play.telling.narrator import Narrator
from rulesdsl.project.project import Project
from rulesdsl.render.translatable import texts_of
from rulesdsl.wording.catalogue import Catalogue
from tests.games import game_of, random_moves

RULES = """rulebook raid "Raid"
unit Squad:
    steps: Int = 5 "Steps"
flowchart fire(target: Squad, hits: Int) "Fire" @1:
    target.steps -= hits
    if roll d6 > 3: say "{target} holds on"
words fire: term target "the target"
words Squad.steps: changes "{it} loses {change} step" plural "{it} loses {change} steps"
"""
PROSE = "# Raid\n\n## @1 Fire\n\nA hit takes\na step.\n\nNothing else happens.\n"
LOSS = "{it} loses {change} step"
POLISH = {
    "the target": "cel",
    LOSS: ("{it} traci {change} stopień", "{it} traci {change} stopnie", "{it} traci {change} stopni"),
    "A hit takes a step.": "Trafienie odbiera stopień.",
}


@pytest.fixture(autouse=True)
def raid(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("raid").mkdir()
    Path("raid/raid.rules").write_text(RULES)
    Path("raid/rulebook.md").write_text(PROSE)


def entries(path):
    with open(path, "rb") as file:
        return read_po(file)


def fill(path, translations):
    messages = entries(path)
    for text, translation in translations.items():
        messages[text].string = translation
    with open(path, "wb") as file:
        write_po(file, messages)


def fired(cli, hits, *flags, book="raid"):
    return cli("step", book, "fire", "--table", f"hits={hits}", "--player", *flags, typed=["5", "6"])


@pytest.fixture
def polish(cli):
    assert cli("translate", "raid", "pl").status == 0
    fill("raid/pl.po", POLISH)


@pytest.mark.parametrize(("hits", "told"), [(1, "1 stopień"), (2, "2 stopnie"), (5, "5 stopni")])
def test_plurals_follow_the_language_and_what_is_not_translated_falls_back(cli, polish, hits, told):
    out = fired(cli, hits, "--language", "pl").out
    assert f"Cel traci {told}." in out
    assert "Cel holds on." in out


def test_a_passage_is_translated_paragraph_by_paragraph(cli, polish):
    out = cli("show", "raid", "@1", "--language", "pl").out
    assert "Trafienie odbiera stopień." in out and "Nothing else happens." in out
    assert cli("doc", "raid", "--rulebook", "--language", "pl", "-o", "raid.html").status == 0
    page = Path("raid.html").read_text()
    assert '<html lang="pl">' in page and "Trafienie odbiera stopień." in page


def test_a_translation_changes_only_the_sentences_in_json(cli, polish):
    Path("field.yaml").write_text("units: [{id: able, kind: Squad}]")
    words = "run", "raid", "fire", "target=able", "hits=2", "--scenario", "field.yaml", "--seed", "1", "--json"
    plain, polish = (json.loads(cli(*words, *it).out) for it in ([], ["--language", "pl"]))
    assert (plain.pop("happened"), polish.pop("happened")) == (["Able loses 2 steps."], ["Able traci 2 stopnie."])
    assert plain == polish


def test_translating_again_keeps_the_work_and_marks_what_has_changed(cli, polish):
    Path("raid/rulebook.md").write_text(PROSE.replace("a step", "one step"))
    Path("raid/raid.rules").write_text(RULES.replace('words fire: term target "the target"\n', ""))
    cli("translate", "raid", "pl")
    again = entries("raid/pl.po")
    assert again[LOSS].string == POLISH[LOSS]
    assert (
        again["A hit takes one step."].fuzzy and again["A hit takes one step."].string == "Trafienie odbiera stopień."
    )
    assert 'msgstr "cel"' in Path("raid/pl.po").read_text()
    assert "A hit takes one step." in cli("show", "raid", "@1", "--language", "pl").out


def test_a_layers_catalogue_has_only_what_its_bases_lack_and_outranks_them(cli, polish):
    Path("errata.rules").write_text(
        'rulebook errata "Errata" extends raid\nwords fire: begins "{target} is fired at"\n'
    )
    cli("translate", "errata.rules", "pl")
    own = entries("errata.pl.po")
    assert "{target} is fired at" in own and "{1} holds on" in own and LOSS not in own
    with open("errata.pl.po", "a", encoding="utf-8") as file:
        file.write('msgid "the target"\nmsgstr "wróg"\n')
    assert "Wróg traci 2 stopnie." in fired(cli, 2, "--language", "pl", book="errata.rules").out


def test_a_region_falls_back_on_its_language_and_the_environment_can_name_it(cli, polish, monkeypatch):
    monkeypatch.setenv("RULESDSL_LANGUAGE", "pl-PL")
    assert "Cel traci" in fired(cli, 1).out
    assert "The target loses" in fired(cli, 1, "--language", "en").out


def test_a_bundled_rulebooks_catalogue_is_kept_in_the_working_folder(cli):
    translations = Project("ffgd_core").translations
    Path(translations.path_for("ffgd_core", locale_named("de"))).write_text('msgid "Fire"\nmsgstr "Feuer"\n')
    assert Path("ffgd_core.de.po").exists() and translations.catalogue("de").gettext("Fire") == "Feuer"


@pytest.mark.parametrize(
    ("translation", "why"),
    [
        (("{it.__class__}", "b", "c"), "shows `{it.__class__}`, which its text does not"),
        (("a", "", ""), "lacks one of its plural forms"),
    ],
)
def test_a_translation_that_cannot_be_filled_in_is_warned_of_and_falls_back(cli, polish, translation, why):
    fill("raid/pl.po", {LOSS: translation})
    line = Path("raid/pl.po").read_text().split("\n").index(f'msgid "{LOSS}"') + 1
    checked, run = cli("check", "raid"), fired(cli, 2, "--language", "pl")
    assert checked.status == 0 and why in checked.out and f"pl.po:{line}" in checked.out
    assert why in run.err and "Cel loses 2 steps." in run.out


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ('msgstr "cel"', "cel", "no part of a gettext catalogue"),
        ('msgstr "cel"', "msgstr cel", "no part of a gettext catalogue"),
        ('msgstr "cel"', 'msgstr "cel', "no part of a gettext catalogue"),
        ("plural=n", "plural=open(n) + n", "header"),
    ],
)
def test_a_broken_catalogue_is_an_error_and_is_never_overwritten(cli, polish, old, new, why):
    broken = Path("raid/pl.po").read_text().replace(old, new)
    Path("raid/pl.po").write_text(broken)
    for result in fired(cli, 1, "--language", "pl"), cli("translate", "raid", "pl"):
        assert result.status == 2 and why in result.err and "pl.po:" in result.err
    assert Path("raid/pl.po").read_text() == broken
    assert why in cli("check", "raid").out and fired(cli, 1).status == 0


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_catalogue_as_notepad_saves_it(cli, polish, encoding):
    Path("raid/pl.po").write_text(
        Path("raid/pl.po").read_text().replace('"cel"', "„cel”"), encoding=encoding, newline="\r\n"
    )
    assert "Cel traci 1 stopień." in fired(cli, 1, "--language", "pl").out


@pytest.mark.parametrize(
    ("language", "why"),
    [("Polish", "write `pl`"), ("../pl", "is not the code of a language"), ("fi", "translated into Finnish")],
)
def test_a_language_that_is_not_there(cli, polish, language, why):
    result = fired(cli, 1, "--language", language)
    assert result.status == 2 and why in result.err


class Asked(Catalogue):
    def __init__(self):
        super().__init__()
        self.texts = set()

    def gettext(self, message):
        self.texts.add(message)
        return message

    def ngettext(self, msgid1, msgid2, n):
        return self.gettext(msgid1)


def test_whatever_a_game_looks_up_has_been_extracted():
    project, asked = Project("gts_demo"), Asked()
    game = game_of(project, seed=2)
    narrator = Narrator(game, catalogue=asked)
    for move, _ in enumerate(random_moves(game, 2)):
        if move < 60:
            narrator.question()
    narrator.story(), narrator.story(pace=Pace.STEPS), narrator.verdict()
    looked_up = {text for text in asked.texts if any(map(str.isalpha, text))}
    assert len(looked_up) > 100
    assert looked_up - {each.text for each in texts_of(project)} == set()


def test_a_write_that_fails_leaves_the_translators_work_whole(cli, polish, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    before = Path("raid/pl.po").read_bytes()
    Path("raid/rulebook.md").write_text(PROSE + "\nMore.\n")
    monkeypatch.setattr("os.fsync", full)
    assert cli("translate", "raid", "pl").status == 2 and Path("raid/pl.po").read_bytes() == before
