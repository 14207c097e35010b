"""A forecast in the game's words: each thing that may happen, with its chance."""

import collections
from collections.abc import Hashable, Iterator
from fractions import Fraction

import attrs

from rulesdsl.engine.events import Made
from rulesdsl.kernel.values import Cell
from rulesdsl.kernel.world import HEX, REMOVED, SIDE, owner_kind, peek
from rulesdsl.play.previews.chances import Forecast
from rulesdsl.play.previews.imagination import Hazard, Line, is_expiry, net_writes
from rulesdsl.play.telling.changes import Change, ChangeTeller, Move, Notice, net
from rulesdsl.play.telling.sayer import Sayer
from rulesdsl.play.telling.unit_names import sayer_for
from rulesdsl.play.views.hidden_world import written
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.preview_phrases import PreviewPhrase as P
from rulesdsl.wording.voice import Voice, capitalised

_MOST_EFFECTS = 10


@attrs.frozen
class Effect:
    text: str
    p: float
    percent: str  # as it is shown


@attrs.frozen
class Odds:
    effects: tuple[Effect, ...]  # the likeliest first. Several can happen together, so they may add up to over 100%
    is_exact: bool
    notes: tuple[str, ...]  # what was estimated or assumed


@attrs.frozen
class EffectTeller:
    sayer: Sayer
    side: str | None

    def odds(self, found: Forecast, since: Line) -> Odds:
        """Of what happens after the line `since`. What the side does to itself whatever the dice is left out."""
        voice = self.sayer.voice
        known: dict[Hashable, dict[str, bool]] = {}
        ends = [(p, self._sentences(line, since, known)) for p, line in found.ends]
        routine = {text for _, told in ends[:1] for text, is_own in told.items() if is_own}
        routine = routine.intersection(*(told for _, told in ends)) if found.has_rolled else set()
        chances = collections.defaultdict[str, Fraction](Fraction)
        for p, told in ends:
            for text in [each for each in told if each not in routine] or [capitalised(voice.say(Phrase.NO_EFFECT))]:
                chances[text] += p
        ranked = sorted(chances.items(), key=lambda each: -each[1])[:_MOST_EFFECTS]
        ranked += [(capitalised(voice.say(P.NOT_WORKED_OUT)), found.unknown)] if found.unknown else []
        is_exact = found.is_exact and not (found.unknown or found.is_redealt)
        effects = tuple(
            Effect(text, float(p), _percent(p, found.is_exact and not found.is_redealt, voice)) for text, p in ranked
        )
        return Odds(effects, is_exact, tuple(voice.sentence(voice.say(each)) for each in _notes(found)))

    def _sentences(self, end: Line, since: Line, known: dict[Hashable, dict[str, bool]]) -> dict[str, bool]:
        """Each with whether it is no news of an enemy."""
        lines, world = end.since(since), end.world
        firsts = (each for each in net_writes(lines).values() if not (each.quiet or is_expiry(each)))
        changes = [Change(it.cell, written(it.old), written(world[it.cell]), lambda: world) for it in firsts]
        made = [each.unit for line in lines for each in line.events if type(each) is Made]
        sayer = sayer_for(self.sayer.program, lambda: world, self.sayer.voice.catalogue) if made else self.sayer
        changes[:0] = [Change((REMOVED, each), True, False, lambda: world, is_new_unit=True) for each in made]
        key = tuple((each.cell, each.new) for each in changes)
        if key not in known:
            known[key] = dict(self._told(sayer, changes, end))
        if end.skipped == since.skipped:
            return known[key]
        return {**known[key], sayer.voice.say(P.RESTS_ON_UNKNOWN, what=sayer.voice.title(end.skipped)): False}

    def _told(self, sayer: Sayer, changes: list[Change], end: Line) -> Iterator[tuple[str, bool]]:
        teller, voice = ChangeTeller(sayer), sayer.voice
        for change in net(changes):
            if not change.is_new_unit and teller.notice(change) is not Notice.TOLD:
                continue
            for _, told in teller.happenings([change]):
                if isinstance(told, Move) and isinstance(told.start, str) and told.end is not None:
                    told = voice.say(P.LEAVES_HEX, unit=voice.unit(change.owner), hex=voice.hex(told.start))
                yield capitalised(teller.told(told)), not self._is_enemys(change.cell, end)

    def _is_enemys(self, cell: Cell, end: Line) -> bool:
        owner = peek(end.world, (SIDE, cell[1])) if cell[0] == HEX or owner_kind(end.world, cell) else cell[1]
        return owner != self.side and owner in self.sayer.program.schema.sides.members


def _notes(found: Forecast) -> Iterator[P]:
    if not found.is_exact:
        yield P.IS_ESTIMATE
    if found.is_redealt:
        yield P.IS_GUESSED
    if found.has_declined:
        yield P.IF_ALL_DECLINE
    if found.has_guessed:
        yield P.CHOICES_AT_RANDOM
    if not found.hazards.isdisjoint({Hazard.UNSEEN, Hazard.BY_HAND}):
        yield P.UNSEEN_LEFT_OUT


def _percent(p: Fraction, is_exact: bool, voice: Voice) -> str:
    """Only a certainty is 100%."""
    whole = round(p * 100)
    figure = "<1" if whole == 0 else ">99" if whole == 100 and p < 1 else f"{'' if is_exact else '≈'}{whole}"
    return voice.say(Phrase.CHANCE, percent=figure)
