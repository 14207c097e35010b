"""Turns checked code into the labels of diagrams and aids: the author's own words, with less punctuation."""

import re
from collections.abc import Iterator, Mapping, Sequence

from rulesdsl.base.source import Span
from rulesdsl.book import code
from rulesdsl.book.code import menu_of
from rulesdsl.book.model import Book, Define
from rulesdsl.book.schema import About
from rulesdsl.book.types import ListOf
from rulesdsl.engine.lower.effect_summary import has_effect
from rulesdsl.render.flow.model import DiagramText, NodeKind, TextTone

_QUOTED = r'"(?:[^"\\{]|\\.|\{(?:[^}"]|"(?:[^"\\]|\\.)*")*\})*"'
_TOKEN = re.compile(rf"{_QUOTED}|`[^`]*`|#[^\n]*|[=!]= (?:\[\]|none\b)|[=!<>]=|(?<=\w)_+(?=\w)|\(\)| [-*] |-=")
_SIGNS = {"==": "=", "!=": "≠", "<=": "≤", ">=": "≥", "()": "", " - ": " − ", " * ": " × ", "-=": "−="}
_SIGNS |= {"== []": "is empty", "!= []": "is not empty", "== none": "is none", "!= none": "is not none"}
_DECISIONS = (code.Ask, code.Choose, code.ChooseSome, code.ChooseAction)


def spoken(source: str) -> str:
    """Source text on one line, without its comments."""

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
    words = name.partition("@")[0].rpartition(".")[2].replace("_", " ").strip() or name
    return about.title or words[0].upper() + words[1:]


def message(text: code.Expr, arguments: Mapping[int, str] | None = None) -> str:
    """A prompt, a reason or a `say`. A hole shows what fills it; `arguments` stand for locals, by number."""

    def shown(part: str | code.Expr) -> str:
        if isinstance(part, str):
            return part
        if isinstance(part, code.Variable) and arguments and part.local.number in arguments:
            return f"‹{arguments[part.local.number]}›"
        return f"‹{spoken(part.span.text)}›"

    if isinstance(text, code.Literal) and isinstance(text.value, str):
        return text.value
    return "".join(map(shown, text.parts if isinstance(text, code.Format) else [text]))


def effects_in(part: object) -> list[code.Node]:
    """Those that a player has a hand in, the outermost first."""
    return [node for node in code.walk(part) if has_effect(node) and not isinstance(node, code.New)]


def kind_of(effects: Sequence[code.Node]) -> NodeKind:
    """What the players themselves must do comes first, since that is where they look for their place."""
    for kind, sorts in (
        (NodeKind.CHOICE, _DECISIONS),
        (NodeKind.MANUAL, code.Manual),
        (NodeKind.ROLL, (code.Roll, code.Draw)),
    ):
        if any(isinstance(effect, sorts) for effect in effects):
            return kind
    return NodeKind.CALL if effects else NodeKind.PLAIN


def calls_in(effects: Sequence[code.Node]) -> tuple[str, ...]:
    flowcharts = [effect.name for effect in effects if isinstance(effect, code.Call)]
    menus = [menu_of(effect.deed) for effect in effects if isinstance(effect, code.Do)]
    return tuple(dict.fromkeys(flowcharts + menus))


def plain(statement: code.Node) -> DiagramText:
    match statement:
        case code.Say(text, to):
            return DiagramText((f"to {spoken(to.span.text)}: " if to else "") + f"“{message(text)}”", TextTone.SAID)
        case code.For(body=body):
            return DiagramText(f"{each_of(statement)}: {'; '.join(plain(each).words for each in body)}")
    return DiagramText(_statement(statement, ()))


def each_of(loop: code.For) -> str:
    name = spoken(loop.local.name)
    if _listed_whole(loop.source).casefold() == loop.local.name.casefold():
        return f"for each {name}"
    items = _without_prompts(loop.source.span, effects_in(loop.source))
    return f"for each in {items}" if name == "each" else f"for each {name} in {items}"


def _listed_whole(source: code.Expr) -> str:
    """The type in `every(…)`, if that is the expression."""
    match source:
        case code.Builtin(code.Native.EVERY, type=ListOf(item)) | code.Literal(tuple(), type=ListOf(item)):
            return str(item)
    return ""


def _statement(statement: code.Node, effects: Sequence[code.Node]) -> str:
    match statement:
        case code.Return(value) if value:
            return f"result = {_without_prompts(value.span, effects)}"
        case code.Let(local) if local.span:
            return _without_prompts(local.span.to(statement.span), effects)
    return _without_prompts(statement.span, effects)


def eventful(book: Book, statement: code.Node, effects: Sequence[code.Node]) -> tuple[DiagramText, ...]:
    """A statement with effects: a headline for each, then the statement itself if that says more."""
    headlines = _headlines(book, effects)
    words = _statement(statement, effects)
    if isinstance(statement, code.Evaluate):
        match statement.value:
            case code.Call(arguments=arguments):
                words = ", ".join(_argument(each, effects) for each in arguments)
            case code.Manual():
                words = ""
    said = {each.words.casefold() for each in headlines}
    return (*headlines, DiagramText(words)) if words and words.casefold() not in said else tuple(headlines)


def repeated_call(book: Book, loop: code.For, call: code.Call) -> tuple[DiagramText, ...]:
    """A loop that only calls a flowchart reads best as one box. An argument that is just its item goes unsaid."""
    title, *given = eventful(book, loop.body[0], [call])
    return (
        title,
        DiagramText(each_of(loop), TextTone.SAID),
        *(each for each in given if each.words != spoken(loop.local.name)),
    )


def _argument(argument: code.Argument, effects: Sequence[code.Node]) -> str:
    value = _without_prompts(argument.value.span, effects)
    return f"{spoken(argument.name)}={value}" if argument.name else value


def question(book: Book, condition: code.Expr) -> tuple[DiagramText, ...]:
    """A condition, put as its author asks it where there is such a wording."""
    effects = effects_in(condition)
    if isinstance(condition, code.Manual):
        return (DiagramText(message(condition.prompt), TextTone.TITLE),)
    if isinstance(condition, code.Ask):
        return DiagramText(message(condition.prompt), TextTone.TITLE), DiagramText(
            f"{spoken(condition.side.span.text)} decides"
        )
    if asked := _asked(book, condition):
        return (DiagramText(asked),)
    return *prompts(effects), DiagramText(_without_prompts(condition.span, effects) + "?")


def requirement(book: Book, condition: code.Expr) -> str:
    """A pure condition, as something that must be so."""
    return _asked(book, condition).removesuffix("?") or spoken(condition.span.text)


def _asked(book: Book, condition: code.Expr) -> str:
    """The author's question, if the condition is just a fact."""
    if isinstance(condition, code.Call) and isinstance(fact := book.routines[condition.name], Define) and fact.asks:
        given = {fact.inputs[each.index].local.number: spoken(each.value.span.text) for each in condition.arguments}
        return message(fact.asks, given)
    return ""


def prompts(effects: Sequence[code.Node]) -> list[DiagramText]:
    return [
        DiagramText(message(each.prompt), TextTone.TITLE)
        for each in effects
        if isinstance(each, (*_DECISIONS, code.Manual))
    ]


def _headlines(book: Book, effects: Sequence[code.Node]) -> list[DiagramText]:
    def others() -> Iterator[str]:
        for effect in effects:
            if isinstance(effect, code.Call):
                yield title_of(effect.name, book.routines[effect.name].signature.about)
            elif isinstance(effect, code.Do):
                deed = effect.deed
                name = f"{deed.menu.menu}.{deed.action}" if isinstance(deed, code.ActionOf) else ""
                yield title_of(name, book.routines[name].signature.about) if name else "Carry it out"
            elif isinstance(effect, code.Roll | code.Draw):
                words = _without_prompts(effect.span, effects)
                yield words[0].upper() + words[1:]

    return [*prompts(effects), *(DiagramText(each, TextTone.TITLE) for each in dict.fromkeys(others()))]


def _without_prompts(span: Span, effects: Sequence[code.Node]) -> str:
    """`choose side "Which?" from xs` becomes `side chooses from xs`, since the prompt is shown above it."""
    text, cuts = span.source.text, []
    for effect in effects:
        if not (isinstance(effect, (*_DECISIONS, code.Manual)) and span.start <= effect.span.start < span.end):
            continue
        if isinstance(effect, code.Manual):
            words = "the answer"
        elif isinstance(effect, code.Ask):
            words = f"the answer of {effect.side.span.text}"
        else:
            is_optional = not isinstance(effect, code.ChooseSome) and effect.optional
            words = f"{effect.side.span.text} {'may choose' if is_optional else 'chooses'}"
        last = effect if isinstance(effect, code.Manual | code.Ask) else effect.prompt
        cuts.append((effect.span.start, last.span.end, words))
    pieces, start = [], span.start
    for first, after, words in sorted(cuts):
        if first >= start:
            pieces += [text[start:first], words]
            start = after
    return spoken("".join([*pieces, text[start : span.end]]))


def subject_of(node: code.If) -> code.Expr | None:
    """What a `match` looks at; None for an `if`."""
    if not node.arms:
        return None
    return next(each for each in code.walk(node.branches[0].condition) if isinstance(each, code.Variable))


def arm_labels(node: code.If) -> list[str]:
    """One for each branch of a `match`, and one for the rest."""
    labels = [spoken(arm.text) for arm in node.arms]
    return labels if len(labels) > len(node.branches) else [*labels, "otherwise"]
