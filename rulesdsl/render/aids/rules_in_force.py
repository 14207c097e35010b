"""Lists the declarations, steps, rows and lines that are in force after all layers, each with its source lines."""

import collections
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence

import attrs

from rulesdsl.base.source import Source, Span
from rulesdsl.book import code
from rulesdsl.book.check import Checked
from rulesdsl.book.layers.sources import InstanceName, rulebook_of
from rulesdsl.book.layers.stack import DeclarationVersion, Stack, Symbol, Written
from rulesdsl.book.layers.steps import Anchor, StepSource
from rulesdsl.book.model import Book, Modifiers, Table
from rulesdsl.book.schema import About
from rulesdsl.book.tree_queries import about, first_line, word_for
from rulesdsl.render.aids.grids import amended_rows, entries_in_force
from rulesdsl.render.flow.authors_labels import title_of
from rulesdsl.render.flow.model import place_of
from rulesdsl.syntax import tree
from rulesdsl.syntax.walk import walk


@attrs.frozen
class SourceLine:
    source: Source
    number: int
    layer: str = attrs.field(converter=rulebook_of)


@attrs.frozen
class Provision:
    name: str  # a part's starts with that of its declaration: `flow.step`, `Kind.field`; a line has only the latter
    what: str  # its keyword, or `handler`, `field`, `row`, `line`, `amendment` or `drop`
    about: About
    host: str  # the name of the declaration that it is, or is part of
    lines: tuple[SourceLine, ...]
    whole: bool = False  # it is a declaration


@attrs.frozen
class Alteration:
    """What a layer does to a declaration."""

    layer: str = attrs.field(converter=rulebook_of)
    verb: str  # replaces, amends, adds, or drops
    host: str
    step: str = ""  # its title


def provisions_of(book: Book, checked: Checked) -> list[Provision]:
    stack, found = checked.symtab.stack, list[Provision]()
    for symbol in _written(stack):
        for version in symbol.in_force():
            outline = checked.symtab.outlines.get(version)
            found += _Declaration(book, symbol, version, list(_steps(outline)) if outline else []).provisions()
    for change in stack.step_changes:
        if isinstance(node := change.node, tree.DropStep):
            host = _host(stack, node.host)
            lines = tuple(_lines(node.span, change.layer))
            found.append(Provision(f"{host}.{node.name.text}", "drop", about(node, change.layer), host, lines))
    return found


def alterations_of(stack: Stack) -> Iterator[Alteration]:
    """Those that a later layer has undone by replacing the whole are among them.

    What a rulebook does to a library of its own is none, since to a reader the two are one.
    """
    instances = {name_of(it): it.layer for it in stack.symbols.values() if isinstance(it.layer, InstanceName)}
    return (each for each in _alterations(stack) if rulebook_of(instances.get(each.host, "")) != each.layer)


def _written(stack: Stack) -> Iterator[Symbol]:
    """A computed field is part of its kind."""
    return (each for each in stack.symbols.values() if not isinstance(each.node, tree.Formula))


def _alterations(stack: Stack) -> Iterator[Alteration]:
    for symbol in _written(stack):
        for version in symbol.versions:
            if version.replaces:
                yield Alteration(version.layer, "replaces", name_of(symbol))
            yield from (Alteration(each.layer, "amends", name_of(symbol)) for each in version.amendments)
    for change in stack.step_changes:
        node, layer = change.node, change.layer
        handler = node.declaration if isinstance(node, tree.Override) else node
        if isinstance(handler, tree.Handler):
            for host in (_host(stack, anchor) for anchor in handler.anchors):
                if stack.symbols[host].layer != layer or handler is not node:
                    yield Alteration(layer, "adds" if handler is node else "replaces", host, _title(handler))
        elif isinstance(node, tree.DropStep):
            yield Alteration(layer, "drops", _host(stack, node.host), _title(node))
        elif isinstance(node, tree.OverrideStep | tree.InsertStep):
            verb = "adds" if isinstance(node, tree.InsertStep) else "replaces"
            yield Alteration(layer, verb, _host(stack, node.host), _title(node.step))


def name_of(symbol: Symbol) -> str:
    """A marker's is `Kind.marker`. An example and an invariant have none."""
    if isinstance(symbol.node, tree.Example | tree.Invariant):
        return ""
    if isinstance(symbol.node, tree.Marker | tree.Scenario | tree.Sides):
        return symbol.name.partition(" ")[2] or "Side"
    return symbol.name


def _title(node: tree.Step | tree.Handler | tree.DropStep) -> str:
    return title_of(node.name.text, About() if isinstance(node, tree.DropStep) else about(node, ""))


def _host(stack: Stack, path: tree.Path) -> str:
    action = ".".join(name.text for name in path.names[:2])
    return action if action in stack.symbols else path.names[0].text


def _steps(anchor: Anchor) -> Iterator[StepSource]:
    """In the order in which they run, except that a step comes before its own handlers."""
    for step in [*anchor.before, *anchor.phases, *anchor.after]:
        yield step
        yield from (StepSource(step.name, each.node, each.layer, step.added_in) for each in step.replaced)
        yield from _steps(step) if isinstance(step.node, tree.Step) else ()


def _numbers(span: Span) -> range:
    """Its lines, and the comment that stands directly above them."""
    first, source = span.line, span.source
    while first > 1 and source.line_text(first - 1).lstrip().startswith("#"):
        first -= 1
    return range(first, source.position(max(span.start, span.end - 1))[0] + 1)


def _lines(span: Span, layer: str, without: Iterable[tree.Node] = ()) -> Iterator[SourceLine]:
    left_out = {number for node in without for number in _numbers(node.span)} - {span.line}
    numbers = (each for each in _numbers(span) if each not in left_out and span.source.line_text(each).strip())
    return (SourceLine(span.source, number, layer) for number in numbers)


class _Declaration:
    """One version of it, with its amendments and the steps that it now has."""

    def __init__(self, book: Book, symbol: Symbol, version: DeclarationVersion, steps: Sequence[StepSource]) -> None:
        self._version, self._name = version, name_of(symbol)
        self._steps = list({id(step.node): step for step in steps}.values())
        self._texts = version.parts
        self._routine = routine = book.routines.get(version.name)
        abouts = [node.about for node in code.walk(routine) if isinstance(node, code.Require)]
        if isinstance(routine, Modifiers):
            abouts = [line.about for line in routine.lines]
        elif isinstance(routine, Table):
            abouts = [entry.about for entry in entries_in_force(routine)]
        self._standing = {place_of(each.span) for each in abouts if each.span}
        pairs = amended_rows(routine) if isinstance(routine, Table) else ()
        self._amended = {(place_of(old.span), place_of(new.span)) for old, new in pairs if old.span and new.span}

    def provisions(self) -> Iterator[Provision]:
        node, name = self._version.node, self._name
        lines = [line for each in self._texts for line in self._own_lines(each.node, each.layer)]
        lines += [line for step in self._steps for line in self._own_lines(step.node, step.layer)]
        yield Provision(name, word_for(node), about(node, self._version.layer), name, tuple(lines), whole=True)
        for each in self._version.amendments:
            own = tuple(self._own_lines(each.node, each.layer))
            yield Provision(name, "amendment", about(each.node, each.layer), name, own)
        for step in self._steps:
            inside = [step, *(each for each in step.all_steps())]
            own = tuple(line for each in inside for line in self._own_lines(each.node, each.layer))
            yield Provision(
                f"{name}.{step.node.name.text}", word_for(step.node), about(step.node, step.layer), name, own
            )
        for holder in [*self._texts, *(Written(step.node, step.layer) for step in self._steps)]:
            yield from self._parts(holder.node, holder.layer)

    def _own_nodes(self, node: tree.Node) -> list[tree.Node]:
        replaced = (each for each in walk(node) if isinstance(each, tree.ReplacedStep))
        in_steps = {id(each) for step in (*getattr(node, "steps", ()), *replaced) for each in walk(step)}
        return [each for each in walk(node) if id(each) not in in_steps]

    def _is_undone(self, node: tree.Node, holder: tree.Node) -> bool:
        """Whether it is a line or a row that a later layer has replaced."""
        if isinstance(node, tree.Row) and (not isinstance(self._routine, Table) or node is _header(holder)):
            return False
        is_line = isinstance(node, tree.Row | tree.ModifierLine | tree.Require) and self._routine is not None
        return is_line and place_of(first_line(node.span)) not in self._standing

    def _own_lines(self, node: tree.Node, layer: str) -> Iterator[SourceLine]:
        undone = [each for each in self._own_nodes(node) if self._is_undone(each, node)]
        return _lines(node.span, layer, [*getattr(node, "steps", ()), *undone])

    def _parts(self, holder: tree.Node, layer: str) -> Iterator[Provision]:
        name = self._name
        for node in self._own_nodes(holder):
            if node is _header(holder) or self._is_undone(node, holder):
                continue
            match node:
                case tree.Field():
                    part, what, title = f"{name}.{node.name.text}", "field", ""
                case tree.Row(cells=cells):
                    part = name if self._routine else f"{name}.{cells[0].text}"
                    what, title = "row", cells[0].text
                case tree.ModifierLine() | tree.DropLine():
                    part, what, title = name, "line" if isinstance(node, tree.ModifierLine) else "drop", node.label.text
                case tree.Require():
                    part, what, title = name, "require", node.reason.wording
                case _:
                    continue
            own, lines = about(node, layer), _with_header(node, holder, layer)
            lines += self._amending(node) if isinstance(node, tree.Row) else ()
            yield Provision(part, what, attrs.evolve(own, title=own.title or title), name, tuple(lines))

    def _amending(self, row: tree.Row) -> Iterator[SourceLine]:
        """The later rows that change some of its cells."""
        rows = [(it, each) for each in self._texts for it in getattr(each.node, "rows", ())[1:]]
        for later, each in (
            list(itertools.dropwhile(lambda pair: pair[0] is not row, rows))[1:] if self._texts[1:] else ()
        ):
            same_member = not self._routine and later.cells[0] == row.cells[0]
            if same_member or (place_of(row.span), place_of(later.span)) in self._amended:
                yield from _with_header(later, each.node, each.layer)


def _with_header(node: tree.Node, holder: tree.Node, layer: str) -> list[SourceLine]:
    header = _header(holder)
    return [*(_lines(header.span, layer) if header else ()), *_lines(node.span, layer)]


def _header(holder: tree.Node) -> tree.Row | None:
    return next(iter(getattr(holder, "rows", ())), None)


def by_host(provisions: Iterable[Provision]) -> Mapping[str, Sequence[Provision]]:
    """A name that has none gives an empty list."""
    hosts = collections.defaultdict(list)
    for each in provisions:
        hosts[each.host].append(each)
    return hosts
