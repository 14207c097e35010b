"""Tells a publisher what any visitor to the site will be able to read."""

from collections.abc import Iterator

from rulesdsl.base.lists_and_plurals import counted, listing
from rulesdsl.book.model import Table
from rulesdsl.book.schema import Form, Schema
from rulesdsl.kernel.setup import Setup
from rulesdsl.kernel.values import Home, cell_home
from rulesdsl.project.prose import prose_files
from rulesdsl.workbench.book_cache import LoadedBook

_ALL = 1_000  # nothing is left off a list


def revealed(loaded: LoadedBook) -> Iterator[str]:
    """One kind of thing at a time, each as a phrase."""
    project = loaded.project
    roots = project.loaded.order.roots
    yield f"the rules of {_quoted(list(roots))}, with their tables and comments"
    for layer, charts in _filled_charts(loaded).items():
        yield f"{counted(len(charts), 'chart')} filled in by `{layer}`: {_quoted(charts)}"
    if written := [layer for layer, root in roots.items() if prose_files(project.files, root)]:
        yield f"all the prose of {_quoted(written)}, even notes to yourself and text that a layer replaces"
    if loaded.scenarios:
        yield f"{counted(len(loaded.scenarios), 'scenario')}: {_quoted(list(loaded.scenarios))}"
    for name, setup in _setups(loaded).items():
        if secrets := list(dict.fromkeys(_secrets(project.schema, setup))):
            yield f"what is secret in the scenario `{name}`: {_quoted(secrets)}"
    if any(example.using for example in project.book.examples):
        yield "the scenarios that examples use"


def withheld(loaded: LoadedBook) -> list[str]:
    """The pictures of maps, which are not published."""
    return list(dict.fromkeys(setup.backdrop.file for setup in _setups(loaded).values() if setup.backdrop))


def has_art(loaded: LoadedBook) -> bool:
    """That is not published either."""
    return any(setup.art for setup in _setups(loaded).values())


def _quoted(names: list[str]) -> str:
    return listing((f"`{name}`" for name in names), most=_ALL)


def _setups(loaded: LoadedBook) -> dict[str, Setup]:
    return {name: offer.setup for name, offer in loaded.scenarios.items() if isinstance(offer.setup, Setup)}


def _filled_charts(loaded: LoadedBook) -> dict[str, list[str]]:
    """By the layer that wrote their cells."""
    book = loaded.project.book
    found: dict[str, list[str]] = {layer.name: [] for layer in book.schema.layers}
    for name, signature in book.schema.signatures.items():
        if signature.form is Form.CHART and isinstance(chart := book.routines[name], Table):
            for layer in {entry.about.layer for entry in chart.entries}:
                found[layer].append(name)
    return {layer: charts for layer, charts in found.items() if charts}


def _secrets(schema: Schema, setup: Setup) -> Iterator[str]:
    """The secret kinds that it has units of, and the secret fields, markers and states that it gives a value."""
    for kind in setup.units.values():
        if any(schema.kinds[each].secret for each in schema.lineage(kind)):
            yield kind
    for cell in setup.cells:
        slot = schema.slot_at(cell, setup.units.get(str(cell[1])) if cell_home(cell) == Home.UNIT else None)
        if slot and slot.secret:
            yield slot.name
