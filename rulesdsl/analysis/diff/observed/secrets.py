"""Finds the routines that may handle a secret. Only there can dice, or the log of steps, tell a side anything."""

import functools
from collections.abc import Callable, Hashable, Iterator
from typing import get_args

from rulesdsl.analysis.diff.dependencies import Sort, Thing
from rulesdsl.analysis.diff.fingerprints import fingerprint
from rulesdsl.analysis.diff.impact import Dependents
from rulesdsl.book import code
from rulesdsl.book.analysis.secret_flow.findings import SecretFlow
from rulesdsl.book.analysis.secret_flow.fixpoint import follow_secrets, has_secrets
from rulesdsl.book.model import Book, Flowchart, Menu, steps_of

_DECISIONS = get_args(code.Decision)
_FORKS = (code.If, code.While, code.For, code.Conditional, code.Logic, code.Comprehension, code.Require)


class Secrets:
    def __init__(self, book: Book) -> None:
        self._book, self._dependents = book, Dependents(book)
        self._things = self._dependents.things
        self.any = has_secrets(book)

    @functools.cached_property
    def _given_secrets(self) -> set[str]:
        return {routine for routine, _ in self._flow.locals}

    @functools.cached_property
    def _flow(self) -> SecretFlow:
        return follow_secrets(self._book)

    @functools.cached_property
    def _held(self) -> dict[Thing, set[type]]:
        """The kinds of node in each routine."""
        routines = self._book.routines.items()
        return {Thing(Sort.ROUTINE, name): set(map(type, code.walk(routine))) for name, routine in routines}

    def _nodes_under(self, name: str) -> set[type]:
        return set().union(*(self._held.get(each, ()) for each in self._things.closure([Thing(Sort.ROUTINE, name)])))

    def _is_secret(self, thing: Thing) -> bool:
        match thing.sort:
            case Sort.SLOT:
                return self._things.slots[thing.name, thing.owner].secret
            case Sort.KIND:
                return self._book.schema.kinds[thing.name].secret
        if thing.sort is not Sort.ROUTINE:
            return False
        return thing.name in self._given_secrets or not self._held[thing].isdisjoint((code.Secretly, code.Together))

    @functools.cached_property
    def _handlers(self) -> set[Thing]:
        return self._dependents.of(filter(self._is_secret, self._things.all))

    def handles(self, name: str) -> bool:
        """Whether a routine, or anything that it uses, may have a secret in hand."""
        return self.any and Thing(Sort.ROUTINE, name) in self._handlers

    def leaves_clues(self, name: str) -> bool:
        """An answer is a secret too, which a die may help to work out."""
        if not self.any:
            return False
        nodes = self._nodes_under(name)
        return self.handles(name) or not (nodes.isdisjoint(_DECISIONS) or nodes.isdisjoint((code.Roll, code.Draw)))

    def hides_dice(self, name: str) -> bool:
        return self.any and code.Secretly in self._nodes_under(name)

    def forks_on(self, name: str) -> bool:
        """Whether the way that it takes, which the log shows, may depend on a secret."""
        if not self.handles(name):
            return False
        routine = self._book.routines[name]
        guarded = isinstance(routine, Flowchart | Menu) and any(step.guard for step in steps_of(routine))
        return guarded or not self._held[Thing(Sort.ROUTINE, name)].isdisjoint(_FORKS)

    def answers_logged(self, name: str, among: Callable[[code.Call], bool] = lambda call: True) -> list[Hashable]:
        """The calls that may show an answer in the log, as an argument or a result, though it is kept as a secret."""
        if not self.handles(name):
            return []
        nodes, holding = list(code.walk(self._book.routines[name])), set[int]()

        def has_answer(root: object) -> bool:
            return any(
                isinstance(node, code.Decision)
                or (isinstance(node, code.Variable) and node.local.number in holding)
                or (isinstance(node, code.Call) and not self._nodes_under(node.name).isdisjoint(_DECISIONS))
                for node in code.walk(root)
            )

        for node in nodes * 2:  # a loop may carry one back to an earlier line
            match node:
                case code.Let(local, value) | code.For(local, value) | code.Assign(code.Variable(local), value):
                    if has_answer(value):
                        holding.add(local.number)
        return [fingerprint(node) for node in nodes if isinstance(node, code.Call) and among(node) and has_answer(node)]

    def always_put(self, name: str) -> Hashable:
        """For each decision, whether even a lone option is put. That depends on the routine's callers too."""
        return tuple(self._always_put(name)) if self.any else ()

    def _always_put(self, name: str) -> Iterator[int]:
        decisions = (node for node in code.walk(self._book.routines[name]) if isinstance(node, code.Decision))
        is_sealing = code.Together in self._held[Thing(Sort.ROUTINE, name)]  # such a question is then not revealed
        for place, node in enumerate(decisions):
            if (is_sealing or not isinstance(node, code.Ask)) and self.is_always_put(node):
                yield place

    def is_always_put(self, decision: code.Node) -> bool:
        return self.any and decision.span in self._flow.always_asked
