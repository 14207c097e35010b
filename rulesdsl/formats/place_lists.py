"""Reads the words that stand for many places of a map: ranges, circles, chains and the banks of a river."""

import itertools
import re
from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

from rulesdsl.base.typography import plain
from rulesdsl.book.types import Plain
from rulesdsl.formats.typed_values import WordError, label_for, normal, read_place
from rulesdsl.kernel.board import Board
from rulesdsl.kernel.gazetteer import Printed
from rulesdsl.kernel.hexes import STEPS

_CIRCLE = re.compile(r"within\s+([0-9]{1,4})\s+of\s+(.+)", re.IGNORECASE)
_DOTS = re.compile(r"(?=\.\.)")
_MOST_DOTS = 12  # a label may hold some too
_BANKS = "|"
_LONGEST_CHAIN = 16  # that is written, so that it fits a line

Charge: TypeAlias = Callable[[int], None]  # is told of places before they are gone through, and may refuse


def _free(_places: int) -> None:
    pass


def names_hexsides(text: str, board: Board | None) -> bool:
    """Whether it is written as hexsides are."""
    word = _tidied(text)
    is_named = board and (board.called(word) or text.strip() in board.areas)
    if _CIRCLE.fullmatch(word) or (board and is_named and not board.printed(word.partition("-")[0])):
        return False
    return "-" in word or _BANKS in word


def read_hexes(text: str, board: Board, charge: Charge = _free) -> Sequence[str]:
    """`0203`, the name of an area or a place, `0203..0406` or `within 2 of 0203`. Raises WordError."""
    word = _tidied(text)
    if board.printed(board.respelt(word)) is None:
        if (named := board.areas.get(text.strip(), board.called(word) or None)) is not None:
            charge(len(named))
            return named
        if circle := _CIRCLE.fullmatch(word):
            reach, middle = int(circle[1]), circle[2]
            centres = board.called(middle) or [read_place(middle, Plain.HEX, board)]
            charge(len(centres) * min(2 * reach + 1, board.columns) * min(2 * reach + 1, board.rows))
            return board.in_order({each for centre in centres for each in board.within(centre, reach)})
        if corners := _corners(word, board, charge):
            return board.between(*corners)
    return [read_place(word, Plain.HEX, board)]


def read_hexsides(text: str, board: Board, charge: Charge = _free) -> Sequence[str]:
    """One, a chain such as `0101-0201..0204-0305`, or two banks, `0101..0104 | 0201..0204`. Raises WordError."""
    word = _tidied(text)

    def by_sides(hexes: int) -> None:
        charge(hexes * len(STEPS))

    if _BANKS in word:
        return _between_banks(word, board, by_sides)
    links = [link.strip() for link in word.split("-")]
    if len(links) <= 2 and ".." not in word:
        return [read_place(word, Plain.HEXSIDE, board)]
    hexes = [each for link in links for each in _file(link, board, by_sides)]
    if len(hexes) < 2:
        raise WordError(f"must lead from one hex to another, but `{word}` is one hex")
    return [read_place(f"{a}-{b}", Plain.HEXSIDE, board) for a, b in itertools.pairwise(hexes)]


def as_ranges(hexes: Iterable[str], board: Board) -> list[str]:
    """Words that `read_hexes` reads as just these hexes: three or more down a column make a range."""
    words: list[str] = []

    def run_of(entry: tuple[int, str]) -> tuple[int, int, int]:
        printed = board.printed(entry[1])
        assert printed
        return printed.sheet, printed.place[0], printed.place[1] - entry[0]

    for _, run in itertools.groupby(enumerate(board.in_order(hexes)), run_of):
        labels = tuple(label for _, label in run)
        word = f"{labels[0]}..{labels[-1]}"
        words += [word] if len(labels) > 2 and tuple(read_hexes(word, board)) == labels else labels
    return words


def as_chains(hexsides: Iterable[str], board: Board) -> list[str]:
    """Words that `read_hexsides` reads as just these hexsides. A chain starts at a loose end, if one is left."""
    beyond: dict[str, set[str]] = {}
    for a, b in (side.split("-") for side in hexsides):
        beyond.setdefault(a, set()).add(b)
        beyond.setdefault(b, set()).add(a)
    words = []
    for start in sorted(board.in_order(beyond), key=lambda at: len(beyond[at]) % 2 == 0):
        while beyond[start]:
            chain = [start]
            while beyond[here := chain[-1]] and len(chain) < _LONGEST_CHAIN:
                chain.append(board.in_order(beyond[here])[0])
                beyond[here].remove(chain[-1])
                beyond[chain[-1]].remove(here)
            words.append("-".join(chain))
    return words


def _tidied(text: str) -> str:
    return plain(normal(text)).replace("…", "..")


def _corners(word: str, board: Board, charge: Charge) -> tuple[Printed, Printed] | None:
    """None if it is no range. A corner may be a hex that is left off the map."""
    cuts = [found.start() for found in itertools.islice(_DOTS.finditer(word), _MOST_DOTS)]
    if not cuts or board.printed(word):
        return None
    halves = [[label_for(each.strip(), board) for each in (word[:cut], word[cut + 2 :])] for cut in cuts]
    for first, last in (map(board.printed, each) for each in halves):
        if first and last:
            across, down = (abs(a - b) + 1 for a, b in zip(first.place, last.place, strict=True))
            charge(across * down)
            return first, last
    read_place(next(each for each in halves[0] if not board.printed(each)), Plain.HEX, board)  # says what is wrong
    return None


def _file(link: str, board: Board, charge: Charge) -> Sequence[str]:
    """One hex of a chain, or a range that follows one column or row, from its first hex to its last."""
    corners = _corners(link, board, charge)
    if corners is None:
        return [read_place(link, Plain.HEX, board)]
    first, last = corners
    ends = [(it.column, it.row) if first.sheet == last.sheet else it.place for it in corners]
    if all(a != b for a, b in zip(*ends, strict=True)):
        fix = "name the hexes where it turns, as in `0101..0104-0204..0504`"
        raise WordError(f"must follow one column or one row, but `{link}` is a block of hexes", fix)
    start = board.at(*first.place)
    if start is None or board.at(*last.place) is None:
        raise WordError(f"must stay on the map, but an end of `{link}` is left off it")
    return sorted(board.between(first, last), key=lambda each: board.distance(start, each))


def _between_banks(word: str, board: Board, charge: Charge) -> Sequence[str]:
    written = [re.sub(r" ?\.\. ?", "..", " ".join(bank.split())).split() for bank in word.split(_BANKS)]
    if len(written) != 2 or not all(written):
        raise WordError("must have two banks", "write the hexes of one bank, then `|`, then those of the other")
    near, far = (
        {each: part for part in dict.fromkeys(bank) for each in read_hexes(part, board, charge)} for bank in written
    )
    if both := near.keys() & far.keys():
        raise WordError(f"must have each hex on one bank, but {board.in_order(both)[0]} is on both")
    pairs = [(a, b) for a in near for b in board.neighbors(a) if b in far]
    wet = {near[a] for a, _ in pairs} | {far[b] for _, b in pairs}
    if dry := [part for bank in written for part in bank if part not in wet]:
        raise WordError(f"must have banks that touch, but {dry[0]} touches no hex of the other bank")
    return [board.hexside(a, b) for a, b in pairs]
