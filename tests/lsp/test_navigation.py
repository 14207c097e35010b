import pytest
from lsprotocol import types

CORE, FIRE, HOUSE = "core/core.rules", "core/fire.rules", "house.rules"


def hover(editor, *place):
    found = editor.ask("textDocument/hover", types.HoverParams(**editor.at(*place)))
    return found and [line for line in found.contents.value.split("\n") if not line.startswith("```")]


def definition(editor, *place):
    found = editor.ask("textDocument/definition", types.DefinitionParams(**editor.at(*place)))
    return [editor.marked(each.uri, each.range) for each in found]


@pytest.mark.parametrize(
    ("name", "marked", "lines"),
    [
        (FIRE, "unit.leader.st‸eps", ["Squad.steps: 0..2", "Steps left @4.1 — in core"]),
        (FIRE, "= ‸crt(", ["table crt(odds: Int, die: d10) -> Result", "Combat results @5.1 — in core"]),
        (
            HOUSE,
            "(strength‸(",
            ["define strength(unit: Squad, bonus: Int = 0) -> Int", "Stronger fire @h.1 — in house"],
        ),
        (FIRE, "射撃 {firer}: {res‸ult}", ["result: Result"]),
        (
            FIRE,
            "in ev‸ery(",
            ["every(kind: T) -> list of T", "A kind's units in play, an enum's members, or the map's hexes."],
        ),
        (CORE, "| wo‸ods", ["Ground.woods", "    cover = 2", "Dense woods @3.2 — in core"]),
        (FIRE, "goto app‸ly", ["step fire.apply", "in core"]),
        (FIRE, "firer.pin‸ned", ["marker pinned on Squad: Bool until game.rally", "in core"]),
        (CORE, "0..most‸_steps", ["const most_steps: Int = 2", "Full strength @1.1 — in core"]),
        (FIRE, "unit.on_‸map", ["on_map: Bool", "Whether a unit has a hex."]),
        (FIRE, "ma‸tch", None),
    ],
)
def test_hover_gives_type_title_and_citation(editor, name, marked, lines):
    assert hover(editor, name, marked) == lines


def test_a_title_stays_text_in_a_hover(editor):
    editor.type("a.rules", 'rulebook a\nconst b = 1 "![x](y) <b>"\n')
    assert hover(editor, "a.rules", "const ‸b")[1] == r"\!\[x\](y) \<b\> — in a"


@pytest.mark.parametrize(
    ("name", "marked", "start"),
    [
        (HOUSE, "+ lu‸ck(", "core/fire.rules: modifiers «luck»"),
        (HOUSE, "crt(str‸ength(", "house.rules: override define «strength»"),
        (HOUSE, "define str‸ength", "core/fire.rules: define «strength»"),
        (HOUSE, "ba‸se(", "core/fire.rules: define «strength»"),
        (HOUSE, "extends co‸re", "core/core.rules: rulebook «core»"),
        (HOUSE, "amend table c‸rt", "core/fire.rules: table «crt»"),
        (HOUSE, "| od‸ds", "core/fire.rules: table crt(«odds»"),
        (HOUSE, "| h‸it", 'core/core.rules: enum Result "Results of fire" @2: miss, pin, «hit»'),
        (HOUSE, "before app‸ly", "core/fire.rules: step «apply»"),
        (HOUSE, "remove tar‸get", "core/fire.rules: flowchart fire(firer: Squad, «target»"),
        (FIRE, "terrain.co‸ver", "core/core.rules: | name  | on  | «cover»: Int"),
        (FIRE, "bo‸nus=1", "core/fire.rules: define strength(unit: Squad, «bonus»"),
        (FIRE, "answers sh‸oot", "core/fire.rules: action Order.«shoot»"),
        (CORE, "game.ra‸lly", "core/fire.rules: phase «rally»"),
        (CORE, '"intro.y‸aml"', "core/intro.yaml: «»map:"),
    ],
)
def test_definition_crosses_files_and_layers(editor, name, marked, start):
    (found,) = definition(editor, name, marked)
    assert found.startswith(start)


def test_references_reach_a_layer_that_is_not_open(editor):
    params = types.ReferenceParams(types.ReferenceContext(False), **editor.at(CORE, "marker ‸pinned"))
    assert [editor.marked(each.uri, each.range) for each in editor.ask("textDocument/references", params)] == [
        'core/fire.rules: 1 "pinned" if target.«pinned»',
        "core/fire.rules: if firer.«pinned»: goto apply",
        "core/fire.rules: pin: target.«pinned» = true",
        "core/fire.rules: expect guards.«pinned»",
        "house.rules: insert step fire.duck before apply if target.«pinned»:",
    ]


def test_a_broken_declaration_can_still_be_found_ones_way_in(editor):
    editor.replace(FIRE, "if firer.pinned: goto apply", "if luck(firer).pinned > (: goto")
    assert hover(editor, FIRE, "match res‸ult") == ["result: Result"]
    assert definition(editor, FIRE, "if lu‸ck(")[0].startswith("core/fire.rules: modifiers «luck»")
    assert definition(editor, FIRE, "luck(fi‸rer)")[0].startswith("core/fire.rules: flowchart fire(«firer»")
    assert definition(editor, FIRE, ").pin‸ned")[0].startswith("core/core.rules: marker «pinned»")
    assert definition(editor, FIRE, "    fi‸re(unit")[0].startswith("core/fire.rules: flowchart «fire»")


def test_a_file_with_no_header_or_no_base_still_has_its_own_names(editor):
    for header in ("", "rulebook a extends lost\n"):
        editor.type("untitled:1", f"{header}const a = 1\nconst b = a\n")
        assert definition(editor, "untitled:1", "= ‸a") == ["untitled:1: const «a» = 1"]


def nested(symbols):
    return {each.name: nested(each.children) for each in symbols}


def test_the_outline_nests_steps_and_phases_even_with_a_bad_line(editor):
    text = "sequence game():\n phase a:\n  let = 1\n  phase b: pass\nunit U:\n n: Int\n"
    text += "define f(\noverride step g.h: pass\n"
    editor.type("untitled:1", text)
    found = editor.ask("textDocument/documentSymbol", types.DocumentSymbolParams(editor.document("untitled:1")))
    assert nested(found) == {"game": {"a": {"b": {}}}, "U": {"n": {}}, "f": {}, "g.h": {}}
    assert [each.detail for each in found] == ["sequence", "unit", "define", "override step"]


@pytest.mark.parametrize(("query", "names"), [("mststeps", ["most_steps"]), ("@5.4", ["aim"]), ("tally", ["tally"])])
def test_workspace_symbols_go_by_letters_or_citation_with_nothing_open(editor, query, names):
    assert [each.name for each in editor.ask("workspace/symbol", types.WorkspaceSymbolParams(query))] == names


def test_formatting_touches_only_what_is_out_of_order(editor):
    def edits():
        options = types.FormattingOptions(2, False)
        return editor.ask(
            "textDocument/formatting", types.DocumentFormattingParams(editor.document("a.rules"), options)
        )

    editor.type("a.rules", 'rulebook a\r\nconst b="🎲"\r\nconst c = 1\r\nconst d="🎲"')
    assert [each.range.start.line for each in edits()] == [1, 3]
    assert (
        editor.apply(editor.uri("a.rules"), edits())
        == 'rulebook a\r\nconst b = "🎲"\r\nconst c = 1\r\nconst d = "🎲"\r\n'
    )
    editor.type("a.rules", "const b=(")
    assert edits() is None


def test_a_citation_shows_its_passage_and_leads_to_it(editor):
    editor.type("a.rules", "rulebook a\nconst b = 1 @4.2 @9\n")
    editor.type("a.rulebook.md", "# A\n## @4.2 Zones\nUnits *stop* ![x](http://y) <b>.\n")
    text = ["", "**4.2 Zones**", "", r"Units *stop* x (http://y) \<b\>."]
    assert hover(editor, "a.rules", "@4‸.2") == ["@4.2", "in a", *text]
    assert hover(editor, "a.rules", "const ‸b")[2:] == text
    assert hover(editor, "a.rules", "@‸9") is None
    assert definition(editor, "a.rules", "@4‸.2") == ["a.rulebook.md: «## @4.2 Zones»"]
