"""Signature help: finds the call around the cursor from tokens alone, since a call being typed does not parse."""

import attrs

from rulesdsl.base.source import Source
from rulesdsl.book.editor.glossary import parameters_of, result_text
from rulesdsl.book.schema import Form
from rulesdsl.lsp.builtins import FUNCTIONS
from rulesdsl.lsp.snapshot import BookSnapshot
from rulesdsl.syntax.errors.correct_forms import DECLARATIONS
from rulesdsl.syntax.indentation import lay_out
from rulesdsl.syntax.tokens import Token, name_in, scan

_MARK = ";"
_MOST_LINES = 200  # that one call is looked for in


@attrs.frozen
class OpenCall:
    name: str
    parameters: list[tuple[str, str]]  # the name of each, and how it is declared
    result: str  # with its arrow
    caption: str
    active: int | None
    unnamed: list[str]  # the parameters that could be given by name here


def call_at(snapshot: BookSnapshot, source: Source, offset: int) -> OpenCall | None:
    tokens = _statement_before(source, offset)
    opened: list[int] = []
    partners: dict[int, int] = {}
    commas: dict[int, list[int]] = {}
    for place, token in enumerate(tokens):
        if token.kind in ("(", "["):
            opened.append(place)
        elif token.kind in (")", "]") and opened:
            partners[place] = opened.pop()
        elif token.kind == "," and opened:
            commas.setdefault(opened[-1], []).append(place)
    for bracket in reversed(opened):
        if tokens[bracket].kind == "(" and (call := _called(snapshot, tokens[:bracket], partners)):
            starts = [each + 1 for each in (bracket, *commas.get(bracket, ()))]
            return _with_arguments(call, [tokens[start : start + 2] for start in starts], tokens[starts[-1] :])
    return None


def _statement_before(source: Source, offset: int) -> list[Token]:
    """The tokens of the statement, or of the hole in a text, up to the cursor. In a comment there are none."""
    start = source.line_start(max(source.position(offset)[0] - _MOST_LINES, 1))
    marked = f"{source.text[start:offset]} {_MARK}"  # so that the cursor's line is the last, even if it is empty
    tops, _ = lay_out(Source("", marked))
    tokens = list(tops[-1].walk())[-1].tokens[:-1] if tops else []
    if tokens and tokens[-1].kind == "BAD" and "{" in (hole := tokens[-1].text.rpartition("}")[2]):
        inside = hole.rpartition("{")[2]
        tokens = scan(inside, 0, len(inside))
    return tokens[:-1] if tokens and tokens[-1].text == _MARK else []


def _called(snapshot: BookSnapshot, before: list[Token], partners: dict[int, int]) -> OpenCall | None:
    if not before or before[-1].kind != "NAME":
        return None
    name, symbols = name_in(before[-1].text), snapshot.symbol_table
    word = before[-2].text if len(before) > 1 else ""
    if word == "new":
        slots = symbols.slots_of(name) if name in symbols.lineages else {}
        fields = [(field, f"{field}: {entry.slot.type}") for field, entry in slots.items() if field != "removed"]
        return OpenCall(f"new {name}", fields, "", "", None, []) if fields else None
    if word == ".":
        menu = partners.get(len(before) - 3)
        if not menu:
            return None
        name = f"{name_in(before[menu - 1].text)}.{name}"
    elif word in DECLARATIONS and len(before) <= 3:  # it is being declared
        return None
    if (callee := symbols.callees.get(name)) and callee.signature.form is not Form.CONST:
        return OpenCall(name, parameters_of(callee), result_text(callee), str(callee.signature.about), None, [])
    if built_in := FUNCTIONS.get(name):
        parameters = [(each.partition(":")[0], each) for each in built_in.parameters]
        return OpenCall(name, parameters, f" -> {built_in.result}", built_in.meaning, None, [])
    return None


def _with_arguments(call: OpenCall, openings: list[list[Token]], last: list[Token]) -> OpenCall:
    names = [name for name, _ in call.parameters]
    given = [name_in(each[0].text) if [token.kind for token in each] == ["NAME", "="] else None for each in openings]
    if given[-1]:
        active = names.index(given[-1]) if given[-1] in names else None
    else:
        by_place = not any(given) and not call.name.startswith("new ") and len(given) <= len(names)
        active = len(given) - 1 if by_place else None
    free = [name for name in names[given[:-1].count(None) :] if name not in given]
    return attrs.evolve(call, active=active, unnamed=[] if last else free)
