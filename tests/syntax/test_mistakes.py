"""Each mistake gets exactly one error, on the line marked `# here`. The snapshots guard the wording."""

import textwrap

import pytest

from rulesdsl.base.report import render
from rulesdsl.base.source import Source
from rulesdsl.syntax.parser import parse_file


def in_flowchart(*lines):
    return "flowchart fire():\n" + "".join(f"    {line}\n" for line in lines)


def statement(line):
    return in_flowchart(f"{line}  # here")


def block(line):
    return in_flowchart(f"{line}  # here", "    pass")


def declaration(line, *body):
    return f"{line}  # here\n" + "".join(f"    {each}\n" for each in body)


MISTAKES = {
    # Colons and blocks
    "colon missing after if": block("if steps > 1"),
    "colon missing after else": in_flowchart("if hit: pass", "else  # here", "    pass"),
    "colon missing before inline block": statement("if hit return"),
    "colon missing after define": declaration("define two() -> Int", "return 2"),
    "colon missing after unit": declaration("unit Company", "tq: Int"),
    "colon missing after step": block('step throw "Throw" @2.1'),
    "colon missing in field": "unit Company:\n    tq Int  # here\n",
    "then for colon": block("if hit then"),
    "braces for block": block("if hit {"),
    "block missing": in_flowchart("if hit:  # here", "return"),
    "body not indented": "define two() -> Int:  # here\nlet one = 1\nreturn one + 1\n",
    "fields missing": declaration("unit Company:"),
    "pass for fields": "unit Company:\n    pass  # here\n",
    "indent with no block": in_flowchart("let a = 1", "    let b = 2  # here"),
    "block after inline block": in_flowchart("if hit: retreat()", "    return  # here"),
    "first line indented": "  sides red, blue  # here\n  const turns = 3\n",
    "dedent to no level": in_flowchart("if hit:", "    retreat()", "  rally()  # here", "  return"),
    "tabs mixed with spaces": "flowchart fire():\n    retreat()\n\trally()  # here\n\treturn\n",
    "line split outside brackets": in_flowchart("let a = 1 +  # here", "let b = 2"),
    "end after block": in_flowchart("if hit:", "    pass", "end  # here"),
    # Brackets and quotes
    "parenthesis never closed": in_flowchart("let a = max(1, 2  # here", "let b = 3"),
    "list never closed": "const a = [  # here\n    1,\n    2,\nconst b = 3\n",
    "wrong closing bracket": statement("let a = max(1, [2)"),
    "closing bracket too many": statement("let a = max(1, 2))"),
    "quote never closed": statement('say "Fire'),
    "quote never closed in call": statement('let a = hex("0203)'),
    "single quotes": statement("say 'Fire'"),
    "curly single quotes": statement("say ‘Fire’"),
    "backtick never closed": declaration("enum Result: `1, E"),
    "backticks empty": declaration("enum Result: ``, E"),
    "brace never closed": statement('say "Lose {steps"'),
    "brace never opened": statement('say "Lose steps}"'),
    "braces empty": statement('say "Lose {}"'),
    "braces blank": statement('say "Lose { }"'),
    "mistake in a hole": statement('say "Lose {steps +} steps"'),
    "format in a hole": statement('say "Lose {steps:2}"'),
    "escaped quotes in a hole": statement(r'say "At {hex(\"0203\")}"'),
    "unknown escape": statement(r'say "a\tb"'),
    "tuple": statement("let a = (1, 2)"),
    "comma missing": statement("let a = max(1 2)"),
    "comma doubled": statement("let a = max(1,, 2)"),
    # Operators
    "assignment for comparison": block("if steps = 1:"),
    "comparison for assignment": statement("steps == 1"),
    "comparison in let": statement("let steps == 1"),
    "chained comparison": block("if 1 < steps < 3:"),
    "ampersands": block("if hit && seen:"),
    "bars": block("if hit || seen:"),
    "exclamation mark": block("if !hit:"),
    "arrow for comparison": block("if steps => 1:"),
    "is none": block("if leader is not none:"),
    "times equals": statement("steps *= 2"),
    "plus plus": statement("steps++"),
    "power": statement("let a = 2 ** 3"),
    "question mark choice": statement("let a = hit ? 1 : 2"),
    "conditional without else": statement("let a = 1 if hit"),
    "semicolon": statement("let a = 1;"),
    "backslash continuation": statement("let a = 1 + \\"),
    "slash comment": statement("// a comment"),
    "curly quote never closed": statement("say “Fire"),
    "sign of no meaning": block("if steps ± 1:"),
    "line separator": statement("let\u2028a = 1"),
    "invisible character": statement("let a\u200b = 1"),
    "nul": statement("let a = \0"),
    "point first": statement("let a = .5"),
    "exponent": statement("let a = 1e3"),
    "value missing": statement("let a ="),
    "operator missing": statement("let a = 2 steps"),
    "assignment to a call": statement("steps(unit) = 1"),
    "value not used": statement("steps + 1"),
    "unnamed argument after named": statement("retreat(unit=a, 2)"),
    "lambda parameter not a name": statement("reachable(a, 3, (x, y.z) => 1)"),
    # Names and keywords
    "reserved local": statement("let match = 1"),
    "reserved assignment target": statement("new = 1"),
    "reserved field": "unit Company:\n    secret: Bool  # here\n",
    "reserved parameter": declaration("define f(roll: Int) -> Int:", "return 1"),
    "reserved member": declaration("enum Answer: sure, maybe"),
    "reserved step": block("step roll:"),
    "reserved attribute": statement("let a = unit.new"),
    "number as member": declaration("enum Result: NE, 1, E"),
    "digit first": declaration("enum Brigade: 1st, 2nd"),
    "space in member": declaration("enum Ground: open, deep woods"),
    "else if": in_flowchart("if hit:", "    pass", "else if seen:  # here", "    pass", "else:", "    pass"),
    "else with condition": in_flowchart("if hit: pass", "else seen: pass  # here"),
    "else without if": block("else:"),
    "elseif": in_flowchart("if hit: pass", "elseif seen: pass  # here", "else: pass"),
    "def": declaration("def two():", "return 2"),
    "function": declaration("function two() -> Int:", "return 2"),
    "import": declaration("import other"),
    "misspelt declaration": declaration("flowchat fire():", "step throw: pass"),
    "capitalised declaration": declaration("Table fire(die: Int) -> Int:", "| die | result |"),
    "misspelt after override": declaration("override defin two() -> Int:", "return 2"),
    "amend a define": declaration("amend define two:", "return 2"),
    "misspelt statement": statement("retrun 2"),
    "misspelt step": block('stpe throw "Throw":'),
    "misspelt extends": declaration('rulebook errata "Errata" extend base'),
    "print": statement('print "Fire"'),
    "var": statement("var a = 1"),
    "if missing": block("steps > 1:"),
    "let missing": statement("steps: Int = 1"),
    "case in match": in_flowchart("match hit:", "    case miss: pass  # here", "    else: pass"),
    "arm without value": in_flowchart("match hit:", "    return 1  # here"),
    "else arm not last": in_flowchart("match hit:", "    else: pass  # here", "    miss: pass"),
    "for without in": block("for unit of units:"),
    "goto nothing": statement("goto"),
    # Things out of place
    "statement at top level": declaration("retreat(unit)"),
    "let at top level": declaration("let turns = 3"),
    "prose at top level": "These are the rules.  # here\nThey are short.\n",
    "step at top level": declaration("step throw:", "pass"),
    "statement after first step": in_flowchart("step throw: pass", "rally()  # here", "return", "step next: pass"),
    "step inside if": in_flowchart("if hit:", "    step throw: pass  # here"),
    "step inside step": in_flowchart("step outer:", "    step inner: pass  # here"),
    "step in define": "define two() -> Int:\n    step throw:  # here\n        return 2\n",
    "phase in flowchart": block("phase move:"),
    "step in sequence": "sequence game():\n    step move: pass  # here\n",
    "declaration inside another": block("define two() -> Int:"),
    "drop outside amend": 'menu Order():\n    drop "jammed"  # here\n',
    "statement in menu": "menu Order():\n    let a = 1  # here\n",
    "override step without flowchart": declaration("override step throw:", "pass"),
    # Declarations
    "parentheses missing": declaration("flowchart fire:", "pass"),
    "parameter without type": declaration("define f(unit) -> Int:", "return 1"),
    "arrow missing": declaration("define two() Int:", "return 2"),
    "colon for arrow": declaration("define two(): Int:", "return 2"),
    "table without result": declaration("table fire(die: Int):", "| die | result |"),
    "state without type": declaration("state turn = 1"),
    "marker without kind": declaration("marker suppressed"),
    "dash in range": declaration("die d10: 0-9"),
    "list with brackets": declaration("state cup: list[Chit] = []"),
    "extends for is": declaration("unit Company extends Piece"),
    "handler without name": declaration("on after fire:", "pass"),
    "title after citation": declaration('flowchart fire() @2.1 "Fire":', "pass"),
    "two titles": declaration('enum Result "Results": hit, miss "Outcomes"'),
    "citation after colon": block("step throw: @2.1"),
    "citation on statement": statement("steps -= 1 @2.1"),
    "citation ending in a point": declaration("const turns = 3 @2.1."),
    "citation with space": declaration("const turns = 3 @ 2.1"),
    "modifier without label": "modifiers drm():\n    -1 if shaken  # here\n",
    "require without reason": statement("require steps > 0"),
    # Tables
    "row without last bar": "terrain Ground:\n    | name | on |\n    | open | hex  # here\n",
    "row without first bar": "terrain Ground:\n    | name | on |\n    open | hex |  # here\n",
    "header without first bar": "enum Ground:\n    name \\ cost | 1 |  # here\n    | open | 1 |\n",
    "quotes in a cell": 'terrain Ground:\n    | name | on |\n    | "open" | hex |  # here\n',
    "rows not indented": "terrain Ground:  # here\n| name | on |\n| open | hex |\n",
    "only ruled lines": "terrain Ground:  # here\n    |---|---|\n",
    # Effects
    "dice without roll": statement("let a = 2d6"),
    "dice with a space": statement("let a = roll 2 d6"),
    "dice counted by a name": statement("let a = roll n d6"),
    "dice with capital": statement("let a = roll 2D6"),
    "dice as type": declaration("state last: 2d6"),
    "pool of sums": statement("let a = roll 3 of 2d6"),
    "roll a number": statement("let a = roll 6"),
    "roll nothing": statement("let a = roll"),
    "effect as operand": statement("let a = roll roll d6 of d6"),
    "ask without side": block('if ask "Retreat?":'),
    "ask without question": block("if ask side:"),
    "choose without side": statement('let a = choose "Which?" from units'),
    "choose with in": statement('let a = choose side "Which?" in units'),
    "choose from bare range": statement('let a = choose side "How many?" from 1..3'),
    "new without parentheses": statement("let a = new Company"),
    "say a value": statement("say steps"),
    "say a sum": statement('say "Steps: " + steps'),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_mistake_gets_one_error_with_a_fix_on_its_line(mistake, snapshot):
    text = MISTAKES[mistake]
    (line,) = [number for number, each in enumerate(text.split("\n"), 1) if each.endswith("# here")]
    text = text.replace("  # here", "")
    _, errors = parse_file(Source("book.rules", text))
    assert [error.span.line for error in errors] == [line], "\n".join(map(render, errors))
    assert errors[0].fix
    shown = textwrap.indent(text.replace("\0", "<NUL>"), "> ")
    assert f"{shown}\n{render(errors[0])}" == snapshot
