"""Observational equivalence: what counts of the texts and clues where a run stops, at a decision or at its end.

It is read in two ways. What counts *loosely* is a difference beyond doubt, and so can make a witness. What counts
*strictly* is all that anyone could notice, and a proof must cover it. A difference between the two is a doubt.
"""

import collections
from collections.abc import Container, Hashable, Iterable, Iterator
from typing import Any, Final

import attrs

from rulesdsl.engine.runtime.watch_record import ASKED, CUT, TOLD, TRAIL, Clue, Seen
from rulesdsl.kernel.values import Cell, Home, Value, to_text
from rulesdsl.wording.messages import Quotation, Worded, Words

FINE_PRINT: Final = (Home.KERNEL + "fine_print", None)  # beside a value: what counts of it only strictly


@attrs.frozen
class Lens:
    """Reduces what is shown to the part that counts. Both versions share one."""

    steady: Container[Words]  # the texts that surely stand for the same in both
    secrets: bool  # which reason is given for a refusal may then tell a secret
    forking: Container[str] = ()  # the routines whose steps may tell one

    def text(self, text: Any, strict: bool) -> Hashable:
        """A prompt or an announcement. One that the engine made, and not the author, is all wording."""
        if not (quotation := _quotation(text)):
            return None
        if strict:
            return str(text)
        if quotation.id in self.steady:
            return quotation.id, tuple(map(self._hole, quotation.values))
        return frozenset(_values(quotation))

    def _hole(self, hole: Value) -> Hashable:
        return self.text(hole, False) if _quotation(hole) else to_text(hole)

    def reason(self, text: Any, strict: bool) -> Hashable:
        """A reason with no value in it is wording: that another guard refuses first changes nothing."""
        telling = (quotation := _quotation(text)) and (any(_values(quotation)) or (strict and self.secrets))
        return self.text(text, strict) if telling else None

    def refused(self, refused: Iterable[tuple[Value, str]], strict: bool) -> Hashable:
        reasons = ((option, self.reason(text, strict)) for option, text in refused)
        return frozenset(each for each in reasons if each[1] is not None)

    def record(self, cell: Cell, kept: Any, strict: bool) -> Hashable:
        """What counts of one part of the record of `engine.runtime.watch_record`; None if nothing does."""
        if kept == CUT:
            return None
        if cell == ASKED:
            return self.text(kept[0], strict), self.refused(kept[1], strict)
        if cell == TOLD:
            told = tuple((to, self.text(text, strict)) for to, text in kept)
            return told if strict else frozenset(collections.Counter(told).items())
        if cell == TRAIL:
            return self.clues(kept) or None if strict else None
        whole: Hashable = kept
        return whole

    def clues(self, trail: Iterable[Seen]) -> frozenset[Hashable]:
        """By their source, since the order of unlike dice tells nothing. A cell's last value is in the position."""
        found = collections.defaultdict[Hashable, list[Seen]](list)
        for seen in trail:
            if seen.clue is not Clue.STEP:
                found[seen.clue, seen.source].append(seen)
            elif seen.source in self.forking:
                found[Clue.STEP].append(seen)
        kept = (each[:-1] if each[0].clue is Clue.WRITE else each for each in found.values())
        return frozenset(tuple(each) for each in kept if each)


def _quotation(text: object) -> Quotation | None:
    return text.message if isinstance(text, Worded) and isinstance(text.message, Quotation) else None


def _values(quotation: Quotation) -> Iterator[str]:
    for hole in quotation.values:
        yield from _values(inner) if (inner := _quotation(hole)) else [to_text(hole)]
