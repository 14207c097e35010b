"""What a library offers, and the declarations that stand in for what it needs."""

import functools
from collections.abc import Iterator, Mapping

import attrs

from rulesdsl.book.imports.qualifying import TOP_LEVEL, locals_in
from rulesdsl.book.layers.sources import LayerText
from rulesdsl.syntax import tree

_VALUES = (tree.Const, tree.Die, tree.Enum, tree.EnumTable, tree.Kind, tree.State)
FOR_ITS_EXAMPLES = (tree.Example, tree.Scenario, tree.Sides)  # no rulebook that uses it gets these
_TRIAL_SIDES = "first", "second"


@attrs.frozen(slots=False)
class Library:
    text: LayerText

    @functools.cached_property
    def names(self) -> Mapping[str, tree.Declaration]:
        """Those that are written with its name in front."""
        named = (node for node in self.text.declarations() if isinstance(node, TOP_LEVEL))
        return {node.name.text: node for node in named}

    @functools.cached_property
    def markers(self) -> Mapping[str, tree.Marker]:
        return {node.name.text: node for node in self.text.declarations() if isinstance(node, tree.Marker)}

    @property
    def values(self) -> frozenset[str]:
        return frozenset(name for name, node in self.names.items() if isinstance(node, _VALUES) or is_type_need(node))

    @property
    def needs(self) -> list[tree.Needs]:
        return [node for node in self.names.values() if isinstance(node, tree.Needs)]

    @functools.cached_property
    def locals(self) -> frozenset[str]:
        return frozenset(name for node in self.text.declarations() for name in locals_in(node))

    def around(self, node: tree.Declaration) -> frozenset[str]:
        """The locals that a declaration sees but does not declare: those of its menu, its host or its subject."""
        match node:
            case tree.Action(menu) | tree.AmendGuards(menu):
                hosts = [menu.text]
            case tree.Words(paths) | tree.Handler(_, paths):
                hosts = [each.names[0].text for each in paths]
            case _:
                hosts = []
        inner = (each for each in self.text.declarations() if isinstance(each, tree.Action) and each.menu.text in hosts)
        parts = [self.names[each] for each in hosts if each in self.names]
        parts += () if isinstance(node, tree.Action) else inner
        return frozenset(name for each in parts for name in locals_in(each))


def is_type_need(node: tree.Node) -> bool:
    return isinstance(node, tree.Needs) and node.parameters is None


def stub_for(need: tree.Needs, is_asked: bool) -> tree.Define | tree.Flowchart:
    """A rule for its binding to override. It is left to the players if `is_asked`, and is otherwise never run."""
    span, parameters = need.span, need.parameters or ()
    question = tree.Text((need.title or tree.Plain(need.name.text, span=span),), span=span)
    itself = tree.Call(need.name, tuple(tree.Argument(None, it.name, span=span) for it in parameters), span=span)
    common = need.name, parameters, need.result
    if need.keyword == "flowchart":
        value = tree.Manual(question, need.result, span=span) if is_asked else itself
        return tree.Flowchart(*common, giving(value, need.result), (), span=span, title=need.title, cites=need.cites)
    asks, body = (question, None) if is_asked else (None, giving(itself, need.result))
    return tree.Define(*common, asks, body, span=span, title=need.title, cites=need.cites)


def giving(value: tree.Expr, result: tree.TypeExpr | None) -> tree.Block:
    return ((tree.Return if result else tree.Evaluate)(value, span=value.span),)


def trial_rulebook(library: LayerText) -> LayerText:
    """A library is checked by itself as used by this, which has a bare type for each that it needs."""
    assert library.header
    header, (file,) = library.header, library.files
    name = tree.Import(header.name, span=header.name.span)
    nodes = [tree.Use((name,), span=header.span), *_bare_types(library)]
    if not any(isinstance(node, tree.Sides) for node in library.declarations()):
        nodes.append(tree.Sides(tuple(tree.Name(each, span=name.span) for each in _TRIAL_SIDES), span=header.span))
    own = attrs.evolve(file, declarations=tuple(nodes))
    return LayerText(library.name, (own,), header, (), {name.span: library})


def _bare_types(library: LayerText) -> Iterator[tree.Declaration]:
    everywhere = (need for each in reversed((library, *library.all_libraries())) for need in Library(each).needs)
    for need in {each.name.text: each for each in everywhere if is_type_need(each)}.values():
        span = need.span
        if need.keyword == "terrain":
            rows = (("name", "on"), ("ground", "hex"))
            table = tuple(tree.Row(tuple(tree.Cell(it, span=span) for it in row), span=span) for row in rows)
            yield tree.EnumTable(need.name, table, is_terrain=True, span=span)
        elif need.keyword in ("unit", "record"):
            yield tree.Kind(need.name, None, (), need.keyword == "record", span=span)
        else:
            yield tree.Enum(need.name, (tree.Name(f"any_{need.name.text}", span=span),), span=span)
