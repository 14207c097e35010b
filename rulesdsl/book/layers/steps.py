"""Applies every layer's changes to the steps, phases and handlers of each flowchart, menu and action.

Each version of a host has an outline. Steps belong to one version, while handlers belong to the name: they stay
when the host is overridden, and are put in place last. A dropped step keeps its place, marked as dropped, so that
a rival layer's change to it is reported as a conflict and not as a change to nothing.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import attrs

from rulesdsl.base.diagnostics import Code, Label
from rulesdsl.base.source import Span
from rulesdsl.book.layers.replaced_steps import calls_base, with_base
from rulesdsl.book.layers.stack import DeclarationVersion, Stack, Symbol, Written
from rulesdsl.book.tree_queries import some_of
from rulesdsl.syntax import tree

HOSTS = (tree.Flowchart, tree.Menu, tree.Action)


@attrs.define(eq=False)
class Anchor:
    """Something that handlers attach to."""

    phases: "list[StepSource]" = attrs.field(factory=list, kw_only=True)
    before: "list[StepSource]" = attrs.field(factory=list, kw_only=True)
    after: "list[StepSource]" = attrs.field(factory=list, kw_only=True)
    expiring: list[str] = attrs.field(factory=list, kw_only=True)  # keys of the slots that last until it ends

    def all_steps(self) -> "Iterator[StepSource]":
        """The steps and phases inside, outer before inner."""
        for step in self.phases:
            yield step
            yield from step.all_steps()


@attrs.define(eq=False)
class StepSource(Anchor):
    """A step, phase or handler."""

    name: str
    node: tree.Step | tree.Handler
    layer: str
    added_in: str
    parent: Anchor | None = None
    dropped: Span | None = None
    changed_in: list[str] = attrs.field(factory=list)
    replaced: tuple[Written[tree.Step | tree.Handler], ...] = ()  # those that `base()` runs, the latest first
    inserted_before: "list[StepSource]" = attrs.field(factory=list)
    inserted_after: "list[StepSource]" = attrs.field(factory=list)


@attrs.define(eq=False)
class Outline(Anchor):
    steps: dict[str, StepSource] = attrs.field(factory=dict)
    handlers: dict[str, StepSource] = attrs.field(factory=dict)


@attrs.frozen
class Target:
    """What a path such as `Menu.action.step` names."""

    host: Symbol
    inner: tuple[tree.Name, ...]


def find_host(stack: Stack, names: Sequence[tree.Name], layer: str) -> Target | None:
    first = names[0]
    host = stack.find(first.text, layer)
    if host is None or not isinstance(host.node, HOSTS):
        stack.faults.unknown(
            f"there is no flowchart or menu `{first.text}`",
            first,
            stack.named(layer, tree.Flowchart, tree.Menu),
            fix="name a flowchart, sequence or menu of this rulebook or its bases.",
        )
        return None
    action = stack.find(f"{first.text}.{names[1].text}", layer) if len(names) > 1 else None
    return Target(action, tuple(names[2:])) if action else Target(host, tuple(names[1:]))


def report_no_step(stack: Stack, host: Symbol, name: tree.Name, known: Sequence[str], purpose: str = "") -> None:
    if not stack.faults.excused.isdisjoint(host.name.split(".")):
        return
    noun = "step"
    if isinstance(host.node, tree.Menu):
        noun = "action or handler"
        known = [*known, *(key.rpartition(".")[2] for key in stack.symbols if key.startswith(f"{host.name}."))]
    fix = f"it has {some_of(known)}." if known else "it has none."
    stack.faults.unknown(f"`{host.name}` has no {noun} `{name.text}`{purpose}", name, known, fix=fix)


def outline_hosts(stack: Stack) -> dict[DeclarationVersion, Outline]:
    return _Outliner(stack).run()


class _Outliner:
    def __init__(self, stack: Stack) -> None:
        self.stack = stack
        self.faults = stack.faults
        self.outlines: dict[DeclarationVersion, Outline] = {}
        self.handlers: dict[Symbol, dict[str, StepSource]] = defaultdict(dict)
        self.anchors: dict[StepSource, list[tuple[str, Target, Span]]] = {}

    def run(self) -> dict[DeclarationVersion, Outline]:
        for host in self.stack.of_sort(*HOSTS):
            for version in host.versions:
                outline = self.outlines[version] = Outline()
                steps = version.node.steps if isinstance(version.node, tree.Flowchart | tree.Action) else ()
                outline.phases = self._add_steps(outline, outline, steps, version.layer)
        by_layer = defaultdict(list)
        for change in self.stack.step_changes:
            by_layer[change.layer].append(change.node)
        for layer, changes in by_layer.items():
            self._insert_all([each for each in changes if isinstance(each, tree.InsertStep)], layer)
            for node in sorted(changes, key=lambda each: not isinstance(each, tree.Handler)):
                if isinstance(node, tree.Handler):
                    self._attach(node, layer, overriding=False)
                elif isinstance(node, tree.Override) and isinstance(node.declaration, tree.Handler):
                    self._attach(node.declaration, layer, overriding=True)
                elif isinstance(node, tree.OverrideStep | tree.DropStep):
                    self._replace(node, layer)
        for host, handlers in self.handlers.items():
            self._place(host, [handler for handler in handlers.values() if not handler.dropped])
        for outline in self.outlines.values():
            _lay_out(outline)
        return self.outlines

    def _add_steps(self, outline: Outline, parent: Anchor, nodes: Sequence[tree.Step], layer: str) -> list[StepSource]:
        steps = []
        for node in nodes:
            step = StepSource(node.name.text, node, layer, layer, parent)
            known = outline.steps.get(step.name)
            if known and not known.dropped:
                fix = "rename one of them, or change the first with `override step`."
                self.faults.repeated(f"step `{step.name}`", node.name.span, known.node.name.span, fix)
            else:
                outline.steps[step.name] = step
            step.phases = self._add_steps(outline, step, node.steps, layer)
            steps.append(step)
        return steps

    def _outline_for(self, path: tree.Path, layer: str) -> tuple[Symbol, Outline] | None:
        target = find_host(self.stack, path.names, layer)
        if target is None:
            return None
        outline = self.outlines[self.stack.version_seen(target.host, layer)]
        for name in target.inner:
            if name.text not in outline.steps:
                report_no_step(self.stack, target.host, name, list(outline.steps))
                return None
        return target.host, outline

    def _stands(self, step: StepSource | None, layer: str) -> bool:
        if step is None or not self.stack.sees(layer, step.added_in):
            return False
        return not step.dropped or len(step.changed_in) > 1 or not self.stack.sees(layer, step.changed_in[0])

    def _standing(self, host: Symbol, outline: Outline, layer: str) -> list[str]:
        return [name for name, each in (outline.steps | self.handlers[host]).items() if self._stands(each, layer)]

    def _insert_all(self, inserts: Sequence[tree.InsertStep], layer: str) -> None:
        """An insertion may be anchored on another of the same layer, wherever that is written."""
        waiting = defaultdict(list)
        ready = []
        for node in inserts:
            if found := self._outline_for(node.host, layer):
                if self._stands(found[1].steps.get(node.anchor.text), layer):
                    ready.append((*found, node))
                else:
                    waiting[found[1], node.anchor.text].append((*found, node))
        for host, outline, node in ready:
            self._insert(host, outline, node, layer)
            ready.extend(waiting.pop((outline, node.step.name.text), []))
        for stuck in waiting.values():
            for host, outline, node in stuck:
                known = [name for name, each in outline.steps.items() if self._stands(each, layer)]
                report_no_step(self.stack, host, node.anchor, known, f" to insert {node.when}")
        self.faults.excused |= {node.step.name.text for stuck in waiting.values() for _, _, node in stuck}

    def _insert(self, host: Symbol, outline: Outline, node: tree.InsertStep, layer: str) -> None:
        anchor = outline.steps[node.anchor.text]
        assert anchor.parent is not None
        beside = anchor.inserted_before if node.when == "before" else anchor.inserted_after
        name = node.step.name
        if beside and beside[-1].added_in == layer:
            rival = beside[-1]
            self.faults.error(
                Code.LAYER,
                f"steps `{rival.name}` and `{name.text}` are both inserted {node.when} `{anchor.name}`",
                name.span,
                "which comes first?",
                others=[Label(rival.node.name.span, "the other step")],
                note="The order of declarations carries no meaning.",
                fix=f"insert this one `after {rival.name}` or `before {rival.name}`.",
            )
        beside.extend(self._add_steps(outline, anchor.parent, [node.step], layer))
        self.stack.note_change(host, f"step `{name.text}`", layer, name.span)

    def _replace(self, node: tree.OverrideStep | tree.DropStep, layer: str) -> None:
        found = self._outline_for(node.host, layer)
        if found is None:
            return
        host, outline = found
        name = node.name if isinstance(node, tree.DropStep) else node.step.name
        candidates = (outline.steps.get(name.text), self.handlers[host].get(name.text))
        step = next((each for each in candidates if self._stands(each, layer)), None)
        if step is None:
            purpose = " to drop" if isinstance(node, tree.DropStep) else " to override"
            report_no_step(self.stack, host, name, self._standing(host, outline, layer), purpose)
            return
        if step.layer == layer:
            fix = "keep one of the two: a layer changes the steps of its bases."
            self.faults.repeated(f"step `{name.text}`", name.span, step.dropped or step.node.name.span, fix)
            return
        new = node.step if isinstance(node, tree.OverrideStep) else None
        kept: list[StepSource] = []
        earlier, step.replaced = step.replaced, ()
        if new and calls_base(self.stack, host, new, layer):
            kept, is_handler = step.phases, step is candidates[1]
            replaced = Written(step.node, step.layer)
            new = with_base(self.faults, new, replaced, has_phases=bool(kept), is_handler=is_handler)
            step.replaced = (replaced, *earlier)
        for lost in [step] if kept else [step, *_all_inside(step)]:
            self.stack.note_change(host, f"step `{lost.name}`", layer, name.span)
            lost.dropped = name.span
            lost.changed_in.append(layer)
        step.layer = layer
        if new:
            step.node, step.dropped = new, None
            step.phases = [*kept, *self._add_steps(outline, step, new.steps, layer)]

    def _attach(self, node: tree.Handler, layer: str, *, overriding: bool) -> None:
        targets = defaultdict(list)
        for path in node.anchors:
            if target := find_host(self.stack, path.names, layer):
                targets[target.host].append((str(node.when), target, path.span))
        name = node.name
        for host, anchors in targets.items():
            known = self.handlers[host].get(name.text)
            if overriding and not self._stands(known, layer):
                report_no_step(self.stack, host, name, list(self.handlers[host]), " to override")
            elif known and not known.dropped and (not overriding or known.layer == layer):
                fix = "rename one of them, or change a base's with `override on …`."
                self.faults.repeated(f"handler `{host.name}.{name.text}`", name.span, known.node.name.span, fix)
                continue
            step = StepSource(name.text, node, layer, known.added_in if known and overriding else layer)
            if known and overriding and calls_base(self.stack, host, node, layer):
                step.replaced = (Written(known.node, known.layer), *known.replaced)
                step.node = with_base(self.faults, node, step.replaced[0], has_phases=False, is_handler=True)
            self.handlers[host][name.text] = step
            self.anchors[step] = anchors
            if overriding:
                self.stack.note_change(host, f"step `{name.text}`", layer, name.span)

    def _place(self, host: Symbol, handlers: Sequence[StepSource]) -> None:
        outlines = [self.outlines[version] for version in host.in_force()]
        named: dict[str, StepSource] = {}
        for outline in reversed(outlines):
            named |= {name: step for name, step in outline.steps.items() if not step.dropped}
        for handler in handlers:
            rival = named.get(handler.name) or self.stack.symbols.get(f"{host.name}.{handler.name}")
            if rival:
                first = rival.node.name.span if isinstance(rival.node, tree.Step | tree.Action) else None
                self.faults.repeated(f"`{host.name}.{handler.name}`", handler.node.name.span, first)
        named = {handler.name: handler for handler in handlers} | named
        attached = []
        for handler in sorted(handlers, key=lambda each: self.stack.ranks[each.added_in]):
            for place, (when, target, span) in enumerate(self.anchors[handler]):
                missing = next((name for name in target.inner if name.text not in named), None)
                if missing:
                    self._report_lost_anchor(host, missing, list(named))
                    continue
                anchor = named[target.inner[-1].text] if target.inner else outlines[0]
                # Names are unique in a host, so a second anchor in the same one gets a copy under its own name.
                copy = StepSource(f"{handler.name} ({span.text})", handler.node, handler.layer, handler.added_in)
                self._hang(copy if place else handler, anchor, when, span)
                attached.append(copy if place else handler)
        outlines[0].handlers = {handler.name: handler for handler in attached}
        self._report_cycles(attached)

    def _hang(self, handler: StepSource, anchor: Anchor, when: str, span: Span) -> None:
        beside = anchor.before if when == "before" else anchor.after
        if beside and beside[-1].added_in == handler.added_in:
            rival = beside[-1]
            self.faults.error(
                Code.LAYER,
                f"handlers `{rival.name}` and `{handler.name}` both run {when} `{span.text}`",
                handler.node.name.span,
                "which runs first?",
                others=[Label(rival.node.name.span, "the other handler")],
                note="The order of declarations carries no meaning.",
                fix=f"attach this one to the other: put `{rival.name}` as the last name of its anchor.",
            )
        handler.parent = anchor
        beside.append(handler)

    def _report_lost_anchor(self, host: Symbol, name: tree.Name, known: Sequence[str]) -> None:
        earlier = (self.outlines[version].steps.get(name.text) for version in reversed(host.versions))
        lost = next(filter(None, earlier), None) or self.handlers[host].get(name.text)
        if lost is None:
            report_no_step(self.stack, host, name, known)
            return
        assert isinstance(host.node, HOSTS)
        self.faults.error(
            Code.LAYER,
            f"a handler is attached to `{host.name}.{name.text}`, which this removes",
            lost.dropped or host.node.name.span,
            f"`{name.text}` is gone after this",
            others=[Label(name.span, "the handler")],
            fix="keep the step, or remove the handler too with `drop step`.",
        )

    def _report_cycles(self, handlers: Sequence[StepSource]) -> None:
        visited: dict[Anchor, StepSource] = {}
        for start in handlers:
            step: Anchor | None = start
            while isinstance(step, StepSource) and step not in visited:
                visited[step] = start
                step = step.parent
            if isinstance(step, StepSource) and visited[step] is start:
                self.faults.error(
                    Code.CYCLE,
                    f"handler `{step.name}` is attached, in the end, to itself",
                    step.node.name.span,
                    "it would never run",
                    fix="attach it to a flowchart, menu or step.",
                )


def _all_inside(anchor: Anchor) -> Iterator[StepSource]:
    for step in _in_order(anchor.phases, handlers=False):
        yield step
        yield from _all_inside(step)


def _lay_out(anchor: Anchor) -> None:
    """Put what is inserted or attached in line with the rest, and leave out what is dropped."""
    anchor.phases = [step for step in _in_order(anchor.phases, handlers=False) if not step.dropped]
    anchor.before = list(_in_order(anchor.before, handlers=True))
    anchor.after = list(_in_order(anchor.after, handlers=True))
    for step in anchor.phases:
        _lay_out(step)


def _in_order(steps: Sequence[StepSource], *, handlers: bool) -> Iterator[StepSource]:
    """Handlers run base layer first, while the latest insertion stands next to its anchor."""
    pending = [(step, False) for step in reversed(steps)]
    while pending:
        step, opened = pending.pop()
        if opened:
            yield step
            continue
        pending += [(each, False) for each in (step.after[::-1] if handlers else step.inserted_after)]
        pending.append((step, True))
        pending += [(each, False) for each in reversed(step.before if handlers else step.inserted_before)]
