"""Reads the custom properties of Tiled's tiles, with the defaults that the classes of its project give them."""

import functools
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TypeAlias

import attrs

from rulesdsl.base import reader_warnings
from rulesdsl.base.diagnostics import RulesError
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.formats.imports.tiled_files import MOST_DEPTH, Record, read_record
from rulesdsl.formats.text_files import read_source

MOST_VALUES = 1_000  # of one tile: classes that hold each other could give any number
_FOLDERS_SEARCHED = 3  # the map's own, and those above it

_Path: TypeAlias = tuple[str, ...]  # a property's name, after those of the properties that it is in
_Values: TypeAlias = dict[_Path, list[str]]


@attrs.frozen(slots=False)
class Classes:
    """The custom classes of a map's Tiled project. A map does not name its project, so it is looked for."""

    map_path: str

    def properties(self, tile: Record, class_: str) -> list[tuple[str, str]]:
        """Each name with each of its values, those inside other properties included. Raises RulesError."""
        own: _Values = {}
        defaults: _Values = {}
        for each in tile.records("properties", "a property"):
            self._gather(each, (each.text("name"),), own, defaults)
        self._inherit(class_, (), defaults)
        # A list that the tile has replaces the whole of its default.
        defaults = {
            path: each for path, each in defaults.items() if not any(path[: n + 1] in own for n in range(len(path)))
        }
        if any(map(any, defaults.values())):
            reader_warnings.warn(f"{self.map_path}: its tiles' classes take their defaults from `{self._project[0]}`")
        return [(path[-1], value) for path, values in (defaults | own).items() for value in values]

    def _gather(self, property_: Record, path: _Path, own: _Values, defaults: _Values) -> None:
        """A list gives each item, and an enum each of its flags, under the property's name."""
        if len(path) > MOST_DEPTH or len(own) + len(defaults) > MOST_VALUES:
            property_.refuse(f"is nested more than {MOST_DEPTH} deep, or makes over {MOST_VALUES:,} values for a tile")
        value, type_ = property_.fields.get("value"), property_.text("propertytype") or property_.text("propertyType")
        is_class = "properties" in property_.fields or isinstance(value, dict) or property_.text("type") == "class"
        if is_class:
            defaults.setdefault(path, [])
            for each in _members(property_):
                self._gather(each, (*path, each.text("name")), own, defaults)
            if type_ and type_ not in self._project[1]:
                message = f"{self.map_path}: no Tiled project defines the class `{type_}`, so its defaults are left out"
                reader_warnings.warn(message, "put the `.tiled-project` file beside the map")
            self._inherit(type_, path, defaults)
        elif isinstance(value, list) or property_.text("type") == "list":
            own.setdefault(path, [])
            for place, item in enumerate(_items(property_)):
                self._gather(item, (*path, str(place), path[-1]), own, defaults)
        elif isinstance(value, str | int | float):
            text = str(value).lower() if isinstance(value, bool) else str(value)
            own[path] = text.split(",") if type_ else [text]

    def _inherit(self, class_: str, path: _Path, defaults: _Values) -> None:
        if not class_ or class_ not in self._project[1]:
            return
        for member in self._project[1][class_].records("members", f"a member of class `{class_}`"):
            inner: _Values = {}
            self._gather(member, (*path, member.text("name")), inner, defaults)
            defaults.update(inner)  # last, so over those of the member's own class

    @functools.cached_property
    def _project(self) -> tuple[str, Mapping[str, Record]]:
        """Its path, and its classes by name."""
        folders = Path(os.path.abspath(self.map_path)).parents[:_FOLDERS_SEARCHED]
        paths = next((found for folder in folders if (found := sorted(folder.glob("*.tiled-project")))), [])
        paths = [each for each in paths if each.stem == Path(self.map_path).stem] or paths
        if paths[1:]:
            message = f"{self.map_path} could belong to {listing((f'`{each.name}`' for each in paths), 'or')}"
            reader_warnings.warn(
                f"{message}, so its classes' defaults are left out", "keep only its own project beside it"
            )
        if len(paths) != 1:
            return "", {}
        try:
            types = read_record(read_source(str(paths[0])), "the project").records("propertyTypes", "a custom type")
            return paths[0].name, {each.text("name"): each for each in types if each.text("type") == "class"}
        except RulesError as error:
            reader_warnings.warn(
                f"`{paths[0].name}` is left out, with its classes' defaults: {error.diagnostics[0].message}"
            )
            return "", {}


def _members(property_: Record) -> Iterator[Record]:
    """JSON gives only their names and values."""
    value = property_.fields.get("value")
    yield from property_.records("properties", "a property")
    for name, each in value.items() if isinstance(value, dict) else ():
        yield attrs.evolve(property_, fields={"name": name, "value": each})


def _items(property_: Record) -> Iterator[Record]:
    value = property_.fields.get("value")
    yield from property_.records("items", "an item")
    for each in value if isinstance(value, list) else ():
        yield attrs.evolve(property_, fields=each if isinstance(each, dict) else {"value": each})
