"""The lines under a `use`: those that give a library its types and markers, and those that override its rules."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import attrs

from rulesdsl.base.diagnostics import Code, Label
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.book.fault_log import Faults
from rulesdsl.book.imports.library import Library, giving, is_type_need
from rulesdsl.book.tree_queries import noun_for, some_of, word_for
from rulesdsl.syntax import tree

_RULES = (tree.Define, tree.Modifiers, tree.Table, tree.Chart, tree.Flowchart)
_TYPES = (tree.Kind, tree.Enum, tree.EnumTable)


def is_naming(library: Library, binding: tree.Binding) -> bool:
    """Whether it says what something is called, and so settles how the library is copied."""
    node = library.names.get(binding.name.text)
    if node is None:
        return binding.name.text in library.markers
    return isinstance(node, tree.State) or is_type_need(node)


def names_given(library: Library, bindings: Iterable[tree.Binding], faults: Faults) -> dict[str, tree.Name]:
    found = {}
    for each in (each for each in bindings if is_naming(library, each)):
        name, value = each.name.text, each.value
        if not isinstance(value, tree.Name) or each.parameters is not None:
            what = "type" if is_type_need(library.names.get(name, each)) else "marker or state"
            fix = f"write `{name} = ` and the name of a {what} of yours."
            faults.error(Code.DECLARATION, f"`{name}` is bound to a name alone", value.span, "not a name", fix=fix)
        elif value.text in library.locals and isinstance(library.names.get(name), tree.State):
            message = f"`{library.text.name}` uses `{value.text}` for something else"
            faults.error(Code.DUPLICATE, message, value.span, "taken", fix="give your state another name.")
        else:
            found[name] = value
    return found


@attrs.frozen
class TypeFinder:
    """Finds the type for a need that its own `use` does not bind."""

    declared: Mapping[str, tree.Declaration]  # by the rulebook and its bases
    bound: Mapping[str, set[str]]  # for each name of a need, what other libraries have been given
    faults: Faults

    def find(self, need: tree.Needs, place: tree.Import, library: str) -> str | None:
        name = need.name.text
        fitting = [each for each, node in self.declared.items() if _suits(node, need)]
        roots = [each for each in fitting if not getattr(self.declared[each], "parent", None)]
        only = roots if need.keyword in ("unit", "terrain") else []
        found = sorted(self.bound.get(name, ())) or ([name] if name in fitting else only)
        if len(found) == 1:
            return found[0]
        what = "terrain chart" if need.keyword == "terrain" else "unit kind" if need.keyword == "unit" else need.keyword
        options = found or fitting
        fix = f"say which under its `use`, as `{name} = {options[0]}`." if options else f"declare one: `{_form(need)}`."
        label = f"it could be {some_of(options, 'or')}" if options else "this rulebook has none"
        message = f"`{library}` needs a {what} to be its `{name}`"
        self.faults.error(
            Code.DECLARATION, message, place.span, label, fix=fix, others=[Label(need.span, "needed here")]
        )
        return None

    def check(self, need: tree.Needs, given: tree.Name) -> bool:
        """A built-in type will do for `type`, so a name that is not declared is left to the checker."""
        node = self.declared.get(given.text)
        if _suits(node, need) or (node is None and need.keyword in ("type", "enum")):
            return True
        fitting = [each for each, node in self.declared.items() if _suits(node, need)]
        fix = f"name {some_of(fitting, 'or')}." if fitting else f"declare one: `{_form(need)}`."
        if node is None:
            self.faults.unknown(f"there is no type `{given.text}`", given, fitting, fix=fix)
        else:
            message = (
                f"`{need.name.text}` must be declared with `{need.keyword}`, and `{given.text}` is {noun_for(node)}"
            )
            self.faults.error(Code.TYPE_MISMATCH, message, given.span, "another sort of thing", fix=fix)
        return False


def _suits(node: tree.Node | None, need: tree.Needs) -> bool:
    return isinstance(node, _TYPES) and need.keyword in (word_for(node), "type")


def _form(need: tree.Needs) -> str:
    return f"{'enum' if need.keyword == 'type' else need.keyword} {need.name.text}"


def overrides_for(
    library: Library, instance: Mapping[str, tree.Declaration], bindings: Sequence[tree.Binding], faults: Faults
) -> Iterator[tree.Override]:
    """`instance` has the library's declarations as they were copied, by their short names."""
    for each in (each for each in bindings if not is_naming(library, each)):
        node = instance.get(each.name.text)
        if node is None:
            _report_unknown(library, each.name, faults)
        elif not isinstance(node, (tree.Const, *_RULES)):
            message = f"`{each.name.text}` is {noun_for(node)}, which cannot be bound"
            fix = f"change it with `amend` or `override`, under the name `{getattr(node, 'name', each.name).text}`."
            faults.error(Code.DECLARATION, message, each.name.span, "not a rule or a value", fix=fix)
        elif _is_well_formed(each, node, library, faults):
            yield tree.Override(_replacement(each, node), span=each.span)


def form_of(name: str, node: tree.Node) -> str:
    """How the left side of its binding is written."""
    parameters = getattr(node, "parameters", None)
    return name if parameters is None else f"{name}({', '.join(each.name.text for each in parameters)})"


def _report_unknown(library: Library, name: tree.Name, faults: Faults) -> None:
    known = [each for each, node in library.names.items() if isinstance(node, (tree.Const, tree.Needs, *_RULES))]
    fix = f"it has {listing((f'`{each}`' for each in known), most=30)}."
    faults.unknown(f"`{library.text.name}` has no `{name.text}`", name, [*known, *library.markers], fix=fix)


def _is_well_formed(binding: tree.Binding, node: tree.Node, library: Library, faults: Faults) -> bool:
    name, wanted = binding.name.text, form_of(binding.name.text, node)
    written = name if binding.parameters is None else f"{name}({', '.join(it.text for it in binding.parameters)})"
    if written != wanted:
        place = binding.name.span.to(binding.parameters[-1].span) if binding.parameters else binding.name.span
        message, fix = f"`{library.text.name}` calls this `{wanted}`", f"write `{wanted} = …`, with those very names."
        faults.error(Code.ARGUMENTS, message, place, "not as it is declared", fix=fix)
    elif isinstance(node, tree.Flowchart) and not (node.result or isinstance(binding.value, tree.Call | tree.Effect)):
        message, fix = f"`{name}` does something, and gives no value", "bind it to a call of a flowchart of yours."
        faults.error(Code.TYPE_MISMATCH, message, binding.value.span, "this does nothing", fix=fix)
    else:
        return True
    faults.excused.add(getattr(node, "name", binding.name).text)
    return False


def _replacement(binding: tree.Binding, node: tree.Declaration) -> tree.Definition:
    """It keeps the title and types of what it replaces, but its places are the author's."""
    assert isinstance(node, (tree.Const, *_RULES))
    name, span, cites = attrs.evolve(node.name, span=binding.name.span), binding.span, binding.cites or node.cites
    if isinstance(node, tree.Const):
        return attrs.evolve(node, name=name, value=binding.value, span=span, cites=cites)
    pairs = zip(node.parameters, binding.parameters or (), strict=True)
    parameters = tuple(attrs.evolve(each, name=own, span=own.span) for each, own in pairs)
    if isinstance(node, tree.Flowchart):
        body = giving(binding.value, node.result)
        return attrs.evolve(node, name=name, parameters=parameters, body=body, steps=(), span=span, cites=cites)
    result = node.result or tree.NamedType(tree.Name("Int", span=span), span=span)
    asks = node.asks if isinstance(node, tree.Define) else None
    body = giving(binding.value, result)
    return tree.Define(name, parameters, result, asks, body, span=span, title=node.title, cites=cites)
