"""Builds the LALR parse tables from the grammar, and caches them.

Lark makes them once. They are cached as JSON, which cannot run code as a pickle can, and which loads without
importing Lark. Tokens go by their spelling (`if`, `(`), or by their name in the grammar if they have none (`NAME`).
"""

from __future__ import annotations

import functools
import hashlib
import json
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias, get_args

from rulesdsl.base import disk_cache
from rulesdsl.base.bundled import GRAMMAR

if TYPE_CHECKING:
    from lark.grammar import Rule

Start: TypeAlias = Literal["top", "lone_expression", "lone_type"]

END = "$END"
PASS_ON = "?"  # in place of a method: the one child is the result
SPLICE = "_"  # in place of a method: the children join those of the parent
_FORMAT = 1  # raise this when the cached form changes


class Production(NamedTuple):
    rule: str
    size: int
    method: str
    slots: list[int | None]  # for each child: its place among the symbols, or None for an absent `[option]`


class LalrTables(NamedTuple):
    starts: dict[str, int]
    actions: list[dict[str, int]]  # by state and token: the state to shift to, or ~n to reduce by production n
    gotos: list[dict[str, int]]  # by state and rule
    productions: list[Production]
    keywords: list[str]


@functools.cache
def tables() -> LalrTables:
    return load(GRAMMAR.read_text(encoding="utf-8"))


def load(grammar: str) -> LalrTables:
    name = _entry(grammar)
    if stored := disk_cache.read(name):
        starts, actions, gotos, productions, keywords = json.loads(stored)
        return LalrTables(starts, actions, gotos, [Production(*each) for each in productions], keywords)
    made = make(grammar)
    disk_cache.write(name, _as_json(made))
    return made


def exported() -> bytes:
    """For an installation that has the same grammar, and no Lark, to `adopt`."""
    return _as_json(tables())


def adopt(stored: bytes) -> None:
    disk_cache.write(_entry(GRAMMAR.read_text(encoding="utf-8")), stored)


def _entry(grammar: str) -> str:
    return f"grammar-{_FORMAT}-{hashlib.sha256(grammar.encode()).hexdigest()[:24]}.json"


def _as_json(made: LalrTables) -> bytes:
    return json.dumps(made, separators=(",", ":")).encode()


def make(grammar: str) -> LalrTables:
    """Raises Lark's GrammarError if the grammar has a conflict."""
    from lark import Lark
    from lark.lexer import Lexer
    from lark.parsers.lalr_analysis import Shift

    # Lark wants a lexer class, though it is given no text to read.
    unused = type("Unused", (Lexer,), {"__init__": lambda *_: None, "lex": lambda *_: iter(())})
    lark = Lark(grammar, parser="lalr", lexer=unused, start=list(get_args(Start)), strict=True)
    table: Any = lark.parse_interactive("", start="top").parser_state.parse_conf.parse_table
    spellings = {terminal.name: terminal.pattern.value for terminal in lark.terminals}
    numbers = {rule: number for number, rule in enumerate(lark.rules)}
    rules = {rule.origin.name for rule in lark.rules}
    actions: list[dict[str, int]] = [{} for _ in table.states]
    gotos: list[dict[str, int]] = [{} for _ in table.states]
    for state, moves in table.states.items():
        for symbol, (move, target) in moves.items():
            if symbol in rules:
                gotos[state][str(symbol)] = target
            else:
                actions[state][str(spellings.get(symbol, symbol))] = target if move is Shift else ~numbers[target]
    for state in table.end_states.values():
        actions[state][END] = state
    keywords = sorted(spelling for spelling in spellings.values() if spelling.isalpha())
    return LalrTables(dict(table.start_states), actions, gotos, [_production(rule) for rule in lark.rules], keywords)


def _production(rule: Rule) -> Production:
    """Children are chosen as Lark would choose them for a tree."""
    symbols = enumerate(rule.expansion)
    slots: list[int | None] = []
    for absent in rule.options.empty_indices or [False] * len(rule.expansion):
        if absent:
            slots.append(None)
            continue
        place, symbol = next(symbols)
        if rule.options.keep_all_tokens or not getattr(symbol, "filter_out", False):
            slots.append(place)
    name = str(rule.origin.name)
    method = rule.alias or (SPLICE if name.startswith("_") else PASS_ON if rule.options.expand1 else name)
    return Production(name, len(rule.expansion), str(method), slots)
