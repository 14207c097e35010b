"""The captions of a player's diagram: the game's own words, and no bookkeeping."""

import functools
from collections.abc import Iterator, Sequence

import attrs

from rulesdsl.base.lists_and_plurals import cited
from rulesdsl.book import code
from rulesdsl.book.analysis.map_forks import assuming
from rulesdsl.book.code import Native
from rulesdsl.book.model import Flowchart, Menu, Step
from rulesdsl.book.types import EnumType, Plain
from rulesdsl.book.vocabulary import Verb
from rulesdsl.render.flow.bookkeeping import without_bookkeeping
from rulesdsl.render.flow.captions import Question, Texts
from rulesdsl.render.flow.effects import effects_in
from rulesdsl.render.flow.model import DiagramText, TextTone
from rulesdsl.render.flow.phrasing import expressions, statements
from rulesdsl.render.flow.phrasing.intricacy import has_intricate_part
from rulesdsl.render.flow.phrasing.scope import Said, Scope, bare
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.rule_phrases import RulePhrase as P
from rulesdsl.wording.voice import capitalised, spaced

_HOOKS = {
    ("before", True): P.BEFORE_STEP,
    ("after", True): P.AFTER_STEP,
    ("before", False): P.BEFORE_ALL,
    ("after", False): P.AFTER_ALL,
}


@attrs.frozen(slots=False)
class PlayersCaptions:
    scope: Scope
    name: str
    whole: Flowchart | Menu
    splits = True

    @functools.cached_property
    def routine(self) -> Flowchart | Menu:
        return without_bookkeeping(self.scope, assuming(self.whole, has_map=True))

    @property
    def title(self) -> str:
        return self.scope.title(self.name)

    def say(self, phrase: Phrase | P, **holes: object) -> str:
        return self.scope.say(phrase, **holes)

    def opening(self) -> Texts:
        scope = self.scope
        needed = [it.local for it in self.whole.inputs if not it.default and not scope.is_unnamed(it.local)]
        given = scope.voice.listed(scope.term(each) for each in needed if each.type is not Plain.BOOL)
        texts = [DiagramText(self.say(P.FOR, arguments=given))] if given else []
        return [DiagramText(self.title, TextTone.TITLE), *texts, *self._reset_note(self.name)]

    def step_title(self, step: Step) -> str:
        return self.scope.voice.title(f"{self.scope.subject}.{step.name}", step.about)

    def heading(self, step: Step, hook: str, of_step: bool) -> Texts:
        about = step.about
        layer = (
            self.say(P.FROM_LAYER, layer=spaced(about.layer)) if about.layer != self.whole.signature.about.layer else ""
        )
        return [
            *([DiagramText(self.say(_HOOKS[hook, of_step]), TextTone.NOTE)] if hook else []),
            DiagramText(self.step_title(step), TextTone.TITLE),
            *(DiagramText(each, TextTone.NOTE) for each in (cited(about.cites), layer) if each),
            *self._reset_note(f"{self.name}.{step.name}"),
        ]

    def resets(self, anchor: str) -> tuple[str, ...]:
        """The markers that a player takes off."""
        schema = self.scope.book.schema
        slots = (slot for slot in schema.expiring_at(anchor) if slot.marker)
        return tuple(self.scope.slot_noun(slot, None) for slot in slots if not schema.hides(slot, slot.kind))

    def _reset_note(self, anchor: str) -> Iterator[DiagramText]:
        if resets := self.resets(anchor):
            yield DiagramText(self.say(P.RESETS, markers=self.scope.voice.series(resets)), TextTone.NOTE)

    def boxed(self, step: Step) -> Texts:
        """A `hidden` step is here only if it may jump. One with no title could not be told by it."""
        subject, vocabulary = f"{self.scope.subject}.{step.name}", self.scope.book.schema.vocabulary
        is_titled = step.about.title or vocabulary.sayings(subject, Verb.NAME)
        is_asked = vocabulary.sayings(subject, Verb.BOXED) or vocabulary.hides(subject)
        if not (step.body or step.phases) or not (is_asked or (is_titled and has_intricate_part(step.body))):
            return ()
        cites = step.about.cites or self.whole.signature.about.cites
        notes = [DiagramText(self.say(P.SEE_RULE, rules=cited(cites)), TextTone.NOTE)] if cites else []
        return [DiagramText(self.step_title(step), TextTone.TITLE), *notes]

    def working(self, part: object) -> Texts:
        return list(statements.modifier_lists(self.scope, part))

    def statement(self, node: code.Node, held: code.Let | None) -> Texts:
        scope = self.scope
        if isinstance(node, code.For):
            return list(statements.plain_loop(scope, node))
        said = capitalised(statements.total_of_these(scope, node) or statements.instruction(scope, node))
        lines = [DiagramText(said, TextTone.SAID if isinstance(node, code.Say) else TextTone.TEXT)] if said else []
        headlines = statements.headlines(scope, effects_in((held, node)))
        return [*headlines, *lines]

    def repeated_call(self, loop: code.For, call: code.Call) -> Texts:
        title, *details = statements.call(self.scope, call)
        just_the_item = self.say(P.FOR, arguments=self.scope.term(loop.local))
        texts = [DiagramText(capitalised(each)) for each in details if each != just_the_item]
        each = DiagramText(self.say(P.FOR_EACH_DO, each=statements.each_of(self.scope, loop)), TextTone.SAID)
        return [each, DiagramText(capitalised(title), TextTone.TITLE), *texts]

    def loop(self, loop: code.For) -> Texts:
        headlines = statements.headlines(self.scope, effects_in(loop.source))
        return [*headlines, DiagramText(statements.each_of(self.scope, loop))]

    def secretly(self, side: code.Expr) -> str:
        return self.say(P.IN_SECRET, side=expressions.noun(self.scope, side))

    def result(self, value: code.Expr) -> str:
        return capitalised(statements.result(self.scope, value))

    def question(self, condition: code.Expr) -> Question:
        node, yes, no = bare(condition), self.say(Phrase.YES), self.say(Phrase.NO)
        match node:
            case code.Builtin(Native.NOT, (operand,)):
                texts, holds, fails = self.question(operand)
                return Question(texts, fails, holds)
            case code.Ask() | code.Manual():
                return Question(list(statements.headlines(self.scope, effects_in(node))), yes, no)
            case code.Call(effect=True):
                return self._called(node)
            case code.Logic():
                lines, is_swapped = self._clauses(node), False
            case _:
                found = expressions.claim(self.scope, node)
                lines, is_swapped = [found.asked], found.swapped
        texts = [
            *statements.headlines(self.scope, effects_in(node)),
            *map(DiagramText, [capitalised(lines[0]), *lines[1:]]),
        ]
        return Question(texts, no, yes) if is_swapped else Question(texts, yes, no)

    def _clauses(self, node: code.Logic) -> list[str]:
        first, *rest = expressions.conjuncts(self.scope, node)
        *lines, last = first, *(self.say(P.AND_ALSO if node.conjunction else P.OR_ELSE, condition=it) for it in rest)
        return [*lines, self.say(P.ASK, condition=last)]

    def _called(self, node: code.Call) -> Question:
        """Its ways out are what it `gives`. Without those it needs a question."""
        scope, names = self.scope, dict(self.scope.arguments(node.name, node.arguments))
        texts = list(statements.headlines(scope, effects_in(node)))
        holds, fails = (expressions.outcome(scope, node.name, names, Said("", truth)) for truth in (True, False))
        if holds and fails and holds != fails:
            return Question(texts, holds, fails)
        if stated := expressions.worded(scope, [node.name], Verb.HOLDS, names):
            texts = [texts[0], DiagramText(capitalised(self.say(P.ASK, condition=stated)))]
        return Question(texts, self.say(Phrase.YES), self.say(Phrase.NO))

    def match(self, node: code.If, subject: code.Expr) -> tuple[Texts, Sequence[str]]:
        scope, subject = self.scope, bare(subject)
        effects = effects_in(subject)
        texts = list(statements.headlines(scope, effects))
        if not (effects and effects[0] is subject):
            texts.append(DiagramText(self.say(P.WHAT_IS, what=expressions.noun(scope, subject))))
        labels = [self._pattern(each.condition) for each in node.branches]
        return texts, [*labels, self._rest(node, subject)]

    def _pattern(self, condition: code.Expr) -> str:
        match condition:
            case code.Logic(False, operands):
                return self.scope.voice.series(map(self._pattern, operands))
            case code.Logic(True, (*_, code.Binary(right=low), code.Binary(right=high))):
                return self.say(P.RANGE, low=self._value(low), high=self._value(high))
            case code.Is(_, what):
                is_kind = str(what) in self.scope.voice.schema.kinds
                return self.scope.kind(str(what)) if is_kind else self.scope.title(str(what))
        assert isinstance(condition, code.Binary), condition
        return self._value(condition.right)

    def _value(self, node: code.Expr) -> str:
        return expressions.unquoted(self.scope, node)

    def _rest(self, node: code.If, subject: code.Expr) -> str:
        """The last arm of a `match` that covers everything has no condition: it is what the others leave."""
        type_, tests = subject.type, [each.condition for each in node.branches]
        if len(node.arms) > len(tests) and isinstance(type_, EnumType):
            local = next(each.local for each in code.walk(tuple(tests)) if isinstance(each, code.Variable))
            tried = ((it, self.scope.where(local, Said("", it))) for it in type_.members)
            left = [member for member, scope in tried if all(scope.fold(each) is False for each in tests)]
            if 0 < len(left) <= 3:
                return self.scope.voice.series(self.scope.voice.member(type_, each) for each in left)
        return self.say(P.OTHERWISE)

    def reason(self, node: code.Require) -> str:
        return capitalised(statements.reason(self.scope, node))
