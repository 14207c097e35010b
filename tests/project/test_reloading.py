"""A session must say exactly what a cold load says, after any edits."""

import random
import re
from pathlib import Path

import pytest

from rulesdsl.book.declarations.routines import Routines
from rulesdsl.project.files import DISK, Memory
from rulesdsl.project.load import load_book
from rulesdsl.project.reloading import Reloader
from rulesdsl.syntax import incremental
from tests.programs import Maker
from tests.web.test_table_answers import RULES as WORDED

LAYERED = Path(__file__).parent.parent / "lsp" / "layered"
WORD = re.compile(r"\w+")
SCRAPS = ["(", ")", "[", "]", ":", '"', "|", " maybe ", " not ", "secret ", "override ", "\n", "\n    ", " # ", "\t"]


def edited(text, chance):
    """One slip or change, of the sorts that an author makes."""
    lines = text.split("\n")
    at = chance.randrange(len(lines))
    line, words = lines[at], list(WORD.finditer(lines[at]))
    how = chance.randrange(9)
    if how == 0:
        del lines[at]
    elif how == 1:
        lines.insert(at, chance.choice([line, chance.choice(lines), "", "# note"]))
    elif how == 2:
        cut = chance.randint(0, len(line))
        lines[at] = line[:cut] + chance.choice(["", chance.choice(SCRAPS) + line[cut:]])
    elif how == 3:
        blocks = re.split(r"(?m)^(?=[a-z])", text)
        moved = blocks.pop(chance.randrange(len(blocks)))
        for _ in range(chance.randrange(3)):
            blocks.insert(chance.randint(0, len(blocks)), moved)
        return "".join(blocks)
    elif how == 4:
        types = ["Int", "Bool", "Number", "maybe Int", "0..2", "Side"]
        lines[at] = re.sub(r"\b(Int|Bool|Number|maybe \w+|\d\.\.\d)", chance.choice(types), line, count=1)
    elif how == 5:
        lines[at] = re.sub(r"\d+|none", chance.choice(["0", "1", "7", "1.5", "none"]), line, count=1)
    elif how == 6:
        lines[at] = (
            line.removeprefix("secret ") if line.startswith("secret") else re.sub("^(?=state|marker)", "secret ", line)
        )
    elif words:
        word = chance.choice(words)
        lines[at] = line[: word.start()] + chance.choice(WORD.findall(text)) + line[word.end() :]
    return "\n".join(lines)


def agrees(session, texts):
    files = Memory(texts, DISK)
    warm, cold = session.load(files), load_book(session.root, files=files)
    assert warm.loaded.diagnostics == cold.diagnostics
    assert (warm.loaded.book is None) == (cold.book is None)
    if cold.checked:
        place = warm.piece_map.span
        assert {place(use): place(to) for use, to in warm.loaded.checked.references.items()} == cold.checked.references
    if cold.book:
        assert warm.loaded.book == cold.book
    return cold


def wander(root, sound, seed, edits):
    """Edit at random, going back now and then so that there is sound code to be taken over."""
    chance, session, texts = random.Random(seed), Reloader(root), dict(sound)
    for _ in range(edits):
        texts = dict(sound) if chance.random() < 0.5 else texts
        path = chance.choices(list(texts), [len(text) + 1 for text in texts.values()])[0]
        texts[path] = edited(texts[path], chance)
        agrees(session, texts)
        if chance.random() < 0.3:
            session.load(Memory(texts, DISK), salvaging=True)


def layered():
    return {str(path): path.read_text(encoding="utf-8") for path in sorted(LAYERED.rglob("*.*"))}


@pytest.mark.parametrize("seed", range(3))
def test_random_edits_to_layers_give_a_cold_checks_diagnostics_and_references(seed):
    wander(str(LAYERED / "house.rules"), layered(), seed, 30)


@pytest.mark.parametrize("seed", range(3))
def test_random_edits_to_random_rulebooks_give_the_same(seed):
    wander("made.rules", {"made.rules": Maker(seed).text}, seed, 15)


def test_random_edits_to_a_rulebook_with_words_give_the_same():
    wander("raid.rules", {"raid.rules": WORDED}, 0, 40)


FAR_REACHING = {
    "a result": ("define f() -> Int: return 1", "Int", "maybe Int", "define g() -> Int: return f()"),
    "an inferred result": ("const a = 1\nconst b = a", "1", "1.5", "define g() -> Int: return b"),
    "a bound": ("const a = 3\nconst b = a", "3", "-1", "flowchart g():\n  let x: 0..b = 0"),
    "a die": ("die e: 1..2", "2", "3", "table t(n: e) -> Int:\n  | n | r |\n  | 1-2 | 0 |"),
    "a member": ("enum E: a, b\nenum F: c", "F: c", "F: c, a", "flowchart g():\n  let x = a"),
    "a field": ("unit U:\n  n: Int = 0", " = 0", "", "flowchart g():\n  let u = new U()"),
    "a built-in hidden": ("const a = 1", "const a = 1", "define abs() -> Int: return 1", "const b = abs(1)"),
    "a write": (
        "state s: maybe Int = 1\nflowchart f(): pass\nflowchart h(): f()",
        "pass",
        "s = none",
        "flowchart g() -> Int:\n  if s == none: return 0\n  h()\n  return s",
    ),
    "an expiry": (
        "state s: maybe Int = none\nflowchart f(): pass",
        "= none",
        "= none until f",
        "flowchart g() -> Int:\n  if s == none: return 0\n  f()\n  return s",
    ),
    "a secret": (
        "secret state s: Bool = true\ndefine f() -> Bool: return true",
        "return true",
        "return s",
        "flowchart g():\n  step a if f(): pass",
    ),
    "a menu's guard": (
        'state s: maybe Int = 1\nmenu M():\n  require s != none else "no"',
        "!=",
        "==",
        "action M.a():\n  let n: Int = s",
    ),
    "another action": (
        "menu M()\naction M.a(): pass\nconst c = 1",
        "const c = 1",
        "action M.b(): pass",
        "flowchart g(m: M):\n  match m:\n    a: pass",
    ),
    "an action's parameter": (
        "menu M()\naction M.a(n: 0..1): pass",
        "0..1",
        "Bool",
        "define g(m: M) -> Int: return m.n if m is a else 0",
    ),
    "an expiry in a step": (
        "state s: maybe Int = none",
        "= none",
        "= none until g.a",
        "flowchart g() -> Int:\n  step a:\n    if s == none: return 0\n  step b: return s",
    ),
    "what words read": (
        "define f() -> Bool: return true",
        "Bool: return true",
        "Int: return 1",
        'flowchart g(): pass\nwords g: begins "Go" if f() else "Wait"',
    ),
    "what words are given": ("flowchart g(n: Bool): pass", "Bool", "Int", 'words g: begins "Go" if n else "Wait"'),
    "what words speak of": ('flowchart g(): say "Go"', "Go", "Run", 'words g: says "Go" as "Go {1}"'),
    "a handler": ("on after g as h: pass", "pass", "goto a", "flowchart g():\n  step a: pass"),
    "an excuse": ("unit U:\n  n: (", "(", "Int", "define g(u: U) -> Int: return u.m"),
}


@pytest.mark.parametrize("what", FAR_REACHING)
def test_an_edit_is_felt_in_code_that_it_did_not_touch(what):
    before, old, new, untouched = FAR_REACHING[what]
    session = Reloader("a.rules")
    texts = [f"rulebook a\n{each}\n{untouched}\n" for each in (before, before.replace(old, new, 1), before)]
    first, second, third = ({each.message for each in agrees(session, {"a.rules": text}).diagnostics} for text in texts)
    assert first == third and any("never used" not in message for message in second - first)


def test_an_edit_in_a_body_redoes_that_declaration_and_its_callers_only(monkeypatch):
    chain = "".join(f"define f{n}() -> Int:\n    return f{n + 1}()\n" for n in range(30))
    text = f"rulebook a\n{chain}define f30() -> Int: return 0\n"
    session = Reloader("a.rules")
    session.load(Memory({"a.rules": text}))
    parsed, checked = [], []
    parse, check = incremental.parse_file, Routines._check
    monkeypatch.setattr(incremental, "parse_file", lambda source: parsed.append(source.text) or parse(source))
    monkeypatch.setattr(Routines, "_check", lambda *given: checked.append(given[2].symbol.name) or check(*given))
    session.load(Memory({"a.rules": text.replace("    return f11()", "    let more = 1\n    return f11() + more")}))
    assert (len(parsed), checked) == (1, ["f9", "f10"])


def test_an_edited_action_reads_the_member_that_its_unedited_menu_has_tested():
    chart = "enum R:\n  | name | cost: Int |\n  | hit | 1 |"
    menu = 'menu M(r: maybe R):\n  require r != none else "no"'
    session = Reloader("a.rules")
    for sign in "+-":
        assert agrees(session, {"a.rules": f"rulebook a\n{chart}\n{menu}\naction M.a(): let n = {sign}r.cost\n"}).book
