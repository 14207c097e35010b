"""The bundled Japanese of the interface, and the terminal and the living rulebook as its reader finds them."""

import re
import xml.etree.ElementTree as xml

import pytest

from rulesdsl.base.columns import columns, padded, wrapped
from rulesdsl.formats.po_files import Entry, locale_named
from rulesdsl.project.files import DISK
from rulesdsl.project.project import Project
from rulesdsl.project.translations import Translations
from rulesdsl.render.chances import Case, Chances
from rulesdsl.render.flow import text_metrics
from rulesdsl.render.flow.diagram import diagram_of
from rulesdsl.render.flow.model import DiagramText, TextTone
from rulesdsl.render.svg_charts import chart
from rulesdsl.web.page_phrases import page_phrases
from rulesdsl.wording.voice import PHRASE_BOOKS, Voice

# Its own words are Japanese, so any English on the screen is ours.
RULES = """rulebook raid "襲撃"
sides 北軍, 南軍
enum 火器: 小銃, 機関銃, 迫撃砲
state hits: Int = 0 "命中数"

flowchart fire(bonus: 0..3) -> Bool "射撃" @1:
    let weapons = choose 北軍 "どの火器？" 1..2 of every(火器)
    let aimed = ask 北軍 "照準するか？"
    let total = roll 2d6
    if aimed and total + bonus >= 7: hits += count(weapons)
    return hits > 0

define visible() -> Bool "視認" asks "見えるか？"

flowchart snipe(bonus: 0..3) "狙撃":
    if visible() and roll 2d6 + bonus >= 7: hits += 1

sequence game() -> Side "プレイの手順":
    phase shoot "射撃フェイズ":
        fire(0)
        if ask 南軍 "降伏するか？": return 北軍
        return 南軍

words snipe: term bonus "ボーナス"
words fire:
    term bonus "ボーナス"
    term weapons "火器"
    term aimed "照準している"
    term total "合計"
"""
PROSE = "## @1 射撃\n命中には7以上が必要である。\n"
TYPED_IN_ENGLISH = re.compile(r"`[^`]*`|Enter|help|undo|step>|end>|\S*\.jsonl|\(model-translated\)|--\w+")


@pytest.fixture
def japanese(cli, tmp_path, monkeypatch):
    (tmp_path / "raid.rules").write_text(RULES, encoding="utf-8")
    (tmp_path / "raid.rulebook.md").write_text(PROSE, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    return lambda *words, typed=(): cli(*words, "--player", "--language", "ja", typed=typed)


def english_in(text):
    return re.findall(r"[A-Za-z]{2,}", TYPED_IN_ENGLISH.sub("", text))


def test_the_catalogue_is_complete_sound_and_credited():
    ((_, _, found),) = Translations(DISK, {}).read(locale_named("ja"))
    entries = list(page_phrases())
    for phrases, context in PHRASE_BOOKS.items():
        texts = ((each.value, "") if isinstance(each.value, str) else each.value for each in phrases)
        entries += [Entry(text, plural, context) for text, plural in texts]
    assert [each.key for each in entries if not found.translates(each)] == []
    assert (found.faults, found.messages.obsolete, len(found.messages)) == ((), {}, len(entries))
    assert "model-translated" in found.credit


def test_a_walk_takes_the_answers_that_it_shows_as_a_japanese_keyboard_types_them(japanese):
    typed = ["９", "１", "ｃ", "戦車", "小銃、迫撃砲", "odds", "たぶん", "はい", "７　１", "２　４"]
    walked = japanese("step", "raid.rules", "fire", "--table", typed=typed)
    assert [line.strip() for line in walked.lines if line.strip().startswith("! ")] == [
        "! 「９」は回答として使えません。0～3を入力してください",
        "! 「[戦車]」は回答として使えません。選択肢をカンマで区切って入力してください（個数：1～2）",
        "! 「たぶん」は選択肢にありません。はい、いいえから選んでください",
        "! 「７　１」は回答として使えません。各ダイスの目（1～6）を空白で区切って入力するか、合計を入力してください",
    ]
    assert "13/18" in walked.out  # with a bonus of 1, two dice need 6 or more: 26 ways in 36
    assert "命中数 0 → 2" in walked.out
    assert english_in(walked.out.replace("odds", "")) == []


def test_a_game_is_begun_taken_back_saved_and_replayed(japanese):
    typed = ["1", "はい", "undo", "はい", "いいえ", "state", "はい", "always", "quit"]
    played = japanese("play", "raid.rules", "--bot", "南軍=random", "--seed", "1", typed=typed)
    assert "それでも戻りますか？（はい、いいえ） はい" in played.out and "まで巻き戻された" in played.out
    assert "`rulesdsl play raid-1.jsonl --language ja`" in played.out.replace("replay", "play")
    replayed = japanese("replay", "raid-1.jsonl")
    assert "南軍の勝利" in replayed.out
    assert english_in(re.sub("state|always|quit", "", played.out + replayed.out)) == []


def test_the_odds_and_best_play_have_japanese_headings(japanese):
    swept = japanese("odds", "raid.rules", "fire", "bonus=0..1", "--best", "北軍")
    assert "7/12" in swept.out and "13/18" in swept.out and "最善手" in swept.out
    assert english_in(swept.out) == []


@pytest.mark.parametrize(
    ("command", "told"), [(["odds"], "13/18"), (["run", "--rolls", "2,4"], "命中数 0 → 1")], ids=["odds", "run"]
)
def test_what_a_command_line_leaves_out_is_asked_for_in_japanese(japanese, monkeypatch, command, told):
    monkeypatch.setattr("rulesdsl.cli.asking.at_terminal", lambda: True)
    done = japanese(command[0], "raid.rules", "snipe", *command[1:], typed=["９", "１", "はい"])
    assert told in done.out and "ボーナスは？（0～3）" in done.err and "見えるか？（はい、いいえ）" in done.err
    assert english_in(done.out + done.err) == []


def test_the_living_rulebook_and_the_aids_are_japanese_and_say_whose(japanese):
    for flags in ([], ["--rulebook"], ["--quick"]):
        page = japanese("doc", "raid.rules", *flags).out
        shown = re.sub(r"<(style|script)>.*?</\1>|<[^>]*>|&\w+;", " ", page, flags=re.DOTALL)
        assert '<html lang="ja"' in page and "翻訳：モデルによる翻訳" in shown
        assert set(english_in(shown)) <= {"raid"}


def test_a_diagram_and_a_chart_that_are_files_by_themselves_are_japanese(japanese, tmp_path):
    cited = RULES.replace('"射撃フェイズ"', '"射撃フェイズ" @1')
    (tmp_path / "raid.rules").write_text(cited, encoding="utf-8")
    diagram = japanese("doc", "raid.rules", "game", "--format", "svg").out
    assert ">閉じる<" in diagram and ">Close<" not in diagram
    catalogue = Translations(DISK, {}).catalogue("ja")
    warned = Chances("襲撃", (), (), (Case((), {}),), True, cautions=("注意",), catalogue=catalogue)
    assert english_in("".join(xml.fromstring(chart(warned)).itertext())) == []


def test_conditions_are_joined_as_clauses_and_not_as_nouns(write_book):
    project = Project(str(write_book("state a: Bool = false\nflowchart f(x: Int, y: Int):\n    a = x > 1 and y < 2\n")))
    voice = Voice(project.schema, catalogue=project.translations.catalogue("ja"))
    words = [text.words for node in diagram_of(project.book, "f", voice=voice).nodes for text in node.texts]
    assert "数Xは1より上である、かつ数Yは2未満である" in "".join(words)


@pytest.mark.parametrize(
    ("text", "width", "lines"),
    [
        ("制圧される。次へ", 10, ["制圧され", "る。次へ"]),
        ("森では「視線」が", 8, ["森では", "「視線」", "が"]),
        ("そのユニットのTQは5", 10, ["その", "ユニットの", "TQは5"]),
        ("a well-known rule", 8, ["a well-", "known", "rule"]),
    ],
)
def test_a_terminal_wraps_by_columns_and_keeps_punctuation_with_its_word(text, width, lines):
    assert wrapped(text, width) == lines
    assert {columns(padded(line, width)) for line in lines} == {width}


def test_a_diagram_breaks_a_line_between_phrases():
    rows = text_metrics.wrapped([DiagramText("この判定は1CPで成功にできるか？", TextTone.TEXT)], lambda _: 7 * 12)
    assert [row.words for row in rows] == ["この判定は", "1CPで", "成功にできるか？"]
