"""Warns where a secret shows through: in which public steps are entered, or in another side's options.

It follows secrets through `let`s, defines and menus. It warns only of what it can see for certain, so a side that
it cannot tell from the secret's owner is taken to be that owner. The length of a secret list is public, and what a
player draws or picks is no longer treated as secret, since a rule then means to reveal it or to keep it private.
"""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from rulesdsl.base.diagnostics import Label
from rulesdsl.base.graphs import components_of, reached
from rulesdsl.base.source import Span
from rulesdsl.book import code, model
from rulesdsl.book.catalog import Catalog
from rulesdsl.book.code import Native
from rulesdsl.book.memo import Memo
from rulesdsl.book.schema import Slot
from rulesdsl.book.types import ListOf
from rulesdsl.kernel.values import Home


class _Side(NamedTuple):
    """A side, so far as it can be told from others: a named one, or a local by its number; or its opponent."""

    root: str | int
    opposed: bool = False


class _Secret(NamedTuple):
    name: str
    shown_to_none: bool
    owner: _Side | None


Secrets: TypeAlias = dict[_Secret, Span]
_MOST_SECRETS = 16  # followed through one expression, which keeps a long chain of defines linear
_DECISIONS = (code.Choose, code.ChooseSome, code.ChooseAction)


class _Survey(NamedTuple):
    """Of one routine. Most never come near a secret, and this is enough to tell."""

    reads_secret: bool
    openly: set[str]  # what it calls outside `secret side:`
    hidden: set[str]
    offering: set[str]  # what it calls in the pure code whose outcome a caller sees


def warn_of_leaks(catalog: Catalog, routines: Mapping[str, model.Routine], memo: Memo) -> None:
    if not any(entry.slot.secret for entry in catalog.all_slots()):
        return
    surveys = {name: memo.of(_survey, routine) for name, routine in routines.items()}
    members = {name: [name, *(each for each in _actions(name, routines) if each in routines)] for name in routines}
    graph = {
        name: set() if isinstance(routine, model.Flowchart) else {c for m in members[name] for c in surveys[m].offering}
        for name, routine in routines.items()
    }
    reads: dict[str, Secrets] = {}
    for component in components_of(graph):
        for name in component:
            if any(surveys[each].reads_secret for each in members[name]) or any(map(reads.get, graph[name])):
                offer = _offer(routines[name], routines)
                reads[name] = _Tracker(catalog, routines, reads).summary(offer, len(routines[name].inputs))
    private = _private(routines, surveys)
    for name, routine in routines.items():
        survey = surveys[name]
        near = survey.reads_secret or any(map(reads.get, survey.openly | survey.hidden))
        if near and isinstance(routine, model.Flowchart | model.Menu):
            with catalog.faults.inside(name, catalog.callees[name].version.node):
                _Tracker(catalog, routines, reads).follow(routine, public=name not in private)


def _survey(routine: model.Routine) -> _Survey:
    reads_secret, openly, hidden = False, set[str](), set[str]()
    pending = [(node, openly) for node in code.parts_of(routine)]
    while pending:
        node, calls = pending.pop()
        reads_secret = reads_secret or (isinstance(node, code.Read) and node.slot.secret)
        if isinstance(node, code.Call | code.MenuOf):
            calls.add(node.name if isinstance(node, code.Call) else node.menu)
        pending += [(part, hidden if isinstance(node, code.Secretly) else calls) for part in code.parts_of(node)]
    if isinstance(routine, model.Flowchart):
        return _Survey(reads_secret, openly, hidden, set(_called((routine.inputs, routine.requires))))
    if isinstance(routine, model.Menu):
        return _Survey(reads_secret, openly, hidden, set(_called(routine.requires)))
    return _Survey(reads_secret, openly, hidden, set() if isinstance(routine, model.Table) else openly)


def _actions(name: str, routines: Mapping[str, model.Routine]) -> list[str]:
    routine = routines[name]
    return [f"{name}.{action}" for action in routine.actions] if isinstance(routine, model.Menu) else []


def _offer(routine: model.Routine, routines: Mapping[str, model.Routine]) -> tuple[object, ...]:
    """The pure code whose outcome a caller sees: for a menu, whatever decides its options and refusals."""
    if isinstance(routine, model.Menu):
        actions = [routines.get(f"{routine.signature.name}.{action}") for action in routine.actions]
        return (
            routine.requires,
            *((each.inputs, each.requires) for each in actions if isinstance(each, model.Flowchart)),
        )
    return (routine,) if isinstance(routine, model.Define | model.Modifiers) else ()


def _called(root: object) -> Iterator[str]:
    for node in code.walk(root):
        if isinstance(node, code.Call | code.MenuOf):
            yield node.name if isinstance(node, code.Call) else node.menu


def _private(routines: Mapping[str, model.Routine], surveys: Mapping[str, _Survey]) -> set[str]:
    """The flowcharts and menus that are only ever started inside `secret side:`."""
    openly = {name: survey.openly.union(_actions(name, routines)) for name, survey in surveys.items()}
    hidden = {name for survey in surveys.values() for name in survey.hidden}
    started_secretly = reached(openly, hidden)
    return started_secretly - reached(openly, routines.keys() - started_secretly)


class _Tracker:
    """Mutable: what is known of the locals of one routine."""

    def __init__(self, catalog: Catalog, routines: Mapping[str, model.Routine], reads: Mapping[str, Secrets]) -> None:
        self.faults = catalog.faults
        self.sides = catalog.sides.type
        self.routines = routines
        self.reads = reads
        self.held: dict[int, Secrets] = {}
        self.aliases: dict[int, _Side] = {}

    def summary(self, parts: tuple[object, ...], inputs: int) -> Secrets:
        """An owner that is not a parameter means nothing to a caller."""
        found = {}
        for secret, span in self._secrets_in(list(code.parts_of(parts))).items():
            local = secret.owner and isinstance(secret.owner.root, int) and secret.owner.root >= inputs
            found[secret._replace(owner=None) if local else secret] = span
        return found

    def _side(self, expr: code.Expr | None) -> _Side | None:
        match expr:
            case code.Literal(str(name)) if expr.type == self.sides:
                return _Side(name)
            case code.Variable(local):
                return self.aliases.get(local.number, _Side(local.number))
            case code.Builtin(Native.OPPONENT, (inner,)) if side := self._side(inner):
                return self._opposite(side)
            case _:
                return None

    def _opposite(self, side: _Side) -> _Side:
        if isinstance(side.root, str):
            return _Side(next((each for each in self.sides.members if each != side.root), side.root))
        return _Side(side.root, not side.opposed)

    def _secrets_in(self, nodes: Sequence[code.Node]) -> Secrets:
        found: Secrets = {}
        pending = list(nodes)[::-1]
        while pending:
            node = pending.pop()
            if isinstance(node, (*_DECISIONS, code.Draw)) or _tells_only_length(node):
                continue
            if isinstance(node, code.Read) and node.slot.secret:
                found.setdefault(self._secret(node.slot, node.owner), node.span)
            elif isinstance(node, code.Variable):
                found = self.held.get(node.local.number, {}) | found
            elif isinstance(node, code.Call | code.MenuOf):
                found = self._through(node) | found
            elif isinstance(node, code.Let):
                self._note(node)
            pending += reversed(list(code.parts_of(node)))
            found = dict(itertools.islice(found.items(), _MOST_SECRETS))
        return found

    def _secret(self, slot: Slot, owner: code.Expr | None) -> _Secret:
        if slot.per == self.sides:
            return _Secret(slot.name, False, self._side(owner))
        return _Secret(slot.name, slot.home is not Home.UNIT, None)

    def _through(self, call: code.Call | code.MenuOf) -> Secrets:
        given = {argument.index: argument.value for argument in call.arguments}
        found = {}
        for secret, span in self.reads.get(call.name if isinstance(call, code.Call) else call.menu, {}).items():
            owner = secret.owner
            if owner and isinstance(owner.root, int):
                side = self._side(given.get(owner.root))
                owner = self._opposite(side) if side and owner.opposed else side
            found[secret._replace(owner=owner)] = span
        return found

    def _note(self, node: code.Let) -> None:
        if node.local.type == self.sides and (side := self._side(node.value)):
            self.aliases[node.local.number] = side

    def follow(self, routine: model.Flowchart | model.Menu, *, public: bool) -> None:
        steps = list(model.steps_of(routine))
        handlers = {id(each) for holder in (routine, *steps) for each in holder.before + holder.after}
        last = next((step for step in reversed(steps) if id(step) not in handlers), None)
        if isinstance(routine, model.Flowchart):
            self._block((*routine.opening, *routine.body), {}, public=public, steps_follow=last is not None)
        for step in steps:
            if public and step.guard and (secrets := self._secrets_in([step.guard])):
                self._warn_of_step(secrets, step.guard.span, f"whether `{step.name}` is entered")
            self._block(step.body, {}, public=public, steps_follow=id(step) not in handlers and step is not last)

    def _block(self, block: code.Block, deciding: Secrets, *, public: bool, steps_follow: bool) -> None:
        for node in block:
            inner = deciding
            for part in code.parts_of(node):
                if isinstance(part, code.Typed):
                    self._check_effects(part, deciding if public else {})
            match node:
                case code.Let(local, value) | code.Assign(code.Variable(local), value):
                    self.held[local.number] = self.held.get(local.number, {}) | self._secrets_in([value])
                    self.aliases.pop(local.number, None)
                    if isinstance(node, code.Let):
                        self._note(node)
                case code.If():
                    for branch in node.branches:
                        self._check_effects(branch.condition, inner if public else {})
                        inner = inner | self._secrets_in([branch.condition])
                        self._block(branch.body, inner, public=public, steps_follow=steps_follow)
                    self._block(node.otherwise, inner, public=public, steps_follow=steps_follow)
                case code.While():
                    inner = inner | self._secrets_in([node.condition])
                    self._block(node.body, inner, public=public, steps_follow=steps_follow)
                case code.For():
                    self.held[node.local.number] = self._secrets_in([node.source])
                    self._block(node.body, inner, public=public, steps_follow=steps_follow)
                case code.Secretly():
                    self._block(node.body, inner, public=False, steps_follow=steps_follow)
                case code.Goto() | code.Return() if (
                    public and deciding and (steps_follow or isinstance(node, code.Goto))
                ):
                    self._warn_of_step(deciding, node.span, "which step comes next")

    def _check_effects(self, root: code.Node, deciding: Secrets) -> None:
        for node in code.walk(root):
            if isinstance(node, _DECISIONS):
                self._check_options(node)
            elif isinstance(node, code.Call) and deciding:
                called = self.routines.get(node.name)
                revealed = self._secrets_in([argument.value for argument in node.arguments])
                kept = {secret: span for secret, span in deciding.items() if secret not in revealed}
                if kept and isinstance(called, model.Flowchart) and called.steps:
                    self._warn_of_step(kept, node.span, f"whether the steps of `{node.name}` are entered")

    def _check_options(self, node: code.Choose | code.ChooseSome | code.ChooseAction) -> None:
        chooser = self._side(node.side)
        options = node.menu if isinstance(node, code.ChooseAction) else node.options
        for secret, read in self._secrets_in([options]).items():
            if secret.shown_to_none or (chooser and secret.owner and _differ(chooser, secret.owner)):
                self.faults.warn(
                    f"the secret `{secret.name}` shapes the options of a side that may not see it",
                    options.span,
                    "the chooser sees these",
                    others=[Label(read, "the secret is read here")] * (read != options.span),
                    fix="offer options that are public, and apply the secret once the choice is made.",
                )

    def _warn_of_step(self, secrets: Secrets, span: Span, what: str) -> None:
        secret, read = next(iter(secrets.items()))
        self.faults.warn(
            f"the secret `{secret.name}` decides {what}",
            span,
            "every side sees the steps",
            others=[Label(read, "the secret is read here")] * (read != span),
            fix="put this under `secret side:`, or take the same steps either way.",
        )


def _differ(one: _Side, other: _Side) -> bool:
    named = isinstance(one.root, str) and isinstance(other.root, str)
    return one != other and (named or one.root == other.root)


def _tells_only_length(node: code.Node) -> bool:
    match node:
        case code.Builtin(Native.COUNT, (code.Read(),)):
            return True
        case code.Binary(code.Operator.EQUAL | code.Operator.UNEQUAL, code.Read(type=ListOf()), code.ListOfItems(())):
            return True
        case _:
            return False
