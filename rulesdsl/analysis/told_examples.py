"""Plays a rulebook's examples, and tells each in the game's words: what it sets up, and what then happens."""

import collections
import itertools
from collections.abc import Iterator, Sequence

from rulesdsl.analysis.assertions import Examiner
from rulesdsl.analysis.examples import example_setups
from rulesdsl.base.diagnostics import RulesError
from rulesdsl.book.model import Example
from rulesdsl.book.types import Plain
from rulesdsl.engine import events
from rulesdsl.engine.machine import Machine
from rulesdsl.engine.program import Mode, Start
from rulesdsl.engine.worlds import TracedWorld
from rulesdsl.kernel.values import Value
from rulesdsl.kernel.world import HEX, KIND, owner_kind
from rulesdsl.play.session import Session
from rulesdsl.play.telling.chronicle import Seen
from rulesdsl.play.telling.entries import Entry, Tone
from rulesdsl.play.telling.narrator import Narrator
from rulesdsl.project.project import Project
from rulesdsl.wording.catalogue import UNTRANSLATED, Catalogue
from rulesdsl.wording.phrases import Phrase


class ExampleTeller:
    def __init__(self, project: Project, catalogue: Catalogue = UNTRANSLATED) -> None:
        self._program, self._catalogue = project.program(Mode(traced=True, examples=True)), catalogue
        self._entries = dict(zip(map(id, project.book.examples), self._program.compiled.examples, strict=True))
        self._setup_of = example_setups(project)

    def tell(self, example: Example, most: int) -> list[Entry]:
        """Its first entries, and one more if there are more. Nothing, if it fails or runs no flowchart."""
        try:
            narrator = Narrator(self._played(example), catalogue=self._catalogue)
        except RulesError:
            return []
        entries: list[Entry] = []
        supposed: list[Entry] = []  # it is told only if something comes of it
        for is_set_up, group in itertools.groupby(narrator.chronicle.seen, _is_set_up):
            if is_set_up:
                supposed += _supposed(narrator, list(group))
            elif told := narrator.tell(list(group)):
                entries += [*supposed, *told]
                supposed = []
            if len(entries) > most:
                break
        return entries[: most + 1]

    def _played(self, example: Example) -> Session:
        program = self._program
        start = Start(program, program.base_world(self._setup_of(example)), (self._entries[id(example)], None))
        world = program.world(start.base)
        assert isinstance(world, TracedWorld)
        Examiner(str(example.about)).run(Machine(program, world, start.frame))
        return Session.retracing(start, world.trace)


def _is_set_up(seen: Seen) -> bool:
    return seen.call is None and not isinstance(seen.event, events.Called)


def _supposed(narrator: Narrator, history: Sequence[Seen]) -> Iterator[Entry]:
    status, world = narrator.status, narrator.session.world
    voice, schema = status.voice, world.base.schema
    about: dict[Value, list[str]] = collections.defaultdict(list)
    latest = {each.event.cell: each.event for each in history if isinstance(each.event, events.Changed)}
    for change in latest.values():
        key, owner = change.cell
        kind = owner_kind(world, change.cell)
        slot = schema.slot_at(change.cell, kind)
        if key == HEX:
            about[owner].append(voice.say(Phrase.IN_HEX, hex=voice.hex(str(change.new))) if change.new else "")
        elif slot and status.is_shown(slot, kind) and (slot.kind or not kind):
            about[owner].append(status.setting(slot, change.new, kind))
    for owner, said in about.items():
        who = (
            "" if owner is None else voice.unit(str(owner)) if world[KIND, owner] else voice.value(owner, Plain.UNKNOWN)
        )
        if any(said):
            yield Entry(voice.sentence(voice.say(Phrase.SUPPOSE, what=voice.topic(who, voice.series(said)))), Tone.NOTE)
