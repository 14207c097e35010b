"""Gives each library that a rulebook uses a layer beneath that rulebook, and turns the bindings into overrides.

A library that is used again under the same name, by a layer or by another library, is the same instance.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import TypeAlias

import attrs

from rulesdsl.base.diagnostics import Code, Label
from rulesdsl.book.editor.memo import Memo
from rulesdsl.book.fault_log import Faults
from rulesdsl.book.imports.bindings import TypeFinder, form_of, is_naming, names_given, overrides_for
from rulesdsl.book.imports.library import FOR_ITS_EXAMPLES, Library, is_type_need, stub_for, trial_rulebook
from rulesdsl.book.imports.qualifying import TOP_LEVEL, Namespace
from rulesdsl.book.layers.sources import InstanceName, LayerText
from rulesdsl.book.tree_queries import mentions
from rulesdsl.syntax import tree
from rulesdsl.syntax.builders.expressions import is_qualified


@attrs.frozen(eq=False)
class Instance:
    library: Library
    place: tree.Import  # the one in a rulebook that brought it in, perhaps by way of other libraries
    layer: LayerText
    spellings: Mapping[str, str]
    copies: Mapping[str, tree.Declaration]  # by their short names
    visible: "Mapping[str, Instance]"  # the libraries that it uses, however indirectly


@attrs.frozen
class Imported:
    layers: Sequence[LayerText]
    instances: Sequence[Instance]
    namespace: Namespace  # of the last layer


@attrs.frozen
class _Request:
    """All that one layer's `use` lines say of one library."""

    library: LayerText
    place: tree.Import
    bindings: tuple[tree.Binding, ...]
    cites: tuple[tree.Citation, ...]


_Visible: TypeAlias = dict[str, Instance]


def instantiate(layers: Sequence[LayerText], faults: Faults, memo: Memo) -> Imported:
    if len(layers) == 1 and layers[0].header and layers[0].header.is_library:
        return _Importer([trial_rulebook(layers[0])], faults, memo, on_trial=layers[0]).run()
    return _Importer(layers, faults, memo).run()


class _Importer:
    """Mutable: it goes through the rulebooks, bases first."""

    def __init__(self, layers: Sequence[LayerText], faults: Faults, memo: Memo, on_trial: LayerText | None = None):
        self._given, self._faults, self._memo, self._on_trial = layers, faults, memo, on_trial
        self._done: list[LayerText] = []
        self._instances: _Visible = {}
        self._bound: dict[str, set[str]] = defaultdict(set)
        self._rulebook = layers[0]
        self._requests: dict[str, _Request] = {}
        self._declared: dict[str, tree.Declaration] = {}

    def run(self) -> Imported:
        ancestry: dict[str, list[LayerText]] = {}
        seen: dict[str, _Visible] = {}
        namespace = Namespace({})
        for layer in self._given:
            _check_places(layer, self._faults)
            ancestry[layer.name] = [*{id(it): it for base in layer.bases for it in ancestry[base]}.values(), layer]
            visible = seen[layer.name] = {alias: it for base in layer.bases for alias, it in seen[base].items()}
            if layer.libraries or visible:
                namespace = self._take_in(layer, ancestry[layer.name], visible)
            else:
                self._done.append(layer)
        return Imported(self._done, list(self._instances.values()), namespace)

    def _take_in(self, layer: LayerText, ancestry: Sequence[LayerText], visible: _Visible) -> Namespace:
        nodes = [node for each in ancestry for node in each.declarations()]
        self._rulebook, self._requests = layer, _requests_of(layer, self._faults)
        self._declared = {node.name.text: node for node in nodes if isinstance(node, TOP_LEVEL)}
        for request in self._requests.values():
            library = Library(request.library)
            for each in (it for it in request.bindings if is_type_need(library.names.get(it.name.text, it))):
                self._bound[each.name.text].update([each.value.text] if isinstance(each.value, tree.Name) else ())
        known = set(self._instances)
        for alias, request in self._requests.items():
            if alias in known:
                self._refuse_renaming(alias, request)
            self._bring(alias, request, request.place, visible)
        namespace = Namespace({alias: each.spellings for alias, each in visible.items()}, frozenset(self._declared))
        done = self._rewritten(layer, namespace, visible)
        self._done.append(attrs.evolve(done, bases=(*layer.bases, *(each.layer.name for each in visible.values()))))
        for alias in (each for each in self._instances if each not in known):
            self._report_unmet(alias)
        return namespace

    def _bring(self, alias: str, request: _Request, place: tree.Import, visible: _Visible) -> None:
        """A rulebook's own `use` of a library has the say, even if another library asks for it first."""
        own = self._requests.get(alias)
        if own and own.library.name == request.library.name:
            request, place = own, own.place
        if alias not in self._instances:
            self._instances[alias] = self._instance(alias, request, place)
        instance = self._instances[alias]
        if instance.library.text.name != request.library.name:
            self._faults.error(
                Code.DUPLICATE,
                f"`{alias}` is already the name of the library `{instance.library.text.name}`",
                request.place.span,
                f"this is `{request.library.name}`",
                others=[Label(instance.place.span, "brought in here")],
                fix="give one of them another name, with `as`.",
            )
        else:
            visible |= {**instance.visible, alias: instance}

    def _instance(self, alias: str, request: _Request, place: tree.Import) -> Instance:
        library, text, visible = Library(request.library), request.library, _Visible()
        _check_places(text, self._faults)
        given = names_given(library, request.bindings, self._faults)
        names = {name: each.text for name, each in given.items()} | dict(self._types(library, given, place))
        spellings = {name: names.get(name, f"{alias}.{name}") for name in library.names}
        markers = {name: names[name] for name in library.markers.keys() & names.keys()}
        alone = Namespace({}, own=spellings, values=library.values)
        for inner, each in _requests_of(text, self._faults).items():
            spelt = tuple(alone.qualified(it) if is_naming(Library(each.library), it) else it for it in each.bindings)
            self._bring(inner, attrs.evolve(each, bindings=spelt), place, visible)
        libraries = {text.name: spellings} | {name: each.spellings for name, each in visible.items()}
        namespace = attrs.evolve(alone, libraries=libraries, markers=markers, cites=request.cites)
        kept = (self._kept(node, names, text is self._on_trial) for node in text.declarations())
        (file,), name = text.files, self._layer_name(alias)
        source = attrs.evolve(text, files=(attrs.evolve(file, declarations=tuple(filter(None, kept))),))
        layer = attrs.evolve(
            self._rewritten(source, namespace, visible, library),
            name=name,
            bases=tuple(each.layer.name for each in visible.values()),
            spellings=spellings,
            borrowed=frozenset(names.values()).union(*(each.layer.borrowed for each in visible.values())),
        )
        self._done.append(layer)
        by_spelling = {node.name.text: node for node in layer.declarations() if isinstance(node, TOP_LEVEL)}
        copies = {name: by_spelling[each] for name, each in spellings.items() if each in by_spelling}
        return Instance(library, place, layer, spellings, copies, visible)

    def _types(self, library: Library, given: Mapping[str, tree.Name], place: tree.Import) -> Iterator[tuple[str, str]]:
        finder = TypeFinder(self._declared, self._bound, self._faults)
        for need in filter(is_type_need, library.needs):
            name = need.name.text
            if name in given:
                found = given[name].text if "." in given[name].text or finder.check(need, given[name]) else None
            else:
                found = None if name in self._faults.excused else finder.find(need, place, library.text.name)
            if found is None:
                self._faults.excused.add(found := name)
            yield name, found

    def _kept(self, node: tree.Declaration, names: Mapping[str, str], is_on_trial: bool) -> tree.Declaration | None:
        """A marker or state gives way to the rulebook's own, if it is bound to one."""
        if isinstance(node, tree.Needs):
            stub = self._memo.under((stub_for, id(node), is_on_trial), lambda: (stub_for(node, is_on_trial), node))
            return None if is_type_need(node) else stub[0]
        if isinstance(node, tree.Marker | tree.State) and names.get(node.name.text) in self._own_slots(node):
            return None
        return None if isinstance(node, FOR_ITS_EXAMPLES) and not is_on_trial else node

    def _own_slots(self, like: tree.Marker | tree.State) -> Set[str]:
        if isinstance(like, tree.State):
            return self._declared.keys()
        nodes = [node for layer in (*self._done, self._rulebook) for node in layer.declarations()]
        fields = (field for node in nodes if isinstance(node, tree.Kind | tree.AmendKind) for field in node.fields)
        return {each.name.text for each in fields} | {it.name.text for it in nodes if isinstance(it, tree.Marker)}

    def _layer_name(self, alias: str) -> InstanceName:
        name = InstanceName(f"{alias} library" if any(each.name == alias for each in self._given) else alias)
        name.rulebook = self._rulebook.name
        return name

    def _rewritten(
        self, layer: LayerText, namespace: Namespace, visible: _Visible, library: Library | None = None
    ) -> LayerText:
        key = namespace.key

        def qualified(node: tree.Declaration) -> tree.Declaration:
            around = library.around(node) if library else frozenset()
            return self._memo.under((id(node), key, around), lambda: (namespace.qualified(node, around), node))[0]

        def expanded(nodes: Iterable[tree.Declaration]) -> Iterator[tree.Declaration]:
            for node in map(qualified, nodes):
                if not isinstance(node, tree.Use):
                    yield node
                elif instance := visible.get(_alias_of(node.imports[0], layer.libraries[node.imports[0].span])):
                    yield from overrides_for(instance.library, instance.copies, node.bindings, self._faults)

        files = tuple(attrs.evolve(file, declarations=tuple(expanded(file.declarations))) for file in layer.files)
        return attrs.evolve(layer, files=files)

    def _refuse_renaming(self, alias: str, request: _Request) -> None:
        instance = self._instances[alias]
        for each in (each for each in request.bindings if is_naming(instance.library, each)):
            self._faults.error(
                Code.LAYER,
                f"`{each.name.text}` was settled where `{alias}` was first used",
                each.span,
                "bound again",
                others=[Label(instance.place.span, "first used here")],
                fix=f"remove this line; or, for a second one of its own, write `use {request.library.name} as …`.",
            )

    def _report_unmet(self, alias: str) -> None:
        instance = self._instances[alias]
        lost = (node.keyword for node in self._rulebook.declarations() if isinstance(node, tree.Broken))
        if self._on_trial or any(each.startswith(("use", "override")) for each in lost):
            return
        overriding = (node for layer in self._done for node in layer.declarations() if isinstance(node, tree.Override))
        first = {it.name.text: it for node in [*overriding][::-1] if isinstance(it := node.declaration, TOP_LEVEL)}
        rules = {instance.spellings[it.name.text]: it for it in instance.library.needs if not is_type_need(it)}
        for node in (first[name] for name in rules if mentions(first.get(name), "base")):
            message = f"`{alias}` has no `{rules[node.name.text].name.text}` of its own for `base` to call"
            self._faults.error(Code.MISPLACED, message, node.name.span, "left to you", fix="work it out in full.")
        needs = [each for name, each in rules.items() if name not in first and name not in self._faults.excused]
        if needs:
            lines = " and ".join(f"`{form_of(each.name.text, each)} = …`" for each in needs)
            is_named = alias in self._requests
            self._faults.error(
                Code.DECLARATION,
                f"`{alias}` needs to be told " + " and ".join(f"`{each.name.text}`" for each in needs),
                instance.place.span,
                "not bound" if is_named else f"this uses `{alias}`",
                others=[Label(each.name.span, each.title.text if each.title else "needed here") for each in needs],
                fix=f"write `use {alias}:`, and under it {lines}.",
            )


def _alias_of(place: tree.Import, library: LayerText) -> str:
    return place.alias.text if place.alias else library.name


def _requests_of(layer: LayerText, faults: Faults) -> dict[str, _Request]:
    found: dict[str, _Request] = {}
    for use in (node for node in layer.declarations() if isinstance(node, tree.Use)):
        for place in use.imports:
            library = layer.libraries[place.span]
            alias = _alias_of(place, library)
            first = found.get(alias) or _Request(library, place, (), ())
            if first.library is not library:
                faults.repeated(f"the library name `{alias}`", place.span, first.place.span, "rename one, with `as`.")
                continue
            bound = {each.name.text: each for each in first.bindings}
            for each in use.bindings:
                if bound.setdefault(each.name.text, each) is not each and is_naming(Library(library), each):
                    faults.repeated(f"`{each.name.text}`", each.name.span, bound[each.name.text].name.span)
            found[alias] = attrs.evolve(first, bindings=tuple(bound.values()), cites=first.cites + use.cites)
    return found


def _check_places(layer: LayerText, faults: Faults) -> None:
    is_library = bool(layer.header and layer.header.is_library)
    for node in layer.declarations():
        if isinstance(node, tree.Needs) and not is_library:
            fix = f"declare it in full, without `needs`; or begin the file with `library {layer.name}`."
            faults.error(Code.MISPLACED, "only a library `needs` things", node.span, "this is a rulebook", fix=fix)
            faults.excused.add(node.name.text)
        elif isinstance(node, TOP_LEVEL) and is_qualified(node.name):
            message = f"`{node.name.text}` cannot be declared, since a name with a dot is a library's"
            fix = "to replace a library's, put `override` in front; otherwise choose a name with no dot."
            faults.error(Code.DECLARATION, message, node.name.span, "it has a dot", fix=fix)
