"""Builds the control-flow graph of a checked flowchart, as a diagram.

The diagram is the flowchart's control flow, exactly: any run is a path in it. So a handler that comes after a step is
drawn once for each place that the step can leave for, as the engine writes it. Every fork has a *gate* on each way
out, named as the trace names it, and so does the start of every step.
"""

import contextlib
from collections.abc import Iterable, Iterator, Sequence

from rulesdsl.base.diagnostics import Code
from rulesdsl.base.fixes import did_you_mean
from rulesdsl.base.lists_and_plurals import cited
from rulesdsl.book import code
from rulesdsl.book.model import Book, Flowchart, Menu, Step, steps_of
from rulesdsl.engine.lower.effect_summary import is_plain_loop
from rulesdsl.engine.lower.module import expiring_slots
from rulesdsl.render.flow import wording
from rulesdsl.render.flow.expression_text import name_words
from rulesdsl.render.flow.model import DONE, Diagram, DiagramText, Frame, NodeKind, Place, TextTone, place_of
from rulesdsl.render.flow.sketch import Sketch, Spot

_RETURN = ""  # among the names of the steps that a jump is bound for


def diagram_of(book: Book, name: str) -> Diagram:
    """Of a flowchart, a sequence, a `Menu.action`, or a menu with its handlers. Raises RulesError."""
    routine = book.routines.get(name)
    if not isinstance(routine, Flowchart | Menu):
        known = [each for each, found in book.routines.items() if isinstance(found, Flowchart | Menu)]
        raise Code.UNKNOWN_NAME.error(f"the rulebook has no flowchart `{name}`", fix=did_you_mean(name, known))
    return _DiagramBuilder(book, name, routine).diagram()


def _places(*parts: object) -> frozenset[Place]:
    return frozenset(place_of(node.span) for node in code.walk(parts))


class _DiagramBuilder:
    """Mutable. Walks the steps and statements of one routine, and adds each to a `Sketch`."""

    def __init__(self, book: Book, name: str, routine: Flowchart | Menu) -> None:
        self._book, self._name, self._routine = book, name, routine
        self._sketch = Sketch()
        self._titles = {step.name: wording.title_of(step.name, step.about) for step in steps_of(routine)}
        self._expiring = expiring_slots(book.schema)
        self._jumps: dict[str, list[Spot]] = {}  # under way, by where they are bound
        self._loops: list[tuple[Spot, list[Spot]]] = []  # each one's head, and its `break`s
        self._in_handler = False
        self._watched = 0  # how many of the things that we are inside have handlers after them

    def diagram(self) -> Diagram:
        sketch, routine = self._sketch, self._routine
        sketch.leave(sketch.node(NodeKind.START, self._opening_words()))
        self._block(routine.requires)
        called = sketch.add(Spot())
        if isinstance(routine, Flowchart):
            self._block(routine.opening)
        self._handlers(routine.before, "before")
        self._watched += bool(routine.after)
        if isinstance(routine, Flowchart):
            self._steps(routine.body, routine.steps)
        else:
            actions = tuple(f"{self._name}.{action}" for action in routine.actions)
            sketch.leave(
                sketch.node(NodeKind.CALL, [DiagramText("The action that was chosen", TextTone.TITLE)], calls=actions)
            )
        sketch.ends += self._jumps.pop(_RETURN, [])
        self._handlers(routine.after, "after")
        sketch.node(NodeKind.END, [DiagramText("End", TextTone.TITLE)])
        return sketch.finish(self._name, routine.signature.about, called)

    def _opening_words(self) -> Iterator[DiagramText]:
        signature = self._routine.signature
        yield DiagramText(wording.title_of(self._name, signature.about), TextTone.TITLE)
        if signature.parameters:
            yield DiagramText(", ".join(name_words(each.name) for each in signature.parameters))
        if resets := self._resets(signature.name):
            yield DiagramText(f"its end resets: {', '.join(resets)}", TextTone.NOTE)

    def _resets(self, anchor: str) -> tuple[str, ...]:
        return tuple(name_words(slot.name) for slot in self._expiring if slot.until == anchor)

    # Steps

    def _steps(self, body: code.Block, steps: Sequence[Step]) -> None:
        landings = {step.name: Spot() for step in steps}
        self._block(body)
        for step in steps:
            self._sketch.add(landings[step.name])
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
            self._enter(step, frame)
            self._steps(step.body, step.phases)
            self._watched -= bool(step.after)
            onward = sketch.take_ends()
            for bound_for, ends in self._jumps.items():
                sketch.ends = ends
                self._handlers(step.after, "after")
                outer.setdefault(bound_for, []).extend(sketch.take_ends())
            sketch.ends = onward
            self._handlers(step.after, "after")
        self._jumps = outer

    def _handlers(self, handlers: Iterable[Step], hook: str) -> None:
        outer, self._in_handler = self._jumps, True
        for handler in handlers:
            self._jumps = {}
            with self._framed(handler, hook) as frame:
                self._enter(handler, frame)
                self._block(handler.body)
                self._sketch.ends += self._jumps.get(_RETURN, [])
        self._jumps, self._in_handler = outer, False

    @contextlib.contextmanager
    def _framed(self, step: Step, hook: str) -> Iterator[Frame]:
        """A frame, and the step's own condition inside it."""
        sketch = self._sketch
        sketch.add(Spot())  # so that no two frames have one number
        frame = Frame(sketch.next_id("s"), step.name, step.about, hook, self._resets(f"{self._name}.{step.name}"))
        sketch.frames += (frame,)
        passed_over = self._test(step.guard)[1] if step.guard else []
        yield frame
        sketch.frames = sketch.frames[:-1]
        sketch.ends += passed_over

    def _enter(self, step: Step, frame: Frame) -> None:
        self._sketch.add(Spot(heading=frame.id, gate=step.name))
        match step.body:  # a frame needs something in it
            case (code.Goto(target), *_):
                self._sketch.note(DiagramText(f"go to “{self._titles[target]}”"), frozenset())
            case (code.Return(None), *_) if self._in_handler or self._watched:
                self._sketch.note(DiagramText("nothing more to do", TextTone.NOTE), frozenset())
            case () if not step.phases:
                self._sketch.note(DiagramText("nothing to do", TextTone.NOTE), frozenset())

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
        sketch = self._sketch
        match node:
            case code.If() if subject := wording.subject_of(node):
                self._match(node, held or subject)
            case code.If():
                self._if(node)
            case code.For(body=(code.Evaluate(code.Call(effect=True) as call),)) if wording.effects_in(node) == [call]:
                texts = wording.repeated_call(self._book, node, call)
                sketch.leave(sketch.node(NodeKind.CALL, texts, _places(node), (call.name,)))
            case code.For() if not is_plain_loop(node) or wording.effects_in(node):
                self._for(node)
            case code.While():
                self._while(node)
            case code.Require():
                self._require(node)
            case code.Secretly(side, body):
                self._simple(side, None, f"in secret, for {wording.words_for(self._book, side)}:")
                self._block(body)
                sketch.note(DiagramText("(the secret part ends)", TextTone.NOTE), frozenset())
            case code.Continue():
                sketch.lead_to(self._loops[-1][0])
            case code.Break():
                self._loops[-1][1].extend(sketch.take_ends())
            case code.Goto(step):
                self._jumps.setdefault(step, []).extend(sketch.take_ends())
            case code.Return():
                self._return(node)
            case code.Cancel():
                self._stop(NodeKind.STOP, [DiagramText("Cancelled", TextTone.TITLE)])
            case _:
                self._simple(node, held)

    def _simple(self, node: code.Node, held: code.Let | None, note: str = "") -> None:
        sketch, effects, places = self._sketch, wording.effects_in((held, node)), _places(held, node)
        if effects:
            texts = wording.eventful(self._book, node, effects, held)
            sketch.leave(sketch.node(wording.kind_of(effects), texts, places, wording.calls_in(effects)))
        if note or not effects:
            sketch.note(DiagramText(note, TextTone.NOTE) if note else wording.plain(self._book, node, held), places)

    def _stop(self, kind: NodeKind, texts: Iterable[DiagramText], places: frozenset[Place] = frozenset()) -> Spot:
        spot = self._sketch.node(kind, texts, places)
        self._sketch.take_ends()
        return spot

    def _return(self, node: code.Return) -> None:
        onward = self._in_handler or self._watched
        if node.value and (onward or wording.effects_in(node)):
            self._simple(node, None)
        if onward:
            self._jumps.setdefault(_RETURN, []).extend(self._sketch.take_ends())
        elif node.value is None or wording.effects_in(node):
            self._stop(NodeKind.END, [DiagramText("End", TextTone.TITLE)])
        else:
            self._stop(
                NodeKind.END,
                [DiagramText(f"Result: {wording.words_for(self._book, node.value)}", TextTone.TITLE)],
                _places(node),
            )

    def _fork(self, kind: NodeKind, texts: Iterable[DiagramText], part: code.Node, *others: object) -> Spot:
        effects = wording.effects_in(part)
        does = wording.kind_of(effects) if effects else None
        return self._sketch.node(kind, texts, _places(part, *others), wording.calls_in(effects), does)

    def _test(self, condition: code.Expr) -> tuple[Spot, list[Spot]]:
        """Go on where it holds. This gives its diamond, and the loose end where it does not."""
        sketch, place = self._sketch, place_of(condition.span)
        diamond = self._fork(NodeKind.TEST, wording.question(self._book, condition), condition)
        sketch.leave(diamond, "no", (place, False))
        failed = sketch.take_ends()
        sketch.leave(diamond, "yes", (place, True))
        return diamond, failed

    def _if(self, node: code.If) -> None:
        sketch, done = self._sketch, []
        for branch in node.branches:
            _, failed = self._test(branch.condition)
            self._block(branch.body)
            done += sketch.take_ends()
            sketch.ends = failed
        self._block(node.otherwise)
        sketch.ends += done

    def _match(self, node: code.If, subject: code.Node) -> None:
        sketch, labels, done = self._sketch, wording.arm_labels(node), []
        value = subject.value if isinstance(subject, code.Let) else subject
        assert isinstance(value, code.Expr)
        conditions = tuple(branch.condition for branch in node.branches)
        untried = diamond = self._fork(NodeKind.TEST, wording.question(self._book, value), subject, conditions)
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
        sketch = self._sketch
        diamond = self._fork(NodeKind.TEST, wording.question(self._book, node.condition), node)
        sketch.leave(diamond, "no")
        notes = [DiagramText(cited(node.about.cites), TextTone.NOTE)] if node.about.cites else []
        refusal = self._stop(
            NodeKind.STOP,
            [DiagramText("Not allowed", TextTone.TITLE), DiagramText(wording.message(self._book, node.reason)), *notes],
        )
        refusal.gate = place_of(node.span)
        sketch.leave(diamond, "yes")

    def _for(self, node: code.For) -> None:
        sketch, place = self._sketch, place_of(node.span)
        texts = (
            *wording.prompts(self._book, wording.effects_in(node.source)),
            DiagramText(wording.each_of(self._book, node)),
        )
        head = self._fork(NodeKind.LOOP, texts, node.source)
        head.places |= {place}
        sketch.leave(head, DONE, (place, False))
        done = sketch.take_ends()
        sketch.leave(head, "next", (place, True))
        self._repeat(head, node.body, done)

    def _while(self, node: code.While) -> None:
        if isinstance(node.condition, code.Literal) and node.condition.value:
            head, done = self._sketch.node(NodeKind.LOOP, [DiagramText("repeat")]), list[Spot]()
            self._sketch.leave(head, "", (place_of(node.condition.span), True))
        else:
            head, done = self._test(node.condition)
        self._repeat(head, node.body, done)

    def _repeat(self, head: Spot, body: code.Block, done: list[Spot]) -> None:
        self._loops.append((head, done))
        self._block(body)
        self._sketch.lead_to(self._loops.pop()[0])
        self._sketch.ends = done


def _covers(outer: code.Node, inner: code.Node) -> bool:
    return outer.span.start <= inner.span.start < outer.span.end
