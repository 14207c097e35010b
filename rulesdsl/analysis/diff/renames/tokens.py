"""Flattens each declaration into a run of tokens, in which every declared name stands as its `DeclaredName`.

The book is rewritten with a number for each name, and then fingerprinted. So the tokens hold just what `fingerprint`
thinks matters, and the names are just those that `Renamer` would rewrite.
"""

import re
from collections.abc import Hashable, Iterator
from typing import TypeAlias

from rulesdsl.analysis.diff.fingerprints import fingerprint, type_fingerprint
from rulesdsl.analysis.diff.renames.names import DeclaredName, NameRole, Renamer, declared, routine_name
from rulesdsl.book.model import Book, Flowchart, Menu, steps_of
from rulesdsl.book.schema import Enum

Tokens: TypeAlias = tuple[Hashable, ...]

# A source is decoded text, so it cannot hold half of a surrogate pair.
_NUMBERED = re.compile("\ud800([0-9]+)\ud800")


class Mentions:
    def __init__(self, book: Book) -> None:
        self._names = list(declared(book))
        numbers = {name: f"\ud800{number}\ud800" for number, name in enumerate(self._names)}
        numbered = Renamer(book, lambda name: numbers.get(name, name.text)).book()
        self.declarations = {self._name(text): self._tokens(nested) for text, nested in _fingerprints(numbered)}
        for key, routine in book.routines.items():
            if isinstance(routine, Menu):  # in the order of their real names, which the numbers do not keep
                menu = routine_name(book, key)
                own = (each for each in self.declarations[menu] if not _is_action_of(each, menu))
                self.declarations[menu] = (
                    *own,
                    *(DeclaredName(NameRole.ACTION, each, menu) for each in routine.actions),
                )
        # What has no name of its own goes by its wording.
        self.others: dict[Hashable, Tokens] = {}
        for example in numbered.examples:
            self.others["example", example.about.title] = self._tokens(fingerprint(example.body))
        for invariant, original in zip(numbered.invariants, book.invariants, strict=True):
            self.others["invariant", original.reason.span.text] = self._tokens(fingerprint(invariant.condition))

    def _name(self, text: str) -> DeclaredName:
        return self._names[int(_NUMBERED.findall(text)[-1])]

    def _tokens(self, nested: object) -> Tokens:
        tokens: list[Hashable] = []
        pending = [nested]
        while pending:
            part = pending.pop()
            if isinstance(part, tuple | list):
                pending += reversed(part)
            elif isinstance(part, str) and "\ud800" in part:
                tokens += [self._names[int(number)] for number in _NUMBERED.findall(part)]
            elif part is not None and part is not bool:
                assert isinstance(part, Hashable)
                tokens.append(part)
        return tuple(tokens)


def _is_action_of(token: Hashable, menu: DeclaredName) -> bool:
    return isinstance(token, DeclaredName) and token.role is NameRole.ACTION and token.owner == menu


def _fingerprints(book: Book) -> Iterator[tuple[str, object]]:
    schema = book.schema
    for chart in (Enum(schema.sides), *schema.enums.values()):
        columns = chart.attributes
        yield chart.type.name, (chart.type.members, tuple(columns))
        for member in chart.type.members:
            yield (
                member,
                (chart.placements.get(member), *(fingerprint(each.values[member]) for each in columns.values())),
            )
        for column, each in columns.items():
            yield column, (type_fingerprint(each.type), fingerprint(tuple(each.values.values())))
    yield from ((name, sorted(die.faces)) for name, die in schema.dice.items() if die.about.span)
    for name, kind in schema.kinds.items():
        yield name, (kind.parent, [slot.name for slot in kind.slots.values() if slot.kind == name])
    for slot in schema.declared_slots:
        types = type_fingerprint(slot.type), slot.per and slot.per.name
        yield slot.name, (types, slot.until, slot.secret, fingerprint(book.start_of(slot)))
    for key, routine in book.routines.items():
        yield key, fingerprint(routine)
        yield from ((each.name, type_fingerprint(each.type)) for each in routine.signature.parameters)
        for step in steps_of(routine) if isinstance(routine, Flowchart | Menu) else ():
            # With the parameters first, each is told from the others by its place.
            whole = fingerprint((tuple(each.local for each in routine.inputs), step.guard, step.body))
            assert isinstance(whole, tuple)
            yield step.name, (whole[1:], [phase.name for phase in step.phases])
