"""Moves a fault that was found in a library's copy to the line of the author's that is behind it."""

from collections.abc import Sequence

import attrs

from rulesdsl.base.diagnostics import Code, Diagnostic, Label, Severity
from rulesdsl.base.source import Span
from rulesdsl.book.imports.instances import Instance


def blamed(faults: Sequence[Diagnostic], instances: Sequence[Instance]) -> tuple[Diagnostic, ...]:
    """One mistaken binding may upset many lines of a library, so a `use` is blamed for one error at most."""
    moved = [_moved(each, instances) for each in faults] if instances else faults
    firsts: dict[tuple[Span | None, Severity], Diagnostic] = {}
    for fault in sorted((new for new, old in zip(moved, faults, strict=True) if new.span != old.span), key=_rank):
        firsts.setdefault((fault.span, fault.severity), fault)
    return tuple(new for new, old in zip(moved, faults, strict=True) if new.span == old.span or new in firsts.values())


def _rank(fault: Diagnostic) -> tuple[bool, str, str]:
    """A fault of type says the most about a binding."""
    return fault.code is not Code.TYPE_MISMATCH, fault.message, fault.others[0].span.text


def _moved(fault: Diagnostic, instances: Sequence[Instance]) -> Diagnostic:
    """That is another of its places, if one is in a rulebook, and otherwise the `use`."""
    homes = {each.library.text.files[0].source.name: each for each in instances}
    homes = {path: each for path, each in homes.items() if each.place.span.source.name != path}
    places = [Label(fault.span, fault.label), *fault.others] if fault.span else []
    inside = next((each for each in places if each.span.source.name in homes), None)
    if inside is None:
        return fault
    instance = homes[inside.span.source.name]
    library, marker = instance.library.text.name, inside.span.text
    if fault.code is Code.DUPLICATE and marker in instance.library.markers:
        fix = f"under `use {library}:`, write `{marker} = {marker}` to have it use yours, or give its own another name."
        fault = attrs.evolve(fault, fix=fix)
    if inside is not places[0]:
        return fault
    ours = next((each for each in fault.others if each.span.source.name not in homes), None)
    first = ours or Label(instance.place.span, f"in `{library}`, as it is used here")
    others = tuple(each for each in places if each is not ours)
    return attrs.evolve(fault, span=first.span, label=first.text, others=others)
