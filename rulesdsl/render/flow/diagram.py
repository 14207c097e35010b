"""Builds the control-flow graph of a checked flowchart, as a diagram.

The diagram is the flowchart's control flow, exactly: any run is a path in it. So a handler that comes after a step is
drawn once for each place that the step can leave for, as the engine writes it. Every fork has a *gate* on each way
out, named as the trace names it, and so does the start of every step. `Captions` give it its words, and a player's
leave the bookkeeping out.
"""

import contextlib
import functools
import itertools
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

import attrs

from rulesdsl.base.diagnostics import Code
from rulesdsl.base.fixes import did_you_mean
from rulesdsl.base.lists_and_plurals import cited
from rulesdsl.book import code
from rulesdsl.book.model import Book, Flowchart, Menu, Step, steps_of
from rulesdsl.book.types import Plain
from rulesdsl.engine.lower.effect_summary import is_plain_loop
from rulesdsl.render.flow.bookkeeping import is_left_out
from rulesdsl.render.flow.captions import AuthorsCaptions, Captions, Texts
from rulesdsl.render.flow.effects import calls_in, effects_in, kind_of
from rulesdsl.render.flow.model import SIGHTED, Diagram, DiagramText, Frame, NodeKind, Place, TextTone, place_of
from rulesdsl.render.flow.phrasing.scope import Scope, bare
from rulesdsl.render.flow.players_captions import PlayersCaptions
from rulesdsl.render.flow.sketch import Sketch, Spot
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.rule_phrases import RulePhrase
from rulesdsl.wording.voice import Voice

_RETURN = ""  # among the names of the steps that a jump is bound for
_LONGEST_BARE_LABEL = 5  # letters; a longer one needs a tag, since there is little room beside a diamond


def diagram_of(book: Book, name: str, *, author: bool = False, voice: Voice | None = None) -> Diagram:
    """Of a flowchart, a sequence, a `Menu.action`, or a menu with its handlers. Raises RulesError.

    It is for players, in their `voice`, unless it is for the `author`. The ids of its parts differ between the two.
    """
    routine = book.routines.get(name)
    if not isinstance(routine, Flowchart | Menu):
        known = [each for each, found in book.routines.items() if isinstance(found, Flowchart | Menu)]
        raise Code.UNKNOWN_NAME.error(f"the rulebook has no flowchart `{name}`", fix=did_you_mean(name, known))
    if author:
        return _DiagramBuilder(name, AuthorsCaptions(book, name, routine)).diagram()
    scope = Scope.of(book, voice or Voice(book.schema), name)
    return _DiagramBuilder(name, PlayersCaptions(scope, name, routine)).diagram()


def _places(*parts: object) -> frozenset[Place]:
    return frozenset(place_of(node.span) for node in code.walk(parts))


@attrs.frozen
class _Ending:
    """One that is reached inside a boxed step, and drawn outside it."""

    kind: NodeKind
    texts: tuple[DiagramText, ...]
    result: bool | None


class _DiagramBuilder:
    """Mutable. Walks the steps and statements of one routine, and adds each to a `Sketch`."""

    def __init__(self, name: str, captions: Captions) -> None:
        self._name, self._captions, self._routine = name, captions, captions.routine
        self._sketch = Sketch()
        self._titles = {step.name: captions.step_title(step) for step in steps_of(self._routine)}
        self._jumps: dict[str, list[Spot]] = {}  # under way, by where they are bound
        self._loops: list[tuple[Spot, list[Spot]]] = []  # each one's head, and its `break`s
        self._endings: dict[_Ending, list[Spot]] = {}
        self._in_handler = False
        self._watched = 0  # how many of the things that we are inside have handlers after them

    def diagram(self) -> Diagram:
        sketch, routine, captions = self._sketch, self._routine, self._captions
        sketch.leave(sketch.node(NodeKind.START, captions.opening()))
        self._block(routine.requires)
        called = sketch.add(Spot())
        if isinstance(routine, Flowchart):
            self._block(routine.opening)
        self._handlers(routine.before, "before", of_step=False)
        self._watched += bool(routine.after)
        if isinstance(routine, Flowchart):
            self._steps(routine.body, routine.steps)
        else:
            actions = tuple(f"{self._name}.{action}" for action in routine.actions)
            sketch.leave(sketch.node(NodeKind.CALL, self._title(RulePhrase.CHOSEN_ACTION), calls=actions))
        sketch.ends += self._jumps.pop(_RETURN, [])
        self._handlers(routine.after, "after", of_step=False)
        sketch.node(NodeKind.END, self._title(RulePhrase.END))
        label = captions.say(RulePhrase.FLOWCHART, title=captions.title)
        return sketch.finish(self._name, routine.signature.about, captions.title, label, called)

    def _title(self, phrase: Phrase | RulePhrase) -> list[DiagramText]:
        return [DiagramText(self._captions.say(phrase), TextTone.TITLE)]

    def _note(self, words: str, tone: TextTone = TextTone.NOTE, places: frozenset[Place] = frozenset()) -> None:
        self._sketch.note([DiagramText(words, tone)], places)

    # Steps

    def _steps(self, body: code.Block, steps: Sequence[Step]) -> None:
        landings = {step.name: Spot() for step in steps}
        self._block(body)
        for step in steps:
            self._sketch.add(landings[step.name])
            if not is_left_out(step):
                self._step(step)
        for name in landings.keys() & self._jumps.keys():
            for end in self._jumps.pop(name):
                end.following.append(landings[name])

    def _step(self, step: Step) -> None:
        sketch, outer = self._sketch, self._jumps
        self._jumps = {}
        with self._framed(step, "") as frame:
            self._handlers(step.before, "before")
            self._watched += bool(step.after)
            self._inside(step, frame)
            self._watched -= bool(step.after)
            onward = sketch.take_ends()
            for bound_for, ends in self._jumps.items():
                sketch.ends = ends
                self._handlers(step.after, "after")
                outer.setdefault(bound_for, []).extend(sketch.take_ends())
            sketch.ends = onward
            self._handlers(step.after, "after")
        self._jumps = outer

    def _handlers(self, handlers: Iterable[Step], hook: str, of_step: bool = True) -> None:
        outer, self._in_handler = self._jumps, True
        for handler in handlers:
            self._jumps = {}
            with self._framed(handler, hook, of_step) as frame:
                self._inside(handler, frame)
                self._sketch.ends += self._jumps.get(_RETURN, [])
        self._jumps, self._in_handler = outer, False

    @contextlib.contextmanager
    def _framed(self, step: Step, hook: str, of_step: bool = True) -> Iterator[Frame]:
        """A frame, and the step's own condition inside it."""
        sketch, captions = self._sketch, self._captions
        sketch.add(Spot())  # so that no two frames have one number
        resets, heading = captions.resets(f"{self._name}.{step.name}"), tuple(captions.heading(step, hook, of_step))
        frame = Frame(sketch.next_id("s"), step.name, step.about, hook, resets, heading)
        sketch.frames += (frame,)
        passed_over = self._test(step.guard) if step.guard else []
        yield frame
        sketch.frames = sketch.frames[:-1]
        sketch.ends += passed_over

    def _inside(self, step: Step, frame: Frame) -> None:
        say = self._captions.say
        self._sketch.add(Spot(heading=frame.id, gate=step.name))
        if not self._sketch.box and (texts := self._captions.boxed(step)):
            self._boxed(step, texts)
            return
        match step.body:  # a frame needs something in it
            case (code.Goto(target), *_):
                self._note(say(RulePhrase.GO_TO, step=say(Phrase.QUOTED, text=self._titles[target])), TextTone.TEXT)
            case (code.Return(None), *_) if self._in_handler or self._watched:
                self._note(say(RulePhrase.NOTHING_MORE))
            case () if all(map(is_left_out, step.phases)):
                self._note(say(RulePhrase.NOTHING_TO_DO))
        self._steps(step.body, step.phases)

    def _boxed(self, step: Step, texts: Texts) -> None:
        """One node, with a line for each place that the step can leave for. A trace is still followed inside it."""
        sketch, say = self._sketch, self._captions.say
        effects = effects_in((step.body, step.phases))
        sketch.box = box = sketch.node(kind_of(effects), texts)
        sketch.boxes.append(box)
        self._steps(step.body, step.phases)
        sketch.box, onward = None, sketch.take_ends()
        endings, jumps, self._endings, self._jumps = self._endings, self._jumps, {}, {}
        ways: list[tuple[str, list[Spot], Callable[[], object]]] = [
            *((it.texts[0].words, ends, functools.partial(self._end, it)) for it, ends in endings.items()),
            *(
                (self._titles.get(step) or say(RulePhrase.END), ends, functools.partial(self._jump, step))
                for step, ends in jumps.items()
            ),
            (say(RulePhrase.OTHERWISE), onward, lambda: None),
        ]
        ways = [way for way in ways if sketch.reaches(box, way[1])]
        for label, ends, go_on in ways:
            sketch.ends = ends
            sketch.add(Spot(leaves=box, label=label if len(ways) > 1 else "", arm=len(ways) > 1))
            go_on()

    # Statements

    def _block(self, block: Sequence[code.Stmt]) -> None:
        held: code.Let | None = None  # what the checker set aside for the next statement
        for statement, following in zip(block, [*block[1:], None], strict=False):
            unnamed = isinstance(statement, code.Let) and not statement.local.name
            if isinstance(statement, code.Let) and unnamed and following and _covers(following, statement):
                held = statement
            else:
                self._statement(statement, held)
                held = None

    def _statement(self, node: code.Stmt, held: code.Let | None) -> None:
        sketch, captions = self._sketch, self._captions
        match node:
            case code.If() if subject := _subject_of(node):
                self._match(node, held or subject)
            case code.If():
                self._if(node)
            case code.For(body=(code.Evaluate(code.Call(effect=True) as call),)) if effects_in(node) == [call]:
                sketch.leave(
                    sketch.node(NodeKind.CALL, captions.repeated_call(node, call), _places(node), (call.name,))
                )
            case code.For() if not is_plain_loop(node) or effects_in(node):
                self._for(node)
            case code.While():
                self._while(node)
            case code.Require():
                self._require(node)
            case code.Secretly(side, body):
                if effects_in(side):
                    self._simple(side, None)
                self._note(captions.secretly(side), places=_places(side))
                self._block(body)
                self._note(captions.say(RulePhrase.SECRET_ENDS))
            case code.Together(body):
                self._note(captions.say(RulePhrase.TOGETHER_BEGINS))
                self._block(body)
                self._note(captions.say(RulePhrase.TOGETHER_ENDS))
            case code.Continue():
                sketch.lead_to(self._loops[-1][0])
            case code.Break():
                self._loops[-1][1].extend(sketch.take_ends())
            case code.Goto(step):
                self._jump(step)
            case code.Return():
                self._return(node)
            case code.Cancel():
                self._stop(NodeKind.STOP, self._title(RulePhrase.CANCELLED))
            case _:
                self._simple(node, held)

    def _simple(self, node: code.Node, held: code.Let | None) -> None:
        sketch, effects, places = self._sketch, effects_in((held, node)), _places(held, node)
        texts = self._captions.statement(node, held)
        self._working((held, node))
        if effects:
            sketch.leave(sketch.node(kind_of(effects), texts, places, calls_in(effects)))
        elif texts:
            sketch.note(texts, places)

    def _working(self, part: object) -> None:
        if texts := self._captions.working(part):
            self._sketch.note(texts, frozenset())

    def _jump(self, step: str) -> None:
        self._jumps.setdefault(step, []).extend(self._sketch.take_ends())

    def _stop(
        self, kind: NodeKind, texts: Texts, places: frozenset[Place] = frozenset(), result: bool | None = None
    ) -> Spot:
        ending = _Ending(kind, tuple(texts), result)
        if not self._sketch.box:
            return self._end(ending, places)
        spot = self._sketch.add(Spot(places=places))
        self._endings.setdefault(ending, []).extend(self._sketch.take_ends())
        return spot

    def _end(self, ending: _Ending, places: frozenset[Place] = frozenset()) -> Spot:
        spot = self._sketch.node(ending.kind, ending.texts, places)
        spot.result = ending.result
        self._sketch.take_ends()
        return spot

    def _return(self, node: code.Return) -> None:
        onward, value = self._in_handler or self._watched, node.value and bare(node.value)
        if (
            value
            and value.type is Plain.BOOL
            and type(value) is not code.Literal
            and self._captions.splits
            and not onward
        ):
            self._either_result(node, value)
            return
        if value and (onward or effects_in(node)):
            self._simple(node, None)
        if onward:
            self._jump(_RETURN)
        elif value is None or effects_in(node):
            self._stop(NodeKind.END, self._title(RulePhrase.END))
        else:
            self._stop(NodeKind.END, [DiagramText(self._captions.result(value), TextTone.TITLE)], _places(node))

    def _either_result(self, node: code.Return, value: code.Expr) -> None:
        """A trace has no gate for this fork, but it has the result."""
        for truth, ends in zip((True, False), self._diamonds(value, _places(node)), strict=True):
            self._sketch.ends = ends
            words = self._captions.result(code.Literal(truth, span=value.span, type=Plain.BOOL))
            self._stop(NodeKind.END, [DiagramText(words, TextTone.TITLE)], result=truth)

    def _fork(self, kind: NodeKind, texts: Iterable[DiagramText], part: code.Node, *others: object) -> Spot:
        effects = effects_in(part)
        does = kind_of(effects) if effects else None
        return self._sketch.node(kind, texts, _places(part, *others), calls_in(effects), does)

    def _test(self, condition: code.Expr) -> list[Spot]:
        """Go on where it holds. This gives the loose ends where it does not."""
        place = place_of(condition.span)
        held, failed = self._diamonds(condition, frozenset([place]))
        failed = self._gated(failed, (place, False))
        self._sketch.ends = self._gated(held, (place, True))
        return failed

    def _gated(self, ends: list[Spot], gate: Hashable) -> list[Spot]:
        if len(ends) == 1:
            ends[0].gate = gate
            return ends
        self._sketch.ends = ends
        self._sketch.add(Spot(gate=gate))
        return self._sketch.take_ends()

    def _diamonds(
        self, condition: code.Expr, places: frozenset[Place], within: bool | None = None
    ) -> tuple[list[Spot], list[Spot]]:
        """The loose ends where it holds, and where it fails. `places` are those of the first diamond.

        `within` is whether it is a part of a conjunction, or else of a disjunction; None if it is no part.
        """
        sketch, node = self._sketch, bare(condition)
        if (
            self._captions.splits
            and isinstance(node, code.Logic)
            and (parts := _separated(node, within not in (None, node.conjunction)))
        ):
            settled: list[Spot] = []  # by one part, whatever the rest are
            for number, part in enumerate(parts):
                held, failed = self._diamonds(part, frozenset() if number else places, node.conjunction)
                sketch.ends, decided = (held, failed) if node.conjunction else (failed, held)
                settled += decided
            return (sketch.take_ends(), settled) if node.conjunction else (settled, sketch.take_ends())
        question = self._captions.question(condition)
        self._working(condition)
        diamond = self._fork(NodeKind.TEST, question.texts, condition)
        diamond.places |= places
        diamond.gate = SIGHTED if within is not None and _is_sure_to_be_sighted(node) else None
        is_long = max(len(question.holds), len(question.fails)) > _LONGEST_BARE_LABEL
        sketch.leave(diamond, question.fails, arm=is_long)
        failed = sketch.take_ends()
        sketch.leave(diamond, question.holds, arm=is_long)
        return sketch.take_ends(), failed

    def _if(self, node: code.If) -> None:
        sketch, done = self._sketch, []
        for branch in node.branches:
            failed = self._test(branch.condition)
            self._block(branch.body)
            done += sketch.take_ends()
            sketch.ends = failed
        self._block(node.otherwise)
        sketch.ends += done

    def _match(self, node: code.If, subject: code.Node) -> None:
        sketch, done = self._sketch, []
        value = subject.value if isinstance(subject, code.Let) else subject
        assert isinstance(value, code.Expr)
        texts, labels = self._captions.match(node, value)
        conditions = tuple(branch.condition for branch in node.branches)
        untried = diamond = self._fork(NodeKind.TEST, texts, subject, conditions)
        for branch, label in zip(node.branches, labels, strict=False):
            place = place_of(branch.condition.span)
            sketch.ends = [untried]
            sketch.add(Spot(leaves=diamond, label=label, arm=True, gate=(place, True)))
            self._block(branch.body)
            done += sketch.take_ends()
            sketch.ends = [untried]
            untried = sketch.add(Spot(gate=(place, False)))
        sketch.add(Spot(leaves=diamond, label=labels[-1], arm=True))
        self._block(node.otherwise)
        sketch.ends += done

    def _require(self, node: code.Require) -> None:
        sketch, question = self._sketch, self._captions.question(node.condition)
        diamond = self._fork(NodeKind.TEST, question.texts, node)
        sketch.leave(diamond, question.fails)
        notes = [DiagramText(cited(node.about.cites), TextTone.NOTE)] if node.about.cites else []
        texts = [*self._title(Phrase.NOT_ALLOWED), DiagramText(self._captions.reason(node)), *notes]
        self._stop(NodeKind.STOP, texts).gate = place_of(node.span)
        sketch.leave(diamond, question.holds)

    def _for(self, node: code.For) -> None:
        sketch, place, say = self._sketch, place_of(node.span), self._captions.say
        head = self._fork(NodeKind.LOOP, self._captions.loop(node), node.source)
        head.places |= {place}
        sketch.leave(head, say(RulePhrase.DONE), (place, False), done=True)
        done = sketch.take_ends()
        sketch.leave(head, say(RulePhrase.NEXT), (place, True))
        self._repeat(head, node.body, done)

    def _while(self, node: code.While) -> None:
        sketch = self._sketch
        if isinstance(node.condition, code.Literal) and node.condition.value:
            head, done = sketch.node(NodeKind.LOOP, [DiagramText(self._captions.say(RulePhrase.REPEAT))]), list[Spot]()
            sketch.leave(head, "", (place_of(node.condition.span), True))
        else:
            head = sketch.add(Spot())
            done = self._test(node.condition)
        self._repeat(head, node.body, done)

    def _repeat(self, head: Spot, body: code.Block, done: list[Spot]) -> None:
        self._loops.append((head, done))
        self._block(body)
        self._sketch.lead_to(self._loops.pop()[0])
        self._sketch.ends = done


def _subject_of(node: code.If) -> code.Expr | None:
    """What a `match` looks at; None for an `if`."""
    if not node.arms:
        return None
    return next(each for each in code.walk(node.branches[0].condition) if isinstance(each, code.Variable))


def _separated(node: code.Logic, is_mixed: bool) -> Sequence[code.Expr]:
    """Each operand with effects, and each run of the others; or if `and` and `or` are mixed, every operand.

    Nothing, if it is best as one diamond, or if a trace could not tell its calls apart.
    """
    effects = effects_in(node)
    calls = [each.name for each in effects if isinstance(each, code.Call)]
    if len(set(calls)) < len(calls):
        return ()
    if is_mixed or any(isinstance(each, code.Logic) for each in node.operands):
        return node.operands
    if not effects:
        return ()
    parts: list[code.Expr] = []
    for acts, group in itertools.groupby(node.operands, lambda each: bool(effects_in(each))):
        run = tuple(group)
        parts += run if acts or len(run) == 1 else [attrs.evolve(node, operands=run, span=run[0].span)]
    return parts


def _is_sure_to_be_sighted(node: code.Expr) -> bool:
    if isinstance(node, code.Builtin) and node.native is code.Native.NOT:
        return _is_sure_to_be_sighted(node.arguments[0])
    return isinstance(node, code.Ask | code.Manual) or (isinstance(node, code.Call) and node.effect)


def _covers(outer: code.Node, inner: code.Node) -> bool:
    return outer.span.start <= inner.span.start < outer.span.end
