"""The bundled rulebooks grow without breaking a layer that was written on release 1."""

import functools
from pathlib import Path

import pytest

from rulesdsl.analysis.examples import run_examples
from rulesdsl.base.diagnostics import Severity
from rulesdsl.base.source import Source
from rulesdsl.book import code
from rulesdsl.book.layers.added_names import declared_names
from rulesdsl.book.model import Flowchart, Modifiers, steps_of
from rulesdsl.project.files import DISK, Memory
from rulesdsl.project.project import Project
from rulesdsl.syntax import tree
from rulesdsl.syntax.parser import parse_file

TODAY = Path(__file__).parents[2] / "rulebooks"
RELEASED = Path(__file__).parents[1] / "release_1" / "frozen" / "rulebooks"
BOOKS = sorted(each.name for each in RELEASED.iterdir() if each.is_dir())


@functools.cache
def project(folder, name):
    return Project(str(folder / name))


@functools.cache
def declarations(folder, name):
    files = (parse_file(Source(str(path), path.read_text("utf-8"))) for path in sorted((folder / name).glob("*.rules")))
    return [node for file, _ in files for node in file.declarations if not isinstance(node, tree.Example)]


def layers_of(name):
    return [layer.name for layer in project(TODAY, name).schema.layers]


def names_in(folder, layers):
    return {
        each.name.text
        for name in layers
        for node in declarations(folder, name)
        for each in declared_names(node)
        if not each.is_local
    }


def added_by(layers):
    return {
        word.text
        for name in layers
        for node in declarations(TODAY, name)
        if isinstance(node, tree.Added)
        for word in node.words
    }


def inner_names(routine):
    """Those that a layer's own steps, `let`s or lines could run into."""
    if isinstance(routine, Modifiers):
        return {line.label for line in routine.lines}
    if not isinstance(routine, Flowchart):
        return set()
    steps = list(steps_of(routine))
    lets = (node for block in (routine.opening, routine.body, *(step.body for step in steps)) for node in block)
    return {step.name for step in steps} | {node.local.name for node in lets if isinstance(node, code.Let)} - {""}


@pytest.mark.parametrize("name", BOOKS)
def test_each_name_gained_since_release_1_is_listed_and_is_a_new_word(name):
    layers = layers_of(name)
    old, new = project(RELEASED, name).book, project(TODAY, name).book
    had, added = names_in(RELEASED, layers), added_by(layers)
    inside_new = {
        inner for key, routine in new.routines.items() if key not in old.routines for inner in inner_names(routine)
    }
    gained = names_in(TODAY, layers) - had - (inside_new - set(new.routines) - set(new.schema.states))
    gained |= {key for key in [*new.routines, *new.schema.states] if "@" not in key} - {
        *old.routines,
        *old.schema.states,
    }
    for key in old.routines.keys() & new.routines.keys():
        gained |= inner_names(new.routines[key]) - inner_names(old.routines[key])
    for key in old.schema.kinds:
        gained |= new.schema.kinds[key].slots.keys() - old.schema.kinds[key].slots.keys()
    assert {each.rpartition(".")[2] for each in gained} <= added
    parameters = {each.name for signature in old.schema.signatures.values() for each in signature.parameters}
    inner = {
        each for routine in old.routines.values() if isinstance(routine, Flowchart) for each in inner_names(routine)
    }
    assert not added & (had | parameters | inner) - {
        line for each in new.routines.values() if isinstance(each, Modifiers) for line in inner_names(each)
    }


@pytest.mark.parametrize("name", BOOKS)
def test_an_override_of_release_1_lacks_no_member_column_or_field(name):
    old, new = project(RELEASED, name).schema, project(TODAY, name).schema
    for key, enum in old.enums.items():
        assert (new.enums[key].type, list(new.enums[key].attributes)) == (enum.type, list(enum.attributes))
    for key, kind in old.kinds.items():
        assert all(slot.marker for field, slot in new.kinds[key].slots.items() if field not in kind.slots), key


@pytest.mark.parametrize("name", [name for name in BOOKS if name.endswith(("_demo", "_events"))])
def test_a_layer_that_declares_every_added_name_still_checks(name):
    words = sorted(word for word in added_by(layers_of(name)) if word.isidentifier())
    text = f"rulebook house extends {name}\n" + "".join(f"const `{word}` = 1\n" for word in words)
    house = Project("house.rules", Memory({"house.rules": f"{text}example: expect true\n"}, DISK))
    assert all(each.severity is Severity.WARNING for each in house.loaded.diagnostics)
    assert not run_examples(house).failed and house.scenario("intro" if name.endswith("_demo") else None)
