"""The aids in the game's words."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence

import attrs

from rulesdsl.base.numbers import Number
from rulesdsl.book import code
from rulesdsl.book.analysis.map_forks import assuming
from rulesdsl.book.model import Book, Define, Step
from rulesdsl.book.schema import About
from rulesdsl.book.types import EnumType, Faces, ListOf, Maybe, Plain, Range, Type, is_numeric, values_of, without_none
from rulesdsl.book.vocabulary import Saying, Verb
from rulesdsl.render.aids.grids import Grid, GridCell, GridRow
from rulesdsl.render.aids.words import Definition
from rulesdsl.render.flow.phrasing import expressions, statements
from rulesdsl.render.flow.phrasing.claims import alternatives
from rulesdsl.render.flow.phrasing.constants import Offset, Undecided, called
from rulesdsl.render.flow.phrasing.expressions import column_text
from rulesdsl.render.flow.phrasing.intricacy import is_intricate
from rulesdsl.render.flow.phrasing.scope import Alias, Scope
from rulesdsl.wording.aid_phrases import AidPhrase
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.rule_phrases import RulePhrase
from rulesdsl.wording.voice import Voice, capitalised, figure, spaced

_LONGEST_CODE = 4  # letters: a member that is no longer, such as DR or A1r1, is how a printed table gives a result
_MOST_ROWS = 12  # of a define that is printed as a table
_BOUNDS = {
    "<=": AidPhrase.OR_LESS,
    "≤": AidPhrase.OR_LESS,
    ">=": AidPhrase.OR_MORE,
    "≥": AidPhrase.OR_MORE,
    "<": AidPhrase.UNDER,
    ">": AidPhrase.OVER,
}
_BOUND = re.compile(rf"({'|'.join(_BOUNDS)}) *(.+)")
_OWN_WORDS: Mapping[str, Phrase | AidPhrase] = {
    **dict.fromkeys(["yes", "true"], Phrase.YES),
    **dict.fromkeys(["no", "false"], Phrase.NO),
    **dict.fromkeys(["*", "other"], AidPhrase.OTHER),
    "any": AidPhrase.ANY,
    "any other": AidPhrase.ANY_OTHER,
}
_SORTS: Mapping[Type, Phrase | AidPhrase] = {
    Plain.INT: AidPhrase.WHOLE_NUMBER,
    Plain.NUMBER: AidPhrase.A_NUMBER,
    Plain.ODDS: AidPhrase.A_NUMBER,
    Plain.DIE: AidPhrase.A_DIE,
    Plain.HEX: AidPhrase.A_HEX,
    Plain.HEXSIDE: Phrase.A_HEXSIDE,
}


@attrs.frozen
class PlayersWords:
    book: Book
    voice: Voice

    def _scope(self, routine: str) -> Scope:
        return Scope.of(self.book, self.voice, routine)

    def title(self, name: str, about: About) -> str:
        return self.voice.title(self.book.schema.declared_name(name), about)

    def step_title(self, routine: str, step: Step) -> str:
        return self.voice.title(f"{self.book.schema.declared_name(routine)}.{step.name}", step.about)

    def name(self, name: str) -> str:
        return self.voice.title(name)

    def layer(self, name: str) -> str:
        return spaced(name)

    def parameter(self, routine: str, local: code.Local) -> str:
        scope = self._scope(routine)
        return scope.unmarked(scope.term(local))

    def value(self, routine: str, node: code.Expr) -> str:
        return "" if is_intricate(node) else expressions.noun(self._scope(routine), node)

    def condition(self, routine: str, node: code.Expr) -> str:
        return expressions.claim(self._scope(routine), node).holds

    def requirement(self, routine: str, node: code.Expr) -> str:
        """Its reason stands beside it, so one that is too intricate can go unsaid."""
        return "" if is_intricate(node) else self.condition(routine, node)

    def reason(self, routine: str, node: code.Require) -> str:
        return statements.reason(self._scope(routine), node)

    def label(self, routine: str, label: str) -> str:
        return statements.modifier_label(self._scope(routine), label)

    def factor(self, number: Number) -> str:
        return self.voice.say(AidPhrase.TIMES, number=figure(number))

    def values_of(self, type_: Type) -> str:
        voice, scope = self.voice, self._scope("")
        match type_:
            case Maybe(inner):
                return alternatives(scope, [self.values_of(inner), voice.say(Phrase.NOTHING)])
            case ListOf(item):
                return voice.say(AidPhrase.SEVERAL, values=self.values_of(item))
            case EnumType(_, members):
                return alternatives(scope, (voice.member(type_, each) for each in members))
            case Range(low, high):
                return voice.say(RulePhrase.RANGE, low=figure(low), high=figure(high))
            case Faces(_, faces):
                is_run = 1 < len(set(faces)) == max(faces) - min(faces) + 1
                return self.values_of(Range(min(faces), max(faces))) if is_run else voice.faces(faces)
            case Plain.BOOL:
                return alternatives(scope, map(voice.say, (Phrase.YES, Phrase.NO)))
        return voice.say(_SORTS.get(type_, AidPhrase.SOME_WORDS))

    # Grids

    def grid(self, name: str, grid: Grid) -> Grid:
        return self._table(name, grid) if name in self.book.routines else self._enum(name, grid)

    def _table(self, name: str, grid: Grid) -> Grid:
        routine, legend = self.book.routines[name], dict[str, str]()
        locals_, result = {each.local.name: each.local for each in routine.inputs}, routine.signature.result

        def type_of(key: str) -> Type:
            return locals_[key].type if key in locals_ else result

        def heading(key: str) -> str:
            if key in locals_ and isinstance(type_of(key), EnumType) and not self.voice.fixed(name, Verb.TERM, key):
                return self.voice.translated(spaced(key))  # the rulebook's term is for some other thing of that name
            if key in locals_:
                return self.parameter(name, locals_[key])
            return self.voice.say(AidPhrase.RESULT) if key == "result" else self.voice.translated(spaced(key))

        rows = (
            attrs.evolve(
                row,
                keys=tuple(self.written(text, type_of(key)) for text, key in zip(row.keys, grid.down, strict=True)),
                cells=tuple(attrs.evolve(it, text=self.cell(it, type_of(grid.inside), legend)) for it in row.cells),
            )
            for row in grid.rows
        )
        columns = (self.written(each, type_of(grid.across)) if grid.across else heading(each) for each in grid.columns)
        worded = Grid(
            tuple(map(heading, grid.down)), heading(grid.across), tuple(columns), tuple(rows), heading(grid.inside)
        )
        return attrs.evolve(worded, legend=tuple(self.voice.topic(*each) for each in sorted(legend.items())))

    def _enum(self, name: str, grid: Grid) -> Grid:
        enum, scope = self.book.schema.enums[name], self._scope("")
        types = [enum.attributes[each].type if each in enum.attributes else Plain.UNKNOWN for each in grid.columns]
        rows = (
            attrs.evolve(
                row,
                keys=(self.voice.member(enum.type, row.keys[0]),),
                cells=tuple(
                    attrs.evolve(it, text=column_text(scope, name, column, row.keys[0]) or self.cell(it, type_))
                    for it, column, type_ in zip(row.cells, grid.columns, types, strict=True)
                ),
            )
            for row in grid.rows
        )
        columns = (self.voice.fixed(f"{name}.{each}", Verb.NAME) or self.voice(spaced(each)) for each in grid.columns)
        return attrs.evolve(grid, columns=tuple(columns), rows=tuple(rows))

    def cell(self, cell: GridCell, type_: Type, legend: dict[str, str] | None = None) -> str:
        return self.voice.translated(cell.text) if cell.is_prose else self.written(cell.text, type_, legend)

    def written(self, text: str, type_: Type, legend: dict[str, str] | None = None) -> str:
        """A heading or a cell. Given a `legend`, a short member stays as it is, and its words go there."""
        voice, inner = self.voice, without_none(type_)
        inner = without_none(inner.item) if isinstance(inner, ListOf) else inner
        if isinstance(inner, EnumType) and (member := text.strip("`")) in inner.members:
            words = voice.member(inner, member)
            if legend is None or len(member) > _LONGEST_CODE or member.islower() or "_" in member:
                return words
            legend |= {member: words} if words != member else {}
            return member
        if text in _OWN_WORDS:
            return voice.say(_OWN_WORDS[text])
        if text in ("none", "[]"):
            return "–"
        if inner is Plain.TEXT:
            return voice.translated(text)
        if len(items := re.split(r" *, *| and ", text.strip("[]"))) > 1 or items[0] != text:
            return voice.series(self.written(each, inner, legend) for each in items)
        if bound := _BOUND.fullmatch(text):
            return voice.say(_BOUNDS[bound[1]], number=self.written(bound[2], inner))
        if len(ends := text.split("..")) == 2:
            low, high = (self.written(each.strip(), inner) for each in ends)
            return voice.say(RulePhrase.RANGE, low=low, high=high)
        return re.sub(r"(?<![\w])-(?=\d)", "−", text) if is_numeric(inner) else voice.translated(spaced(text))

    # Definitions

    def heading(self, name: str) -> str:
        """A define is listed as a diagram names it."""
        scope, names = self._scope(name), statements.own_arguments(self._scope(name))
        said = (expressions.worded(scope, [name], verb, names) for verb in (Verb.MEANS, Verb.HOLDS))
        worded = next(filter(None, said), "") if self.book.routines[name].inputs else ""
        return capitalised(scope.unmarked(worded)) or scope.title(name)

    def by_titles(self, names: Container[str]) -> "PlayersWords":
        """Without the words that these defines are called by in a sentence."""
        schema, unsaid = self.book.schema, (Verb.MEANS, Verb.HOLDS)
        clauses = schema.vocabulary.clauses.items()
        kept = {clause: each for clause, each in clauses if not (clause.subject in names and clause.verb in unsaid)}
        schema = attrs.evolve(schema, vocabulary=attrs.evolve(schema.vocabulary, clauses=kept))
        return attrs.evolve(self, book=attrs.evolve(self.book, schema=schema))

    def tabulated(self, name: str, routine: Define) -> Grid | None:
        if len(routine.inputs) != 1 or own_definition(self.book, name):
            return None
        local, voice, rows = routine.inputs[0].local, self.voice, list[GridRow]()
        for key in values_of(local.type, _MOST_ROWS) or ():
            value = called(name, [key], self.book.schema, self.book.routines)
            if isinstance(value, Offset | Undecided) or len(rows) == _MOST_ROWS:
                return None
            cell = GridCell(voice.value(value, routine.signature.result))
            rows.append(GridRow((voice.value(key, local.type),), (cell,)))
        return Grid((self.parameter(name, local),), "", (voice.say(AidPhrase.RESULT),), tuple(rows)) if rows else None

    def definition(self, name: str, routine: Define) -> Definition:
        """One that would only repeat its heading has no lines."""
        scope, heading = self._scope(name), self.heading(name)
        if sayings := own_definition(self.book, name):
            texts = expressions.each_text(scope, Verb.DEFINED, sayings, statements.own_arguments(scope))
            return Definition(heading, "", "", [(0.0, capitalised(each)) for each in texts])
        asks = expressions.text(scope, routine.asks) if routine.asks and not routine.body else ""
        body = assuming(routine, has_map=True).body or ()
        parts = (each for node in code.walk(body) if not isinstance(node, code.Typed) for each in code.parts_of(node))
        if any(isinstance(each, code.Typed) and is_intricate(each) for each in parts):  # type: ignore[arg-type]
            lines = [(0.0, self.voice.say(AidPhrase.BY_THE_RULE))] if routine.signature.about.cites else []
        else:
            composed = Outliner(_without_asides(scope, body)).lines(body)
            lines = [(depth, capitalised(line)) for depth, line in composed if line]
        echoes = [heading, scope.the(heading)]
        echoes += [scope.say(RulePhrase.YES_IF, condition=each) for each in echoes]
        is_echo = len(lines) == 1 and lines[0][1].casefold() in map(str.casefold, echoes)
        return Definition(heading, "", asks, [] if is_echo else lines)


def own_definition(book: Book, name: str) -> Sequence[Saying]:
    """Its `defined`, unless a layer has replaced the rule since."""
    layers, sayings = [each.name for each in book.schema.layers], book.schema.vocabulary.sayings(name, Verb.DEFINED)
    return [it for it in sayings if layers.index(it.layer) >= layers.index(book.routines[name].signature.about.layer)]


def _without_asides(scope: Scope, body: code.Block) -> Scope:
    """A local that has no term, and holds just one field or call, is spelt out where it is read."""
    for node in body:
        if isinstance(node, code.Let) and not scope.voice.worded_term(scope.subject, node.local.name):
            is_aside = isinstance(scope.locals.only_source(node.local), code.Read | code.Call)
            scope = scope.where(node.local, Alias(node.value, scope)) if is_aside else scope
    return scope


@attrs.frozen
class Outliner:
    """Tells a block as lines, each with how deep it is. Some may be empty."""

    scope: Scope

    def lines(self, block: code.Block, depth: float = 0) -> Iterator[tuple[float, str]]:
        scope = self.scope
        for node in block:
            match node:
                case code.If(branches, otherwise):
                    for number, branch in enumerate(branches):
                        condition = expressions.claim(scope, branch.condition).holds
                        head = scope.say(AidPhrase.OR_WHEN if number else AidPhrase.WHEN, condition=condition)
                        yield from self.under(head, branch.body, depth)
                    yield from self.under(scope.say(AidPhrase.OR_ELSE), otherwise, depth) if otherwise else ()
                case code.For(body=body):
                    yield from self.under(statements.each_of(scope, node), body, depth)
                case code.While(code.Literal(True), body):
                    yield from self.under(scope.say(RulePhrase.REPEAT), body, depth)
                case code.While(test, body):
                    head = scope.say(AidPhrase.WHILE, condition=expressions.claim(scope, test).holds)
                    yield from self.under(head, body, depth)
                case code.Break() | code.Continue():
                    yield depth, scope.say(AidPhrase.STOP_THERE if isinstance(node, code.Break) else AidPhrase.GO_ON)
                case _:
                    yield from self.statement(node, block, depth)

    def statement(self, node: code.Stmt, block: code.Block, depth: float) -> Iterator[tuple[float, str]]:
        """One that does not fork, which stands in `block`."""
        scope = self.scope
        if isinstance(node, code.Return) and node.value:
            said = expressions.truth_or_noun(scope, node.value)
            is_last_resort = not depth and any(isinstance(each, code.Return) for each in code.walk(block[:-1]))
            yield depth, scope.voice.topic(scope.say(AidPhrase.OR_ELSE), said) if is_last_resort else said
        else:
            yield depth, statements.instruction(scope, node)

    def under(self, head: str, block: code.Block, depth: float) -> Iterator[tuple[float, str]]:
        """One line stands beside its head, and more stand under it."""
        lines = list(self.lines(block, depth + 1))
        if len(lines) == 1:
            yield depth, self.scope.voice.topic(head, lines[0][1])
        else:
            yield from [(depth, self.scope.say(RulePhrase.FOR_EACH_DO, each=head)), *lines]
