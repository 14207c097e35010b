"""Packs a rulebook's files into a save, and loads them from one without touching the disk."""

import os
from collections.abc import Callable, Mapping, Sequence

from rulesdsl.base.source import Source
from rulesdsl.formats.saves import Sources
from rulesdsl.project.files import DISK, SUFFIX, Files, Memory, drive_of, path_from, source_of
from rulesdsl.project.find import BUNDLED, named, roots_of
from rulesdsl.project.layers import stack_layers
from rulesdsl.project.manifest import UsedLibrary
from rulesdsl.project.project import Project

_BUNDLED = "bundled/"  # stands for wherever the bundled rulebooks are installed
_OWN = "saved"  # stands for the folder that holds all the other files


def pack(project: Project) -> Sources:
    """The names say nothing of this machine, unless the rules themselves name a file by its whole path."""
    files = project.files
    roots = roots_of(files, project.spec, os.curdir)
    # The loader also glances at the rulebooks that lie beside these, and those are nobody's business.
    read: list[Source] = [file.source for file in stack_layers(files, roots).files]
    read += [source_of(files, path) for path in project.loaded.manifest.digests if not path.endswith(SUFFIX)]
    texts = {os.path.abspath(source.name): source.text for source in read}
    roots = [os.path.abspath(root) for root in roots]
    own = [os.path.dirname(path) for path in (*texts, *roots) if not _is_bundled(path)]
    name = portable_names(own)
    moved = Sources(tuple(map(name, roots)), {name(path): text for path, text in texts.items()})
    return moved if not own or unpack(moved).loaded.book else Sources(tuple(roots), texts)


def portable_names(own: Sequence[str]) -> Callable[[str], str]:
    """Names for whole paths that are bundled, or lie in these folders. Each drive after the first gets a number."""
    drives = list(dict.fromkeys(map(drive_of, own)))

    def name(path: str) -> str:
        if _is_bundled(path):
            return _BUNDLED + path_from(BUNDLED, path)
        home = os.path.commonpath([folder for folder in own if drive_of(folder) == drive_of(path)])
        number = drives.index(drive_of(path))
        return f"{_OWN}{number or ''}/{path_from(home, path)}"

    return name


class _Unpacked(Project):
    def _places(self) -> tuple[Files, Mapping[str, str], Sequence[UsedLibrary]]:
        """A save holds no prose and no catalogue. They are those of the rulebooks of these names, here or bundled."""
        found = {it.name: named(DISK, os.curdir, it.name) or named(DISK, BUNDLED, it.name) for it in self.schema.layers}
        libraries = [each for each in self.loaded.order.libraries if _is_bundled(each.path)]
        return DISK, {layer: roots[0] for layer, roots in found.items() if roots}, libraries


def unpack(sources: Sources) -> Project:
    files = Memory({_path(name): text for name, text in sources.files.items()})
    return _Unpacked("+".join(map(_path, sources.roots)), files)


def save_stem(project: Project) -> str:
    """What the names of its saves start with."""
    return "".join(each if each.isalnum() else "_" for each in project.schema.layers[-1].name)


def _is_bundled(path: str) -> bool:
    return path.startswith(os.path.join(BUNDLED, ""))


def _path(name: str) -> str:
    return os.path.join(BUNDLED, name.removeprefix(_BUNDLED)) if name.startswith(_BUNDLED) else name
