"""Tells the changes to counters, maps and set-ups in the game's words."""

import collections
import functools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import attrs

from rulesdsl.analysis.diff.comparison import Comparison
from rulesdsl.analysis.diff.observed.scenarios import SetUpChange
from rulesdsl.analysis.diff.observed.scenarios import SetUpPart as Part
from rulesdsl.analysis.diff.set_ups import compare_set_ups
from rulesdsl.book.schema import ScenarioName, Slot
from rulesdsl.book.types import ListOf, Plain, Type
from rulesdsl.engine.program import Mode
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.values import Home, Value, name_of
from rulesdsl.kernel.world import ABSENT, HEX, REMOVED, SIDE, Absent
from rulesdsl.play.telling.unit_names import sayer_for
from rulesdsl.render.appearance import Looks
from rulesdsl.render.errata.hex_map import MapMarks, map_figure
from rulesdsl.render.errata.model import Block, Entry, Figure, paragraph, sentences
from rulesdsl.wording.catalogue import UNTRANSLATED, Catalogue
from rulesdsl.wording.errata_phrases import ErrataPhrase as E
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.rule_phrases import RulePhrase
from rulesdsl.wording.voice import Voice, in_sentence

_TOPICS = (E.COUNTERS, E.MAP, E.SET_UP)
_OF_THE_MAP = (
    Part.MAP,
    Part.LAYOUT,
    Part.OUTLINE,
    Part.TERRAIN,
    Part.FEATURES,
    Part.ELEVATION,
    Part.HEXSIDE,
    Part.AREA,
)


class SetUpList(NamedTuple):
    """The changes on one topic that the same scenarios have."""

    topic: E
    scenarios: tuple[str, ...]
    caption: str  # empty if the game has only one scenario
    lines: list[str]
    changes: list[SetUpChange]


class SetUpTeller:
    def __init__(self, comparison: Comparison, catalogue: Catalogue = UNTRANSLATED) -> None:
        self._comparison, self._schema = comparison, comparison.new.schema
        self._errata = compare_set_ups(comparison.old, comparison.new, comparison.versions)
        self._voice = Voice(self._schema, catalogue=catalogue)

    def lists(self) -> Iterator[SetUpList]:
        """What more scenarios share comes first."""
        found: dict[tuple[E, tuple[str, ...]], list[SetUpChange]] = collections.defaultdict(list)
        for change, scenarios in self._errata.changes.items():
            found[self._topic(change), scenarios].append(change)
        for topic, scenarios in sorted(found, key=lambda it: (_TOPICS.index(it[0]), -len(it[1]))):
            changes = found[topic, scenarios]
            lines = _Sentences(self._voice_in(scenarios[0]), self._earlier_voice(scenarios[0])).of(changes)
            yield SetUpList(topic, scenarios, self._caption(scenarios), lines, changes)

    def entries(self) -> Iterator[Entry]:
        lists, voice, errata = list(self.lists()), self._voice, self._errata
        for topic in _TOPICS:
            if own := [each for each in lists if each.topic is topic]:
                declared = [self._schema.scenarios[name] for each in own for name in each.scenarios]
                names = {topic.value, *(it for each in declared for it in self._names_of(each))}
                blocks = tuple(block for each in own for block in self._blocks(each))
                yield Entry("", voice.say(topic), blocks, names=frozenset(names))
        whole = {E.SCENARIO_ADDED: errata.added, E.SCENARIO_REMOVED: errata.removed}
        told = [
            (phrase, it) for phrase, each in (whole | {E.SCENARIO_UNREAD: errata.unreadable}).items() for it in each
        ]
        if told:
            lines = [voice.sentence(voice.say(phrase, scenario=self._quoted(each))) for phrase, each in told]
            names = {E.SCENARIOS.value, *(name for _, each in told for name in self._names_of(each))}
            yield Entry("", voice.say(E.SCENARIOS), tuple(sentences(lines)), names=frozenset(names))

    def _blocks(self, told: SetUpList) -> Iterator[Block]:
        if told.caption:
            yield paragraph(told.caption, style="caption")
        yield from sentences(told.lines)
        if figure := self._figure(told):
            yield figure

    def _figure(self, told: SetUpList) -> Figure | None:
        """On the map of the first of its scenarios."""
        board = self._errata.setups[told.scenarios[0]][1].board
        marks = _marks(told.changes)
        if board is None or told.topic is E.COUNTERS or not (marks.hexes or marks.hexsides or marks.moves):
            return None
        looks = Looks(self._comparison.new.program(Mode(traced=True)), self._world(told.scenarios[0]))
        caption = self._voice.say(E.MAP_CAPTION if told.topic is E.MAP else E.SET_UP_CAPTION)
        return map_figure(board, marks, looks, self._voice, caption)

    def _topic(self, change: SetUpChange) -> E:
        if change.part in _OF_THE_MAP:
            return E.MAP
        if change.part is Part.NAME:
            return E.COUNTERS if change.kind else E.SET_UP if change.owner in self._schema.sides.members else E.MAP
        kind = self._schema.kinds.get(change.kind or "")
        slot = self._schema.slot_at(change.cell, change.kind) if change.part is Part.VALUE else None
        is_printed = slot is not None and slot.kind is not None and not slot.marker
        return E.COUNTERS if (change.part is Part.UNIT or is_printed) and (not kind or kind.placed) else E.SET_UP

    def _caption(self, scenarios: Sequence[str]) -> str:
        declared, voice = self._schema.scenarios, self._voice
        if len(scenarios) == len(declared):
            return voice.say(E.IN_EVERY_SCENARIO) if len(declared) > 1 else ""
        return voice.say(E.IN_SCENARIOS, scenarios=voice.listed(self._quoted(declared[each]) for each in scenarios))

    def _quoted(self, scenario: ScenarioName) -> str:
        return self._voice.say(Phrase.QUOTED, text=self._voice.title(scenario.name, scenario.about))

    def _names_of(self, scenario: ScenarioName) -> tuple[str, ...]:
        return scenario.name, scenario.about.title, self._voice.translated(scenario.about.title)

    def _world(self, scenario: str) -> RunWorld:
        program = self._comparison.new.program(Mode(traced=True))
        return RunWorld(program.base_world(self._errata.setups[scenario][1]))

    def _voice_in(self, scenario: str) -> Voice:
        program = self._comparison.new.program(Mode(traced=True))
        return sayer_for(program, functools.cache(lambda: self._world(scenario)), self._voice.catalogue).voice

    def _earlier_voice(self, scenario: str) -> Voice:
        """For what is gone. It has the new version's names for things, and the old one's for units."""
        old, catalogue = self._comparison.old, self._voice.catalogue

        def called(unit: str) -> str | None:
            program = old.program(Mode(traced=True))
            world = RunWorld(program.base_world(self._errata.originals[scenario]))
            return sayer_for(program, lambda: world, catalogue).voice.called(unit)

        return Voice(self._comparison.versions.old.schema, self._errata.setups[scenario][0].names, catalogue, called)


def _marks(changes: Sequence[SetUpChange]) -> MapMarks:
    hexes, hexsides, moves = list[Any](), list[Any](), list[Any]()
    for each in changes:
        if each.part in (Part.TERRAIN, Part.FEATURES, Part.ELEVATION) or each.key.startswith(Home.HEX):
            hexes.append(each.owner)
        elif each.part is Part.HEXSIDE or each.key.startswith(Home.HEXSIDE):
            hexsides.append(each.owner)
        elif each.part in (Part.AREA, Part.OUTLINE):
            old, new = (set(it if isinstance(it, tuple) else ()) for it in (each.old, each.new))
            hexes += old ^ new
        elif each.key == HEX:
            ends = [it for it in (each.old, each.new) if isinstance(it, str)]
            hexes += ends
            moves += [tuple(ends)] if len(ends) == 2 else []
    return MapMarks(frozenset(hexes), frozenset(hexsides), tuple(dict.fromkeys(moves)))


def value_change(voice: Voice, what: str, old: str | None, new: str | None) -> str:
    phrase = E.VALUE_GIVEN if old is None else E.VALUE_DROPPED if new is None else E.VALUE_CHANGED
    return voice.say(phrase, what=what, old=old, new=new)


@attrs.frozen
class _Sentences:
    voice: Voice
    earlier: Voice

    def of(self, changes: Sequence[SetUpChange]) -> list[str]:
        """All the changes to one thing make one sentence, and things that changed alike share it."""
        voice = self.voice
        by_subject: dict[str | int, list[str]] = collections.defaultdict(list)
        for number, change in enumerate(changes):
            subject, comment = self._told(change)
            by_subject[subject or number].append(comment)
        alike: dict[str, list[str]] = collections.defaultdict(list)
        for who, comments in by_subject.items():
            alike[voice.statements(comments)] += [who] if isinstance(who, str) else []
        return [voice.sentence(voice.topic(voice.listed(subjects), comment)) for comment, subjects in alike.items()]

    def _told(self, change: SetUpChange) -> tuple[str, str]:
        """What it befalls, or nothing if the comment is a sentence by itself; and that comment."""
        voice, owner, chart = self.voice, str(change.owner), self.voice.schema.terrain
        terrain: Type = chart.type if chart else Plain.UNKNOWN
        match change.part:
            case Part.TERRAIN:
                return voice.hex(owner), self._changed(voice.say(RulePhrase.TERRAIN), change, terrain)
            case Part.ELEVATION:
                return voice.hex(owner), self._changed(voice.say(RulePhrase.ELEVATION), change, Plain.INT)
            case Part.FEATURES:
                return voice.hex(owner), self._terrains(change, terrain)
            case Part.HEXSIDE:
                return self._hexside(owner), self._terrains(change, terrain)
            case Part.AREA:
                area = voice.say(E.AREA, name=voice.say(Phrase.QUOTED, text=owner))
                return area, self._area(change)
            case Part.VALUE:
                return self._cell(change)
            case Part.UNIT if isinstance(change.old, str) and isinstance(change.new, str):
                kinds = self.earlier.kind(change.old), voice.kind(change.new)
                return voice.unit(owner), value_change(voice, voice.say(RulePhrase.KIND), *kinds)
        return "", self._whole(change)

    def _whole(self, change: SetUpChange) -> str:
        voice, owner = self.voice, str(change.owner)
        match change.part, change.old, change.new:
            case Part.MAP, (was_columns, was_rows), (columns, rows):
                return voice.say(E.MAP_RESIZED, old_columns=was_columns, old_rows=was_rows, columns=columns, rows=rows)
            case Part.MAP, _, (columns, rows):
                return voice.say(E.MAP_ADDED, columns=columns, rows=rows)
            case Part.MAP, _, _:
                return voice.say(E.MAP_REMOVED)
            case Part.OUTLINE, tuple(gone), tuple(come):
                told = ((E.HEXES_OMITTED, gone), (E.HEXES_RESTORED, come))
                return voice.statements(
                    [voice.say(it, hexes=voice.value(at, ListOf(Plain.HEX))) for it, at in told if at]
                )
            case Part.UNIT, Absent(), _:
                return voice.topic(voice.say(E.ROW_ADDED, name=voice.unit(owner)), self._description(change))
            case Part.UNIT, _, _:
                place = dict(change.given).get(HEX)
                where = voice.say(Phrase.IN_HEX, hex=self.earlier.hex(str(place))) if place else ""
                return voice.say(E.ROW_REMOVED, name=voice.aside(self.earlier.unit(owner), where))
            case Part.ORDER, _, tuple(units):
                return voice.say(
                    E.REORDERED, kind=voice.kind(owner), units=voice.series(map(voice.unit, map(str, units)))
                )
            case Part.NAME, _, _:
                was, now = (self._name(each, change) for each in (self.earlier, voice))
                return voice.say(E.RENAMED, old=was, new=now)
            case Part.FACT, _, _:
                return self._fact(change)
        return voice.say(E.MAP_RELAID)

    def _name(self, voice: Voice, change: SetUpChange) -> str:
        owner = str(change.owner)
        if change.kind:
            return voice.unit(owner)
        return voice.side(owner) if owner in voice.schema.sides.members else voice.hex(owner)

    def _description(self, change: SetUpChange) -> str:
        voice, slots = self.voice, self.voice.schema.kinds[str(change.kind)].slots

        def told(slot: Slot, value: Value) -> str:
            if slot.key == HEX:
                return voice.say(Phrase.IN_HEX, hex=voice.hex(str(value))) if value else ""
            if slot.key == SIDE:
                return voice.value(value, slot.type)
            what = voice.say(Phrase.OUT_OF_PLAY) if slot.key == REMOVED else voice.noun(slot, change.kind)
            if isinstance(value, bool):
                return what if value else ""
            return voice.say(Phrase.KEY, name=what, value=voice.value(value, slot.type))

        return voice.series(told(slots[name_of(key)], value) for key, value in change.given)

    def _fact(self, change: SetUpChange) -> str:
        voice = self.earlier if change.new is ABSENT else self.voice
        fact, asked = voice.schema.signatures[change.key], change.owner if isinstance(change.owner, tuple) else ()
        arguments = voice.series(voice.value(it, each.type) for it, each in zip(asked, fact.parameters, strict=False))
        return self._changed(voice.aside(in_sentence(voice.title(change.key)), arguments), change, fact.result)

    def _cell(self, change: SetUpChange) -> tuple[str, str]:
        voice, owner, old, new = self.voice, str(change.owner), change.old, change.new
        slot = voice.schema.slot_at(change.cell, change.kind)
        assert slot
        what = voice.say(E.SIDE) if slot.key == SIDE else voice.noun(slot, change.kind)
        if slot.home is Home.STATE:
            subject = voice.member(slot.per, owner) if slot.per else ""
        else:
            subject = {Home.UNIT: voice.unit, Home.HEX: voice.hex, Home.HEXSIDE: self._hexside}[slot.home](owner)
        if slot.key == HEX:
            phrase = E.TAKEN_OFF_MAP if not isinstance(new, str) else E.MOVED if isinstance(old, str) else E.PUT_ON_MAP
            return subject, voice.say(phrase, old=self.earlier.hex(str(old)), new=voice.hex(str(new)))
        if slot.key == REMOVED:
            return subject, voice.say(E.STARTS_OUT if new else E.STARTS_IN)
        if slot.marker and isinstance(old, bool) and isinstance(new, bool):
            return subject, voice.say(E.NOW_MARKED if new else E.NOT_MARKED, what=voice.say(Phrase.QUOTED, text=what))
        return subject, self._changed(what, change, slot.type)

    def _changed(self, what: str, change: SetUpChange, type_: Type) -> str:
        old = None if change.old is ABSENT else self.earlier.value(change.old, type_)
        new = None if change.new is ABSENT else self.voice.value(change.new, type_)
        return value_change(self.voice, what, old, new)

    def _terrains(self, change: SetUpChange, terrain: Type) -> str:
        old, new = (each if isinstance(each, tuple) else () for each in (change.old, change.new))
        gone, come = tuple(it for it in old if it not in new), tuple(it for it in new if it not in old)
        told = ((E.LOSES, self.earlier, gone), (E.GAINS, self.voice, come))
        said = [voice.say(phrase, terrain=voice.value(it, ListOf(terrain))) for phrase, voice, it in told if it]
        return self.voice.statements(said)

    def _area(self, change: SetUpChange) -> str:
        if change.new is ABSENT:
            return self.voice.say(E.AREA_REMOVED)
        if change.old is ABSENT:
            return self.voice.say(E.AREA_ADDED, hexes=self.voice.value(change.new, ListOf(Plain.HEX)))
        return self._terrains(change, Plain.HEX)

    def _hexside(self, hexside: str) -> str:
        a, _, b = hexside.partition("-")
        return self.voice.say(E.HEXSIDE, a=a, b=b)
