"""Rewrites a declaration so that each name of a library's is spelt in full, as one name: `zones.exerts`."""

from collections.abc import Iterator, Mapping, Set
from typing import Any, TypeVar, cast

import attrs

from rulesdsl.syntax import tree
from rulesdsl.syntax.walk import walk

T = TypeVar("T", bound=tree.Node)

TOP_LEVEL = (
    tree.Const, tree.Die, tree.Enum, tree.EnumTable, tree.Kind, tree.State, tree.Define, tree.Modifiers, tree.Table,
    tree.Chart, tree.Flowchart, tree.Menu, tree.Needs,
)  # fmt: skip
_AMENDMENTS = (tree.AmendRows, tree.AmendEnum, tree.AmendKind, tree.AmendModifiers, tree.AmendFlowchart)

# What a name means depends on where it stands. Anywhere that is not listed it is an expression.
_DECLARED = {
    *((each, "name") for each in (*TOP_LEVEL, *_AMENDMENTS, tree.NamedType)),
    (tree.Call, "callee"), (tree.New, "kind"), (tree.Given, "fact"), (tree.Marker, "on"), (tree.State, "per"),
    (tree.Kind, "parent"), (tree.Action, "menu"), (tree.AmendGuards, "menu"),
}  # fmt: skip
_FIELD = {(tree.Attribute, "name"), (tree.Marker, "name")}
_INNER = {
    *((each, "name") for each in (tree.Let, tree.For, tree.ForClause, tree.Parameter, tree.Argument, tree.Field)),
    *((each, "name") for each in (tree.Step, tree.DropStep, tree.Handler, tree.Action, tree.Binding, tree.Scenario)),
    (tree.Lambda, "parameters"), (tree.Binding, "parameters"), (tree.Use, "imports"), (tree.Goto, "step"),
    (tree.InsertStep, "anchor"), (tree.AmendGuards, "action"), (tree.Enum, "members"), (tree.AmendEnum, "members"),
    (tree.Sides, "names"), (tree.Modifiers, "by"), (tree.Phrasing, "verb"), (tree.Phrasing, "key"),
    (tree.Example, "using"),
}  # fmt: skip


@attrs.frozen
class Namespace:
    """How the names of one layer are spelt in the book. A rulebook's own stay as they are."""

    libraries: Mapping[str, Mapping[str, str]]  # by the name that each is used under
    declared: Set[str] = frozenset()  # by the rulebooks, which may have a rule with the name of a library
    own: Mapping[str, str] = attrs.field(factory=dict)  # of a library
    values: Set[str] = frozenset()  # those of `own` that can stand alone in an expression
    markers: Mapping[str, str] = attrs.field(factory=dict)
    cites: tuple[tree.Citation, ...] = ()  # that take the place of the library's

    @property
    def key(self) -> object:
        libraries = tuple((alias, *names.items()) for alias, names in self.libraries.items())
        clashes = frozenset(self.libraries.keys() & self.declared)
        cites = tuple(each.span for each in self.cites)
        return libraries, clashes, tuple(self.own.items()), frozenset(self.values), tuple(self.markers.items()), cites

    def qualified(self, node: T, locals_: Set[str] = frozenset()) -> T:
        """The very same node, if nothing in it changes."""
        return cast(T, _Qualifier(self, {*locals_, *locals_in(node)}).rewritten(node))


def locals_in(root: tree.Node) -> Iterator[str]:
    for node in walk(root):
        if isinstance(node, tree.Let | tree.For | tree.ForClause | tree.Parameter):
            yield node.name.text
        elif isinstance(node, tree.Field) and node.formula:
            yield "it"
        elif isinstance(node, tree.Lambda | tree.Binding):
            yield from (each.text for each in node.parameters or ())


@attrs.frozen
class _Qualifier:
    """A local hides a name in the whole of its declaration."""

    _space: Namespace
    _locals: Set[str]

    def rewritten(self, part: Any) -> Any:
        match part:
            case tuple():
                parts = tuple(map(self.rewritten, part))
                return part if all(new is old for new, old in zip(parts, part, strict=True)) else parts
            case tree.Name(text):
                return part if text in self._locals or text not in self._space.values else self._declared(part)
            case tree.Attribute(tree.Name(alias), name) if alias not in self._locals and self._has(alias, name.text):
                return tree.Name(self._of(alias, name.text), span=part.span)
            case tree.Node():
                fields = ((it.name, getattr(part, it.name)) for it in attrs.fields(type(part)) if it.name != "span")
                changed = {key: new for key, old in fields if (new := self._field(part, key, old)) is not old}
                return attrs.evolve(part, **changed) if changed else part
        return part

    def _field(self, node: tree.Node, field: str, value: Any) -> Any:
        place = type(node), field
        if place in _INNER:
            return value
        if field == "cites":
            return (value and self._space.cites) or value
        if place in _DECLARED and isinstance(value, tree.Name):
            return self._declared(value)
        if place in _FIELD:
            return _respelt(value, self._space.markers.get(value.text))
        if isinstance(node, tree.Path):
            return self._path(value)
        if isinstance(node, tree.Is) and field == "kind" and value.text in self._space.own.keys() - self._space.values:
            return value  # an action, with the name of a rule
        return self.rewritten(value)

    def _has(self, alias: str, name: str) -> bool:
        """A name that the library lacks is taken for its own all the same, so that the error says so."""
        names = self._space.libraries.get(alias)
        return names is not None and (name in names or not (alias in self._space.declared or alias in self._space.own))

    def _of(self, alias: str, name: str) -> str:
        return self._space.libraries[alias].get(name, f"{alias}.{name}")

    def _declared(self, name: tree.Name) -> tree.Name:
        alias, _, rest = name.text.partition(".")
        return _respelt(name, self._space.own.get(name.text) or self._space.libraries.get(alias, {}).get(rest))

    def _path(self, names: tuple[tree.Name, ...]) -> tuple[tree.Name, ...]:
        first, *rest = names
        if rest and self._has(first.text, rest[0].text):
            second, *rest = rest
            first = tree.Name(self._of(first.text, second.text), span=first.span.to(second.span))
        else:
            first = self._declared(first)
        found = first, *(_respelt(each, self._space.markers.get(each.text)) for each in rest)
        return names if found == names else found


def _respelt(name: tree.Name, text: str | None) -> tree.Name:
    return attrs.evolve(name, text=text) if text and text != name.text else name
