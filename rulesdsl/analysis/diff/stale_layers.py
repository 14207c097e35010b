"""Finds the declarations of a layer that a change to its base has made stale, or has broken."""

from collections.abc import Iterator, Sequence

import attrs

from rulesdsl.analysis.diff.changes import Change, How
from rulesdsl.base.diagnostics import Diagnostic, RulesError, errors_in
from rulesdsl.base.source import Span
from rulesdsl.book.check import check_book
from rulesdsl.book.layers.sources import LayerText
from rulesdsl.book.tree_queries import first_line, word_for
from rulesdsl.project.files import Files, folder_around, source_of
from rulesdsl.project.find import roots_of, rules_files
from rulesdsl.project.layers import stack_layers
from rulesdsl.project.libraries import LibraryShelf, library_header
from rulesdsl.project.project import Project
from rulesdsl.syntax import tree
from rulesdsl.syntax.parser import parse_file


@attrs.frozen
class StaleDeclaration:
    """A declaration of the layer that somebody should read again."""

    name: str  # of what it changes, as the layer writes it
    what: str  # "override step"
    span: Span
    changes: tuple[Change, ...]  # beneath it
    faults: tuple[Diagnostic, ...]  # that it has on the new base, and did not have on the old

    @property
    def applies(self) -> bool:
        return not self.faults


@attrs.frozen
class LayerReview:
    name: str
    stale: tuple[StaleDeclaration, ...]


@attrs.frozen
class _Aim:
    """What one declaration of the layer changes in its base."""

    what: str
    name: str
    targets: tuple[str, ...] = ()  # the names whose own changes matter
    whole: bool = False  # so do those of all that is inside them


def review_layer(layer: Project, old: Project, new: Project, changes: Sequence[Change]) -> LayerReview:
    """The layer is laid on each version, whatever its header says that it extends. Raises RulesError."""
    own = [_read(layer.files, root) for root in roots_of(layer.files, layer.spec, ".")]
    faults = _new_faults(old, new, own)
    found = []
    for node in (node for each in own for node in each.declarations()):
        aim = _aim(node)
        beneath = tuple(change for change in changes if _lies_beneath(change, aim))
        inside = tuple(fault for fault in faults if any(_holds(node.span, span) for span in _places(fault)))
        faults = [fault for fault in faults if fault not in inside]
        if beneath or inside:
            found.append(StaleDeclaration(aim.name, aim.what, first_line(node.span), beneath, inside))
    if faults:  # they are placed in the base, but only the layer brings them about
        header = own[-1].header
        assert header
        found.append(StaleDeclaration(own[-1].name, "rulebook", first_line(header.span), (), tuple(faults)))
    return LayerReview("+".join(each.name for each in own), tuple(found))


def _read(files: Files, root: str) -> LayerText:
    """With its libraries, but not its bases, which need not be at hand."""
    faults: list[Diagnostic] = []

    def parse(path: str, _via: Span | None = None) -> tree.File:
        file, found = parse_file(source_of(files, path))
        faults.extend(found)
        return file

    parsed = [parse(path) for path in rules_files(files, root)]
    own, libraries = [it for it in parsed if not library_header(it)], [it for it in parsed if library_header(it)]
    used = LibraryShelf(files, parse, faults.append).used_by(own, libraries, folder_around(files, root))
    if errors := errors_in(faults):
        raise RulesError(*errors)
    headers = [header for file in own for header in file.headers]
    if len(headers) != 1 or not headers[0].extends:
        fix = "name one rulebook whose header says what it `extends`"
        raise RulesError(Diagnostic(f"`{root}` is not a layer", headers[0].name.span if headers else None, fix=fix))
    return LayerText(headers[0].name.text, tuple(own), headers[0], (), used)


def _new_faults(old: Project, new: Project, own: Sequence[LayerText]) -> list[Diagnostic]:
    known = {fault.message for fault in _faults_on(old, own)}
    return [fault for fault in _faults_on(new, own) if fault.message not in known]


def _faults_on(base: Project, own: Sequence[LayerText]) -> list[Diagnostic]:
    names = {each.name for each in own}
    stack = stack_layers(base.files, roots_of(base.files, base.spec, ".")).layers or ()
    layers = [each for each in stack if each.name not in names and names.isdisjoint(each.bases)]
    for each in own:
        layers.append(attrs.evolve(each, bases=tuple(below.name for below in layers)))
    return errors_in(check_book(layers, lambda _span, _path: None).diagnostics)


def _places(fault: Diagnostic) -> Iterator[Span]:
    yield from filter(None, [fault.span, *(label.span for label in fault.others)])


def _holds(outer: Span, inner: Span) -> bool:
    return outer.source.name == inner.source.name and outer.start <= inner.start < outer.end


def _lies_beneath(change: Change, aim: _Aim) -> bool:
    names = {change.name, change.old_name}
    if any(name == target for name in names for target in aim.targets):
        return True
    if change.how in (How.REMOVED, How.RENAMED) and any(each.startswith(f"{change.old_name}.") for each in aim.targets):
        return True
    inner = aim.whole and change.noun != "action"
    return inner and any(name.startswith(f"{target}.") for name in names for target in aim.targets)


def _aim(node: tree.Declaration) -> _Aim:
    match node:
        case tree.Override(tree.Handler() as handler) | (tree.Handler() as handler):
            anchors = [path.text for path in handler.anchors]
            hosts = [".".join(name.text for name in path.names[:end]) for path in handler.anchors for end in (1, 2)]
            what = f"override on {handler.when}" if isinstance(node, tree.Override) else f"on {handler.when}"
            return _Aim(what, ", ".join(anchors), (*anchors, *(f"{host}.{handler.name.text}" for host in hosts)))
        case tree.Override(declaration):
            name = _name_of(declaration)
            aliases = [f"{declaration.on.text}.{name}"] if isinstance(declaration, tree.Marker) else []
            return _Aim(f"override {word_for(declaration)}", name, (name, *aliases), whole=True)
        case tree.OverrideStep(host, step):
            name = f"{host.text}.{step.name.text}"
            return _Aim(f"override {word_for(step)}", name, (name,))
        case tree.InsertStep(host, _, anchor, step):
            name = f"{host.text}.{step.name.text}"
            return _Aim(f"insert {word_for(step)}", name, (name, f"{host.text}.{anchor.text}"))
        case tree.DropStep(host, dropped):
            name = f"{host.text}.{dropped.text}"
            return _Aim("drop step", name, (name,))
        case tree.AmendGuards(menu, action):
            name = f"{menu.text}.{action.text}" if action else menu.text
            return _Aim("amend action" if action else "amend menu", name, (name,))
        case tree.AmendRows() | tree.AmendEnum() | tree.AmendKind() | tree.AmendModifiers() | tree.AmendFlowchart():
            what = " ".join(node.span.text.split(maxsplit=2)[:2])
            fields = node.fields if isinstance(node, tree.AmendKind) else ()
            targets = node.name.text, *(f"{node.name.text}.{each.name.text}" for each in fields if each.formula)
            return _Aim(what, node.name.text, targets, isinstance(node, tree.AmendRows | tree.AmendEnum))
    return _Aim(word_for(node), _name_of(node))


def _name_of(node: tree.Declaration) -> str:
    match node:
        case tree.Action(menu, name):
            return f"{menu.text}.{name.text}"
        case tree.Sides():
            return "Side"
        case tree.Invariant(_, reason):
            return reason.wording
        case tree.Example():
            return f'"{node.title.text}"' if node.title else ""
    written = getattr(node, "name", None)
    return written.text if isinstance(written, tree.Name) else ""
