"""Turns checked code into the labels of diagrams and aids: the author's own words, with less punctuation."""

import re
from collections.abc import Iterator, Mapping, Sequence

import attrs

from rulesdsl.book import code
from rulesdsl.book.model import Book, Define
from rulesdsl.book.schema import About
from rulesdsl.book.types import ListOf
from rulesdsl.render.flow.effects import DECISIONS, effects_in
from rulesdsl.render.flow.expression_text import Printer, name_words
from rulesdsl.render.flow.model import DiagramText, TextTone

_QUOTED = r'"(?:[^"\\{]|\\.|\{(?:[^}"]|"(?:[^"\\]|\\.)*")*\})*"'
_TOKEN = re.compile(rf"{_QUOTED}|`[^`]*`|#[^\n]*|[=!]= (?:\[\]|none\b)|[=!<>]=|(?<=\w)_+(?=\w)|\(\)| [-*] |-=")
_SIGNS = {"==": "=", "!=": "≠", "<=": "≤", ">=": "≥", "()": "", " - ": " − ", " * ": " × ", "-=": "−="}
_SIGNS |= {"== []": "is empty", "!= []": "is not empty", "== none": "is none", "!= none": "is not none"}
_UPDATES = {code.Operator.ADD: "+=", code.Operator.SUBTRACT: "−="}


def spoken(source: str) -> str:
    """Source text that is quoted as it stands, such as a pattern: on one line, and without its comments."""

    def replaced(match: re.Match[str]) -> str:
        token = match[0]
        if token[0] == '"':
            return f"“{token[1:-1]}”"
        if token[0] == "_":
            return "\N{NO-BREAK SPACE}"
        return token[1:-1] if token[0] == "`" else _SIGNS.get(token, " ")

    one_line = re.sub(r"[ \t\n]+", " ", _TOKEN.sub(replaced, source)).strip()
    return re.sub(r"(?<=[(\[]) | (?=[)\]])", "", one_line)


def title_of(name: str, about: About) -> str:
    """Its title, or else its name as words."""
    words = name.rpartition(".")[2].replace("_", " ").strip() or name
    return about.title or words[0].upper() + words[1:]


def words_for(book: Book, expression: code.Expr) -> str:
    return Printer(book.schema).text(expression)


def message(book: Book, text: code.Expr, arguments: Mapping[int, str] | None = None) -> str:
    """A prompt, a reason or a `say`. A hole shows what fills it; `arguments` stand for locals, by number."""

    def shown(part: str | code.Expr) -> str:
        if isinstance(part, str):
            return part
        if isinstance(part, code.Variable) and arguments and part.local.number in arguments:
            return f"‹{arguments[part.local.number]}›"
        return f"‹{words_for(book, part)}›"

    if isinstance(text, code.Literal) and isinstance(text.value, str):
        return text.value
    return "".join(map(shown, text.parts if isinstance(text, code.Format) else [text]))


def plain(book: Book, statement: code.Node, held: code.Let | None = None) -> DiagramText:
    match statement:
        case code.Say(text, to):
            said = f"“{message(book, text)}”"
            return DiagramText(f"to {words_for(book, to)}: {said}" if to else said, TextTone.SAID)
        case code.For(body=body):
            return DiagramText(f"{each_of(book, statement)}: {'; '.join(plain(book, each).words for each in body)}")
    return DiagramText(_statement(book, statement, held))


def each_of(book: Book, loop: code.For) -> str:
    name = name_words(loop.local.name)
    if _listed_whole(loop.source).casefold() == loop.local.name.casefold():
        return f"for each {name}"
    items = words_for(book, loop.source)
    return f"for each in {items}" if name == "each" else f"for each {name} in {items}"


def _listed_whole(source: code.Expr) -> str:
    """The type in `every(…)`, if that is the expression."""
    match source:
        case code.Builtin(code.Native.EVERY | code.Native.EVERY_HEX, type=ListOf(item)) | code.Literal(
            tuple(), type=ListOf(item)
        ):
            return str(item)
    return ""


def _statement(book: Book, statement: code.Node, held: code.Let | None) -> str:
    """`held` is the checker's `let` of an owner that has effects, if the statement assigns to one."""
    match statement:
        case code.Return(value) if value:
            return f"result = {words_for(book, value)}"
        case code.Let(local, value):
            return f"{name_words(local.name)} = {words_for(book, value)}"
        case code.Assign():
            return _assignment(Printer(book.schema), statement, held)
        case code.Remove(unit):
            return f"remove {words_for(book, unit)}"
        case code.Evaluate(value):
            return words_for(book, value)
    assert isinstance(statement, code.Expr), statement
    return words_for(book, statement)


def _assignment(printer: Printer, node: code.Assign, held: code.Let | None) -> str:
    place = attrs.evolve(node.place, owner=held.value) if held and isinstance(node.place, code.Read) else node.place
    target = printer.text(place) + "".join(f"[{printer.text(each)}]" for each in node.indexes)
    match node.value.value if isinstance(node.value, code.Fit) else node.value:
        case code.Binary(operator, left, right) if operator in _UPDATES and left.span.start == node.span.start:
            return f"{target} {_UPDATES[operator]} {printer.text(right)}"
    return f"{target} = {printer.text(node.value)}"


def eventful(
    book: Book, statement: code.Node, effects: Sequence[code.Node], held: code.Let | None = None
) -> tuple[DiagramText, ...]:
    """A statement with effects: a headline for each, then the statement itself if that says more."""
    match statement:
        case code.Evaluate(code.Call(arguments=(code.Argument(value=code.Roll() | code.Draw(), name=""),))):
            words = ""
        case code.Evaluate(code.Call(arguments=arguments)):
            words = ", ".join(map(Printer(book.schema).argument, arguments))
        case code.Evaluate(code.Manual() | code.Roll() | code.Draw()):
            words = ""
        case _:
            words = _statement(book, statement, held)
    headlines = _headlines(book, effects)
    return (*headlines, DiagramText(words)) if words else tuple(headlines)


def repeated_call(book: Book, loop: code.For, call: code.Call) -> tuple[DiagramText, ...]:
    """A loop that only calls a flowchart reads best as one box. An argument that is just its item goes unsaid."""
    title, *given = eventful(book, loop.body[0], [call])
    match call.arguments:
        case (code.Argument(value=code.Variable(local), name=""),) if local.number == loop.local.number:
            given = []
    return title, DiagramText(each_of(book, loop), TextTone.SAID), *given


def question(book: Book, condition: code.Expr) -> tuple[DiagramText, ...]:
    """A condition, put as its author asks it where there is such a wording."""
    if isinstance(condition, code.Manual | code.Ask):
        asked = DiagramText(message(book, condition.prompt), TextTone.TITLE)
        return (
            (asked, DiagramText(f"{words_for(book, condition.side)} decides"))
            if isinstance(condition, code.Ask)
            else (asked,)
        )
    if fact := _asked(book, condition):
        return (DiagramText(fact),)
    return *prompts(book, effects_in(condition)), DiagramText(f"{words_for(book, condition)}?")


def requirement(book: Book, condition: code.Expr) -> str:
    """A pure condition, as something that must be so."""
    return _asked(book, condition).removesuffix("?") or words_for(book, condition)


def _asked(book: Book, condition: code.Expr) -> str:
    """The author's question, if the condition is just a fact."""
    if isinstance(condition, code.Call) and isinstance(fact := book.routines[condition.name], Define) and fact.asks:
        given = {fact.inputs[each.index].local.number: words_for(book, each.value) for each in condition.arguments}
        return message(book, fact.asks, given)
    return ""


def prompts(book: Book, effects: Sequence[code.Node]) -> list[DiagramText]:
    return [
        DiagramText(message(book, each.prompt), TextTone.TITLE)
        for each in effects
        if isinstance(each, (*DECISIONS, code.Manual))
    ]


def _headlines(book: Book, effects: Sequence[code.Node]) -> list[DiagramText]:
    def others() -> Iterator[str]:
        for effect in effects:
            if isinstance(effect, code.Call):
                yield title_of(book.schema.declared_name(effect.name), book.routines[effect.name].signature.about)
            elif isinstance(effect, code.Do):
                deed = effect.deed
                name = f"{deed.menu.menu}.{deed.action}" if isinstance(deed, code.ActionOf) else ""
                yield title_of(name, book.routines[name].signature.about) if name else "Carry it out"
            elif isinstance(effect, code.Roll | code.Draw):
                words = words_for(book, effect)
                yield words[0].upper() + words[1:]

    return [*prompts(book, effects), *(DiagramText(each, TextTone.TITLE) for each in dict.fromkeys(others()))]


def arm_labels(node: code.If) -> list[str]:
    """One for each branch of a `match`, and one for the rest."""
    labels = [spoken(arm.text) for arm in node.arms]
    return labels if len(labels) > len(node.branches) else [*labels, "otherwise"]
