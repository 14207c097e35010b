"""The format of a saved game: its header and journal entries, and their conversion to and from JSON Lines.

A save is JSON Lines: a header with all that is needed to start the game again, then one entry for each thing that
happened. Entries name steps, answers and units, never their positions, so they still mean something under errata.
Lines are only ever added; an undo is itself a line.
"""

import itertools
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import attrs
import cattrs

from rulesdsl.base.diagnostics import Code, RulesError
from rulesdsl.base.limits import DEEPEST, Limits

FORMAT = 1
SUFFIX = ".jsonl"

_MARK = "rulesdsl_save"  # the header's first key, whose value is the format number
_LIMITS = "limits"


@attrs.frozen
class ScenarioFile:
    name: str
    text: str


@attrs.frozen
class Terms:
    """What the players settled before the game, apart from the rules."""

    scenario: ScenarioFile | None = None
    settings: tuple[str, ...] = ()
    seed: int | None = None  # None if the dice cannot be foretold
    table: bool = False
    bots: Mapping[str, str] = attrs.field(factory=dict)  # side -> kind of bot
    limits: Limits = attrs.field(factory=Limits)


@attrs.frozen
class Sources:
    roots: tuple[str, ...]  # the parts of BOOK
    files: Mapping[str, str]


@attrs.frozen
class Header:
    terms: Terms
    sources: Sources


@attrs.frozen
class Rolled:
    step: str
    dice: str
    faces: tuple[int, ...]


@attrs.frozen
class Drawn:
    step: str
    source: str
    item: Any


@attrs.frozen
class Chosen:
    step: str
    side: str | None
    prompt: str
    answer: Any
    forced: bool = False
    standing: bool = False


@attrs.frozen
class Told:
    step: str
    fact: str
    answer: Any


@attrs.frozen
class Done:
    """A `manual` step."""

    step: str
    prompt: str
    answer: Any = None


@attrs.frozen
class Edited:
    words: tuple[str, ...]


@attrs.frozen
class Aside:
    """A flowchart that the players ran during a `manual` step."""

    flowchart: str
    words: tuple[str, ...] = ()


@attrs.frozen
class Always:
    """A standing answer to the decision that was waiting."""

    step: str
    answer: Any
    until: str | None = None
    narrow: bool = False  # it covers only the side's own units that the decision was about


@attrs.frozen
class Lifted:
    """A side's standing answers are cancelled: those for one step, or all."""

    side: str | None
    step: str | None = None


@attrs.frozen
class Checkpoint:
    """The position as a top-level phase begins, so far as it differs from the scenario."""

    phase: str
    made: tuple[tuple[str, str], ...] = ()  # id and kind, in order of creation
    values: tuple[tuple[str, str | None, str, Any], ...] = ()  # home, owner, name, value
    locals: Mapping[str, Any] = attrs.field(factory=dict)
    secret_throws: Mapping[str, int] | None = attrs.field(default=None, eq=False)  # by side, if its dice go by them


@attrs.frozen
class Finished:
    result: Any


@attrs.frozen
class Abandoned:
    """The game was given up as endless after so many moves. The save may hold only the first of them."""

    moves: int


@attrs.frozen
class Undone:
    lines: int  # so many of the entries still in force no longer count
    agreed: bool = False


Move: TypeAlias = Rolled | Drawn | Chosen | Told | Done | Edited | Aside | Always | Lifted
Entry: TypeAlias = Move | Checkpoint | Finished | Abandoned
# What was taken back, with the undos that did so, by how many of the entries in force come before it.
Detours: TypeAlias = Mapping[int, Sequence[Entry | Undone]]

_KINDS: dict[str, type[Entry | Undone]] = {
    "roll": Rolled,
    "draw": Drawn,
    "answer": Chosen,
    "fact": Told,
    "manual": Done,
    "edit": Edited,
    "run": Aside,
    "always": Always,
    "cancel": Lifted,
    "checkpoint": Checkpoint,
    "end": Finished,
    "endless": Abandoned,
    "undo": Undone,
}
_NAMES = {kind: name for name, kind in _KINDS.items()}


@attrs.frozen
class Save:
    header: Header
    entries: tuple[Entry, ...]  # those that no undo took back
    size: int  # in bytes, without a torn last line
    detours: Detours = attrs.field(factory=dict)


def _exactly(value: object, wanted: type) -> object:
    if type(value) is not wanted:
        raise TypeError(wanted)
    return value


_CONVERTER = cattrs.Converter(omit_if_default=True, forbid_extra_keys=True)
for _plain in (str, int, bool):
    _CONVERTER.register_structure_hook(_plain, _exactly)


def header_line(header: Header) -> bytes:
    return _line({_MARK: FORMAT, **_CONVERTER.unstructure(header)})


def limits_line(limits: Limits) -> bytes:
    """They take the place of the header's, for the whole game."""
    return _line({"kind": _LIMITS, **_CONVERTER.unstructure(limits)})


def entry_lines(entries: Iterable[Entry | Undone]) -> bytes:
    return b"".join(_line(as_json(entry)) for entry in entries)


def as_json(entry: Entry | Undone) -> dict[str, Any]:
    return {"kind": _NAMES[type(entry)], **_CONVERTER.unstructure(entry)}


def _line(document: Mapping[str, Any]) -> bytes:
    return json.dumps(document, separators=(",", ":")).encode() + b"\n"


def looks_like_save(start: bytes) -> bool:
    """`start` is the first few bytes of a file. No rulebook opens with a brace."""
    return start.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"{")


def parse_save(name: str, data: bytes) -> Save:
    """Raises RulesError."""
    *lines, last = data.split(b"\n")
    torn = _document(last) is None
    lines += [] if torn else [last]
    header = _header(name, _document(lines[0]) if lines else None, _MARK.encode() in data[:100])
    journal: list[Entry | Undone] = []
    in_force: list[tuple[int, Entry]] = []  # each with its place in the journal
    for number, line in enumerate(lines[1:], 2):
        if not line.strip():
            continue
        document = _document(line)
        if document and document.get("kind") == _LIMITS:
            del document["kind"]
            limits = _sensible(name, number, _structure(name, number, document, Limits))
            header = attrs.evolve(header, terms=attrs.evolve(header.terms, limits=limits))
            continue
        entry = _entry(name, number, document)
        if not isinstance(entry, Undone):
            in_force.append((len(journal), entry))
        elif 0 <= entry.lines <= len(in_force):
            del in_force[len(in_force) - entry.lines :]
        else:
            raise _damaged(name, number, "it undoes more than has happened")
        journal.append(entry)
    gaps = enumerate(itertools.pairwise([-1, *(place for place, _ in in_force), len(journal)]))
    detours = {count: journal[before + 1 : after] for count, (before, after) in gaps if after > before + 1}
    size = len(data) - len(last) if torn else len(data)
    return Save(header, tuple(entry for _, entry in in_force), size, detours)


def _document(line: bytes) -> dict[str, Any] | None:
    try:
        document = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return document if isinstance(document, dict) else None


def _header(name: str, document: dict[str, Any] | None, marked: bool) -> Header:
    if document is None and marked:
        raise _damaged(name, 1, "the header, which holds the rules, is cut short or garbled")
    if document is None or _MARK not in document:
        raise Code.BAD_FILE.error(f"`{name}` is not a saved game", fix="name a file written by `play` or `fuzz`")
    number = document.pop(_MARK)
    if type(number) is int and number > FORMAT:
        message = f"`{name}` is a save of format {number}, and this rulesdsl reads only up to format {FORMAT}"
        raise Code.BAD_FILE.error(message, notes=("The file has not been changed.",), fix="upgrade rulesdsl")
    if number != FORMAT:
        raise _damaged(name, 1, "its format number is not one that exists")
    header: Header = _structure(name, 1, document, Header)
    _sensible(name, 1, header.terms.limits)
    if not header.sources.roots:
        raise _damaged(name, 1, "its list of rulebooks is empty")
    return header


def _sensible(name: str, number: int, limits: Limits) -> Limits:
    if min(attrs.astuple(limits)) < 1 or limits.depth > DEEPEST:
        raise _damaged(name, number, "its limits make no sense")
    return limits


def _entry(name: str, number: int, document: dict[str, Any] | None) -> Entry | Undone:
    if document is None:
        raise _damaged(name, number, "it is not a JSON object")
    kind = _KINDS.get(str(document.pop("kind", None)))
    if kind is None:
        raise _damaged(name, number, "it is no kind of entry that a save has")
    entry: Entry | Undone = _structure(name, number, document, kind)
    return entry


def _structure(name: str, number: int, document: dict[str, Any], kind: type) -> Any:
    try:
        return _CONVERTER.structure(document, kind)
    except (cattrs.BaseValidationError, cattrs.ForbiddenExtraKeysError) as error:
        raise _damaged(
            name, number, cattrs.transform_error(error)[0].removesuffix(" @ $").replace(" @ $.", " in ")
        ) from None


def _damaged(name: str, number: int, why: str) -> RulesError:
    fix = f"a copy with only its first {number - 1:,} lines will open" if number > 1 else "go back to another copy"
    message = f"the save `{name}` is damaged at line {number:,}: {why}"
    return Code.BAD_FILE.error(message, notes=("The file has not been changed.",), fix=fix)
