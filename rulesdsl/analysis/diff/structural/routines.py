"""The structural diff of consts, defines, modifiers, tables, flowcharts, menus and actions."""

from collections import defaultdict
from collections.abc import Iterator

import attrs

from rulesdsl.analysis.diff.changes import Change, Detail, Difference, How, WordingChange, differing, how_of, reworded
from rulesdsl.analysis.diff.dependencies import Sort, Thing
from rulesdsl.analysis.diff.renames.names import parameter_names, routine_name
from rulesdsl.analysis.diff.structural import source_text
from rulesdsl.analysis.diff.structural.declarations import paired
from rulesdsl.analysis.diff.structural.edited_code import Reading, pair_locals, reworded_code, reworded_text
from rulesdsl.analysis.diff.structural.steps import FlowchartPair
from rulesdsl.analysis.diff.structural.tables import CellReading, TablePair, TooIntricate, comparable
from rulesdsl.analysis.diff.versions import Versions
from rulesdsl.book.model import Book, Define, Flowchart, Menu, Modifier, Modifiers, Routine, Table, steps_of


def routine_differences(versions: Versions) -> Iterator[Difference]:
    before, after = _chains(versions.old), _chains(versions.new)
    for name, old, new, latest in paired(before, after):
        book = versions.new if new else versions.old
        routine = book.routines[latest[0]]
        change = Change(name, routine.signature.form, how_of(old, new), routine.signature.about)
        if old and new:
            yield from _overridden(versions, change, old, new)
            continue
        text, things = source_text.routine_text(name, routine), frozenset([Thing(Sort.ROUTINE, name)])
        change = attrs.evolve(change, old=text if old else None, new=text if new else None, things=things)
        yield from versions.named(routine_name(book, name), change)


def _chains(book: Book) -> dict[str, list[str]]:
    """For each declaration, the key of its routine and then those of the versions that `base` reaches."""
    chains = {name: [name] for name in book.routines if name in book.schema.signatures}
    for key in book.routines:
        if key not in chains:
            chains[max((name for name in chains if key.startswith(f"{name}@")), key=len)].append(key)
    return chains


def _overridden(versions: Versions, change: Change, old: list[str], new: list[str]) -> Iterator[Difference]:
    """One change for the declaration, whichever of its versions differ."""
    name = routine_name(versions.new, change.name)
    # A step that only moved into the version that `base` calls has neither come nor gone.
    kept = _step_names(change.name, versions.old, old[len(new) :])
    kept |= _step_names(change.name, versions.new, new[len(old) :])
    own: list[Change] = []
    for keys in zip(old, new, strict=False):
        pair = _Pair(versions, change, *keys)
        own.append(pair.change())
        yield from (
            each
            for each in pair.others
            if not (isinstance(each, Change) and each.name in kept and each.how in (How.ADDED, How.REMOVED))
        )
    yield from versions.named(name, _merged(own))


def _step_names(name: str, book: Book, keys: list[str]) -> set[str]:
    routines = (book.routines[key] for key in keys)
    return {f"{name}.{step.name}" for each in routines if isinstance(each, Flowchart) for step in steps_of(each)}


def _merged(changes: list[Change]) -> Change:
    edited = [each for each in changes if each.edited] or changes[:1]
    return attrs.evolve(
        edited[0],
        old="\n".join(each.old or "" for each in edited) or None,
        new="\n".join(each.new or "" for each in edited) or None,
        details=tuple(detail for each in edited for detail in each.details),
        things=frozenset(thing for each in edited for thing in each.things),
    )


class _Pair:
    """Two versions of one routine. It is mutable: `change` gathers all else that it finds in `others`."""

    def __init__(self, versions: Versions, blank: Change, old_key: str, new_key: str) -> None:
        self._versions, self._blank, self._name, self._key = versions, blank, blank.name, new_key
        self._old, self._new = versions.old.routines[old_key], versions.new.routines[new_key]
        shared = pair_locals(*([each.local for each in routine.inputs] for routine in (self._old, self._new)))
        self._readings = Reading(shared[0]), Reading(shared[1])
        self.others: list[Difference] = []

    def change(self) -> Change:
        old, new = self._old, self._new
        self.others += reworded(self._name, old.signature.about, new.signature.about)
        change = attrs.evolve(self._blank, details=tuple(self._signature()))
        rewritten = False  # in a way that only its text shows
        match old, new:
            case Table() as was, Table() as now if comparable(was, now):
                change, rewritten = self._table(change, was, now)
            case Modifiers() as was, Modifiers() as now:
                change = attrs.evolve(change, details=(*change.details, *self._lines(was, now)))
            case (Flowchart() as was, Flowchart() as now) | (Menu() as was, Menu() as now):
                flowcharts = FlowchartPair(self._versions, self._name, self._key, was, now)
                self.others += flowcharts.differences()
                change = attrs.evolve(change, details=(*change.details, *flowcharts.reordering()))
                rewritten = flowcharts.opening_differs()
            case Define() as was, Define() as now:
                rewritten = self._define(was, now)
            case _:
                rewritten = True
        if not (rewritten or change.details):
            return change
        flowing = isinstance(old, Flowchart) and isinstance(new, Flowchart)
        was_text, now_text = (source_text.routine_text(self._name, each, steps=not flowing) for each in (old, new))
        things = frozenset([Thing(Sort.ROUTINE, self._key)])
        return attrs.evolve(change, old=was_text, new=now_text, things=things, told=not rewritten)

    def _signature(self) -> Iterator[Detail]:
        old, new = self._old, self._new
        if self._interface(old, self._readings[0]) != self._interface(new, self._readings[1]):
            yield from differing("parameters", *(f"({source_text.parameters_text(each)})" for each in (old, new)))
        own = routine_name(self._versions.new, self._key)
        for name in parameter_names(self._versions.new, self._key) if self._versions.renames else ():
            if name.owner == own:
                yield from differing("name of a parameter", self._versions.was(name).text, name.text)
        if type(old) is type(new) and None not in (results := [source_text.result_text(each) for each in (old, new)]):
            yield from differing("result", *results)
        elif isinstance(old, Flowchart) and isinstance(new, Flowchart):
            yield from differing("result", source_text.result_text(old), source_text.result_text(new))
        asked = ("yes" if each.signature.fact else "no" for each in (old, new))
        yield from differing("a player may be asked", *asked)

    def _interface(self, routine: Routine, reading: Reading) -> list[object]:
        """An action's leaves out the parameters of its menu, which has its own change if they differ."""
        book = self._versions.old if routine is self._old else self._versions.new
        menu = routine_name(book, self._name).owner
        parameters = list(zip(routine.signature.parameters, routine.inputs, strict=True))
        return [
            (parameter.name, str(parameter.type), reading.fingerprint((each.default, each.source)))
            for parameter, each in parameters[len(book.routines[menu.text].inputs) if menu else 0 :]
        ]

    def _define(self, old: Define, new: Define) -> bool:
        if old.asks and new.asks:
            self.others += reworded_text(self._name, "prompt", old.asks, new.asks)
        if source_text.block_text(old.body or ()) == source_text.block_text(new.body or ()):
            return False
        self.others += reworded_code(self._name, old.body or (), new.body or ())
        return self._readings[0].fingerprint(old.body) != self._readings[1].fingerprint(new.body)

    def _table(self, change: Change, old: Table, new: Table) -> tuple[Change, bool]:
        if old.entries == new.entries and all(
            str(was.about) == str(now.about) for was, now in zip(old.entries, new.entries, strict=True)
        ):
            return change, False
        tables = TablePair(old, new)

        def place(cell: CellReading) -> str:
            return ", ".join(f"{name} {keys}" for name, keys in zip(tables.names, cell.keys, strict=True)) or "value"

        try:
            cells, recited = tables.differences(wording=False), tables.differences(wording=True)
            grid = tables.grid() if cells else None
        except TooIntricate:
            return change, old.entries != new.entries
        for cell in recited:
            assert cell.old and cell.new
            self.others += reworded(self._name, cell.old.about, cell.new.about, place(cell))
        details = [
            Detail(place(cell), cell.old.value if cell.old else None, cell.new.value if cell.new else None, held.cites)
            for cell in cells
            if (held := cell.new or cell.old)
        ]
        return attrs.evolve(change, details=(*change.details, *details), grid=grid), False

    def _lines(self, old: Modifiers, new: Modifiers) -> Iterator[Detail]:
        yield from differing("combined by", str(old.combine), str(new.combine))
        gone, come = (
            [
                _Line(line, source_text.line_text(line), reading.fingerprint((line.amount, line.condition)))
                for line in each.lines
            ]
            for each, reading in zip((old, new), self._readings, strict=True)
        )
        for fields in (("label", "fingerprint"), ("label", "text"), ("label",), ("fingerprint",)):
            pairs, gone, come = _matched(gone, come, fields)
            for was, now in pairs:
                what = f'line "{now.label}"'
                if fields == ("label",):
                    yield Detail(what, was.text, now.text, now.line.about.cites)
                    continue
                if was.label != now.label:
                    self.others.append(WordingChange(self._name, "label", was.label, now.label))
                self.others += reworded(self._name, was.line.about, now.line.about, what)
        yield from (Detail(f'line "{each.label}"', None, each.text, each.line.about.cites) for each in come)
        yield from (Detail(f'line "{each.label}"', each.text, None, each.line.about.cites) for each in gone)


@attrs.frozen(eq=False)
class _Line:
    line: Modifier
    text: str
    fingerprint: object

    @property
    def label(self) -> str:
        return self.line.label


def _matched(
    old: list[_Line], new: list[_Line], fields: tuple[str, ...]
) -> tuple[list[tuple[_Line, _Line]], list[_Line], list[_Line]]:
    """The lines that agree in those fields, and what is left of each list."""
    waiting = defaultdict(list)
    for line in old:
        waiting[tuple(getattr(line, field) for field in fields)].append(line)
    pairs = [(twins.pop(0), line) for line in new if (twins := waiting[tuple(getattr(line, each) for each in fields)])]
    taken = {line for pair in pairs for line in pair}
    return pairs, [line for line in old if line not in taken], [line for line in new if line not in taken]
