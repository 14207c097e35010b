"""States any declaration or step of one version in the game's words, so that two versions can be compared as text."""

import functools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TypeAlias

import attrs

from rulesdsl.analysis.diff.renames.names import slot_name
from rulesdsl.analysis.diff.structural.examples_and_scenarios import invariant_name
from rulesdsl.analysis.diff.structural.steps import opening_of
from rulesdsl.book import code
from rulesdsl.book.analysis.map_forks import assuming
from rulesdsl.book.model import Book, Define, Flowchart, Invariant, Menu, Modifiers, Routine, Step, steps_of
from rulesdsl.book.schema import About, Die, Enum, Kind, Slot
from rulesdsl.book.types import KindType, Plain, without_none
from rulesdsl.book.vocabulary import Verb
from rulesdsl.formats.prose.markdown import Node, Tag
from rulesdsl.render.aids.players_words import Outliner, PlayersWords
from rulesdsl.render.aids.tables import COMBINED
from rulesdsl.render.errata.model import paragraph
from rulesdsl.render.flow.effects import effects_in
from rulesdsl.render.flow.phrasing import expressions, statements
from rulesdsl.render.flow.phrasing.intricacy import is_intricate, is_too_long_to_define
from rulesdsl.render.flow.phrasing.scope import Scope
from rulesdsl.render.flow.players_captions import PlayersCaptions
from rulesdsl.wording.aid_phrases import AidPhrase
from rulesdsl.wording.errata_phrases import ErrataPhrase as E
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.rule_phrases import RulePhrase
from rulesdsl.wording.voice import Voice, capitalised

_PARAPHRASES = (Verb.CHANGES, Verb.SET, Verb.CLEARED, Verb.HOLDS, Verb.MEANS, Verb.GIVES, Verb.BEGINS, Verb.ROLLS)

Lines: TypeAlias = Iterator[tuple[float, str]]  # each with how deep it is


@attrs.frozen
class Subject:
    """Something that can change. `workings` has what its `lines` leave out: bookkeeping, and what is intricate."""

    title: str
    about: About
    lines: Callable[[], Lines]
    workings: Callable[[], Lines] = lambda: iter(())
    is_hidden: bool = False


@attrs.frozen(slots=False)
class Statements(Mapping[str, Subject]):
    """By the name that a `Change` has."""

    book: Book
    voice: Voice

    def __getitem__(self, name: str) -> Subject:
        return self._makers[name]()

    def __iter__(self) -> Iterator[str]:
        return iter(self._makers)

    def __len__(self) -> int:
        return len(self._makers)

    @functools.cached_property
    def _makers(self) -> dict[str, Callable[[], Subject]]:
        book, schema, later = self.book, self.book.schema, functools.partial
        found: dict[str, Callable[[], Subject]] = {
            invariant_name(it): later(self._invariant, it) for it in book.invariants
        }
        for slot in schema.declared_slots:
            name = slot_name(slot.home, slot.name, slot.kind)
            found |= dict.fromkeys([str(name), *([name.text] if slot.marker else [])], later(self._slot, slot))
        found |= {name: later(self._slot, slot) for name, slot in schema.states.items()}
        found |= {name: later(self._die, die) for name, die in schema.dice.items()}
        found |= {name: later(self._kind, kind) for name, kind in schema.kinds.items()}
        found |= {it.type.name: later(self._enum, it) for it in (Enum(schema.sides), *schema.enums.values())}
        for key, routine in sorted(book.routines.items(), key=lambda it: it[0] in schema.signatures):
            steps = steps_of(routine) if isinstance(routine, Flowchart | Menu) else ()
            found |= {
                f"{self.book.schema.declared_name(key)}.{step.name}": later(self._step, key, step) for step in steps
            }
        return found | {key: later(self._routine, key) for key in book.routines}

    def literally(self) -> "Statements":
        """With the rulebook's names for things, but none of its sentences for what rules do."""
        schema = self.book.schema
        kept = {clause: each for clause, each in schema.vocabulary.clauses.items() if clause.verb not in _PARAPHRASES}
        schema = attrs.evolve(schema, vocabulary=attrs.evolve(schema.vocabulary, clauses=kept))
        return Statements(attrs.evolve(self.book, schema=schema), self.voice)

    def _scope(self, routine: str = "") -> Scope:
        return Scope.of(self.book, self.voice, routine)

    def _hides(self, name: str) -> bool:
        return bool(self.book.schema.vocabulary.hides(name))

    def _quoted(self, title: str) -> str:
        return self.voice.say(Phrase.QUOTED, text=title)

    # Data

    def _slot(self, slot: Slot) -> Subject:
        voice, start = self.voice, self.book.start_of(slot)

        def lines() -> Lines:
            if not isinstance(without_none(slot.type), KindType) and slot.type is not Plain.BOOL:
                yield 0, voice.say(E.CAN_BE, values=PlayersWords(self.book, voice).values_of(slot.type))
            if start:
                yield 0, voice.say(E.STARTS_AS, value=expressions.noun(self._scope(), start))
            if slot.until:
                ends = self[slot.until].title if slot.until in self else voice.title(slot.until)
                yield 0, voice.say(E.LASTS_UNTIL, step=self._quoted(ends))
            if slot.secret:
                yield 0, voice.say(E.IS_SECRET)

        is_hidden = bool(self.book.schema.hides(slot, slot.kind))
        return Subject(capitalised(voice.noun(slot, slot.kind)), slot.about, lines, is_hidden=is_hidden)

    def _die(self, die: Die) -> Subject:
        shows = self.voice.say(AidPhrase.DIE_SHOWS, faces=self.voice.series(map(str, sorted(die.faces))))
        return Subject(capitalised(self.voice.die(die.name)), die.about, lambda: iter([(0, shows)]))

    def _kind(self, kind: Kind) -> Subject:
        def lines() -> Lines:
            if kind.parent:
                yield 0, self.voice.say(E.KIND_OF, kind=self.voice.kind(kind.parent))
            if kind.secret:
                yield 0, self.voice.say(E.IS_SECRET)

        return Subject(capitalised(self.voice.kind(kind.name)), kind.about, lines, is_hidden=self._hides(kind.name))

    def _enum(self, enum: Enum) -> Subject:
        voice, name = self.voice, enum.type.name
        title = voice.title(name, enum.about) if enum.about.title else capitalised(voice.kind(name))
        members = voice.say(E.CAN_BE, values=PlayersWords(self.book, voice).values_of(enum.type))
        return Subject(title, enum.about, lambda: iter([(0, members)]), is_hidden=self._hides(name))

    def _invariant(self, invariant: Invariant) -> Subject:
        scope = self._scope()
        title = self.voice.translated(invariant.about.title) or expressions.text(scope, invariant.reason)
        holds = self.voice.say(E.MUST_HOLD, condition=expressions.claim(scope, invariant.condition).holds)
        return Subject(capitalised(title), invariant.about, lambda: iter([(0, holds)]))

    # Rules

    def _routine(self, key: str) -> Subject:
        routine, scope = self.book.routines[key], self._scope(key)

        def lines() -> Lines:
            yield from self._inputs(scope, routine)
            match routine:
                case Define(body=None, asks=asks) if asks:
                    yield 0, expressions.text(scope, asks)
                case Define():
                    yield from Outliner(scope).lines(assuming(routine, has_map=True).body or ())
                case Modifiers(combine=combine):
                    yield 0, self.voice.say(COMBINED[combine])
                case Flowchart() | Menu():
                    outliner = self._outliner(key)
                    yield from outliner.lines(opening_of(outliner.captions.routine))

        def workings() -> Lines:
            needed = self.voice.listed(scope.term(each.local) for each in routine.inputs)
            yield 0, needed and self.voice.say(RulePhrase.FOR, arguments=needed)
            if isinstance(routine, Flowchart | Menu):
                yield from self._outliner(key).lines(opening_of(routine))
            elif isinstance(routine, Define):
                yield from Outliner(scope).lines(routine.body or ())
            yield from _workings(scope, opening_of(routine) if isinstance(routine, Flowchart | Menu) else routine)

        name, about = self.book.schema.declared_name(key), routine.signature.about
        return Subject(self.voice.title(name, about), about, lines, workings, self._hides(name))

    def _inputs(self, scope: Scope, routine: Routine) -> Lines:
        for each in routine.inputs:
            what = scope.term(each.local)
            if each.source and each.has_from:
                yield 0, self.voice.say(E.CHOSEN_FROM, what=what, options=expressions.noun(scope, each.source))
            if each.default:
                yield 0, self.voice.say(E.BY_DEFAULT, what=what, value=expressions.noun(scope, each.default))

    @functools.cached_property
    def _outliner(self) -> Callable[[str], "_StepOutliner"]:
        @functools.cache
        def outliner(key: str) -> _StepOutliner:
            routine, scope = self.book.routines[key], self._scope(key)
            assert isinstance(routine, Flowchart | Menu)
            return _StepOutliner(scope, PlayersCaptions(scope, key, routine))

        return outliner

    def _step(self, key: str, step: Step) -> Subject:
        outliner = self._outliner(key)
        captions, scope = outliner.captions, outliner.scope

        def told(version: Step) -> Lines:
            if version.guard:
                yield 0, self.voice.say(E.ONLY_IF, condition=expressions.claim(scope, version.guard).holds)
            yield from outliner.lines(version.body)

        def lines() -> Lines:
            yield from ((0, each) for each in self._anchors(captions, step))
            shown = next((each for each in steps_of(captions.routine) if each.name == step.name), None)
            yield from told(shown) if shown else ()

        def workings() -> Lines:
            yield from told(step)
            yield from _workings(scope, (step.guard, step.body))

        is_hidden = self._hides(f"{scope.subject}.{step.name}") or self._hides(scope.subject)
        return Subject(captions.step_title(step), step.about, lines, workings, is_hidden)

    def _anchors(self, captions: PlayersCaptions, handler: Step) -> Iterator[str]:
        """A handler with several anchors is a step at each, all written in one place."""
        holders: list[Flowchart | Menu | Step] = [captions.whole, *steps_of(captions.whole)]
        for holder in holders:
            for phrase, handlers in ((E.BEFORE, holder.before), (E.AFTER, holder.after)):
                if any(each.about.span == handler.about.span for each in handlers):
                    title = captions.step_title(holder) if isinstance(holder, Step) else captions.title
                    yield self.voice.say(phrase, step=self._quoted(title))

    def order(self, name: str) -> dict[str, str]:
        """The titles of the steps and phases that a player sees, by name, in the order in which they are played."""
        routine = self.book.routines.get(name)
        if not isinstance(routine, Flowchart | Menu):
            return {}
        steps = (each for each in steps_of(routine) if not self._hides(f"{name}.{each.name}"))
        return {each.name: self._outliner(name).captions.step_title(each) for each in steps}


def _workings(scope: Scope, part: object) -> Lines:
    """What a statement of some code passes over: its intricate values, and the costs that it gives to a search."""
    for node in code.parts_of(part):
        if isinstance(node, code.Expr) and not effects_in(node):
            searches = [each.body for each in code.walk(node) if isinstance(each, code.Lambda) and not each.is_key]
            is_passed_over = is_intricate(node) or is_too_long_to_define(node) or isinstance(part, code.Call)
            yield from ((0, expressions.truth_or_noun(scope, it)) for it in [*[node][:is_passed_over], *searches])
        else:
            yield from _workings(scope, node)


@attrs.frozen
class _StepOutliner(Outliner):
    """Says of each statement what its box in a diagram does."""

    captions: PlayersCaptions

    def statement(self, node: code.Stmt, block: code.Block, depth: float) -> Lines:
        scope, voice = self.scope, self.scope.voice
        match node:
            case code.Require(condition):
                needed, reason = expressions.claim(scope, condition).holds, scope.quoted(statements.reason(scope, node))
                yield depth, voice.say(E.REQUIRES, condition=needed, reason=reason)
            case code.Secretly(side, body):
                yield depth, self.captions.secretly(side)
                yield from self.lines(body, depth + 1)
            case code.Together(body):
                yield depth, voice.say(RulePhrase.TOGETHER_BEGINS)
                yield from self.lines(body, depth + 1)
                yield depth, voice.say(RulePhrase.TOGETHER_ENDS)
            case code.Goto(name):
                target = next(each for each in steps_of(self.captions.whole) if each.name == name)
                yield depth, voice.say(RulePhrase.GO_TO, step=scope.quoted(self.captions.step_title(target)))
            case code.Cancel() | code.Return(None):
                yield depth, voice.say(RulePhrase.CANCELLED if isinstance(node, code.Cancel) else RulePhrase.END)
            case _:
                yield from self._effects(node, depth)
                if said := statements.instruction(scope, node):
                    yield depth, said

    def lines(self, block: code.Block, depth: float = 0) -> Lines:
        """A roll or a decision in a condition is told before it."""
        for node in block:
            if isinstance(node, code.If | code.For | code.While):
                heads = [it.condition for it in node.branches] if isinstance(node, code.If) else code.parts_of(node)
                yield from self._effects(tuple(each for each in heads if isinstance(each, code.Typed)), depth)
            yield from super().lines((node,), depth)

    def _effects(self, part: object, depth: float) -> Lines:
        voice = self.scope.voice
        for effect in sorted(effects_in(part), key=lambda each: (each.span.end, -each.span.start)):
            title, *details = (each.words for each in statements.headlines(self.scope, [effect]))
            yield depth, voice.aside(title, voice.statements(details))


def outline(voice: Voice, lines: Iterable[tuple[float, str]]) -> tuple[Node, ...]:
    """As nested bullets."""

    def nested(rest: Sequence[tuple[float, str]]) -> tuple[Node, ...]:
        starts = [place for place, (depth, _) in enumerate(rest) if depth <= rest[0][0]]
        spans = zip(starts, [*starts[1:], len(rest)], strict=False)
        items = tuple(Node(Tag.ITEM, (paragraph(rest[a][1]), *nested(rest[a + 1 : b]))) for a, b in spans)
        return (Node(Tag.BULLETS, items),) if items else ()

    return nested([(depth, capitalised(it) if it[-1] in ":：" else voice.sentence(it)) for depth, it in lines if it])
