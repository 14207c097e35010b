"""A save's companion: a file beside it for what passes between the players and is no move of the game.

It holds the seats, the request that awaits consent, moves under way, remarks and a resignation. It is JSON, is replaced
whole, and only its owner may read it. A seat's token is not in it, only a digest.
"""

import enum
import json
import os
from collections.abc import Mapping

import attrs
import cattrs

from rulesdsl.base.diagnostics import Code, RulesError
from rulesdsl.formats.text_files import unreadable

FORMAT = 1
SUFFIX = ".seats"

_MARK = "rulesdsl_seats"


class Act(enum.Enum):
    MESSAGE = "message"
    SAT_DOWN = "sat_down"
    NEW_LINK = "new_link"
    AGREED = "agreed"
    REFUSED = "refused"
    WITHDREW = "withdrew"
    FAILED = "failed"  # what was agreed to could not be done
    RESIGNED = "resigned"


@attrs.frozen
class Proposal:
    """An undo or a correction that needs the other players' consent."""

    side: str
    moment: int  # how many the game had; it holds only while that is so
    words: tuple[str, ...] | None = None  # of a correction; None for an undo
    agreed: tuple[str, ...] = ()


@attrs.frozen
class Amendment:
    """One cell that a correction changes, with its values as they are typed."""

    key: str
    owner: str | None
    old: str
    new: str


@attrs.frozen
class Remark:
    """A line of the log that is about the players."""

    act: Act
    side: str
    moment: int  # how many of the game's moments come before it
    time: int = 0
    text: str = ""
    proposal: Proposal | None = None
    shown: tuple[str, ...] = ()  # its words, with each empty that not everybody could see at the time
    amendments: tuple[Amendment, ...] = ()  # what those words would have changed then
    undos: int | None = None  # how many of the undos that came back to its moment were before it; None for all


@attrs.frozen
class Seat:
    digest: str
    is_taken: bool = False  # its present link has been opened
    left_at: int = 0  # how many moments the game had, when it had made its last move
    left_short: int = 0  # of what it has seen of those, so many events at the end are news
    heard: int = 0  # how many of the messages it has read


@attrs.frozen
class KeptPlan:
    """The rest of a move or an attack that a player has ordered."""

    plan: str  # as JSON
    viewer: str | None  # on whose view it was made
    moment: int  # how many the game had when it was put aside
    short: int  # of what was seen of those, so many events at the end came after its last answer
    is_halted: bool = False


@attrs.frozen
class Companion:
    seats: Mapping[str, Seat] = attrs.field(factory=dict)  # by side; the observers' has the empty name
    book: str = ""  # the key under which its rulebook was served
    own_dice: bool = False
    proposal: Proposal | None = None
    remarks: tuple[Remark, ...] = ()
    plans: Mapping[str, KeptPlan] = attrs.field(factory=dict)  # by side

    @property
    def resigned(self) -> str | None:
        return next((each.side for each in self.remarks if each.act is Act.RESIGNED), None)


_CONVERTER = cattrs.Converter(omit_if_default=True)


def path_of(save: str) -> str:
    return save + SUFFIX


def read_companion(save: str) -> Companion:
    """An empty one if the save has none. Raises RulesError, so that a damaged one never leaves a game unguarded."""
    path = path_of(save)
    try:
        with open(path, "rb") as file:
            document = json.load(file)
        if document[_MARK] != FORMAT:
            raise ValueError(path)
        return _CONVERTER.structure(document, Companion)
    except FileNotFoundError:
        return Companion()
    except OSError as error:
        raise RulesError(unreadable(path, error)) from None
    except (ValueError, LookupError, TypeError, RecursionError, cattrs.BaseValidationError):
        fix = "go back to another copy, or delete it, which loses the seats and messages but no move"
        raise Code.BAD_FILE.error(f"`{path}` is damaged, or is from a newer rulesdsl", fix=fix) from None


def companion_bytes(companion: Companion) -> bytes:
    return json.dumps({_MARK: FORMAT, **_CONVERTER.unstructure(companion)}).encode() + b"\n"


def stamp(path: str) -> tuple[int, ...]:
    """It changes whenever a save or a companion does, and is empty if there is no such file."""
    try:
        found = os.stat(path)
    except OSError:
        return ()
    return found.st_size, found.st_mtime_ns, found.st_ino
