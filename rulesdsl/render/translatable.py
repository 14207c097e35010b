"""Lists the texts of a rulebook that a player can be shown.

Whatever is the same in every game, as a name, a diagram or an aid is, is worded once with a catalogue that takes down
what it is asked for. So the list cannot differ from what is looked up.
"""

import contextlib
from collections.abc import Iterator

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.book import code, model
from rulesdsl.book.types import Plain, without_none
from rulesdsl.book.vocabulary import Verb, unescaped
from rulesdsl.formats.po_files import Entry
from rulesdsl.formats.prose.passages import translatable
from rulesdsl.formats.prose.sections import Passage
from rulesdsl.kernel.setup import Setup
from rulesdsl.project.project import Project
from rulesdsl.render.aids.contents import Contents
from rulesdsl.render.aids.page import page
from rulesdsl.render.flow.diagram import diagram_of
from rulesdsl.render.rulebook.page import living_rulebook
from rulesdsl.wording.catalogue import Catalogue
from rulesdsl.wording.voice import Voice, template_of

_NAMES = (Verb.NAME, Verb.MEMBER, Verb.TERM, Verb.GROUP, Verb.SEARCH)  # these take no holes


def texts_of(project: Project) -> list[Entry]:
    """Raises RulesError."""
    heard = _Listener()
    book, voice = project.book, Voice(project.book.schema, catalogue=heard)
    _words(book, heard)
    _declarations(book, voice, heard)
    for name in book.schema.scenarios:
        heard.note = f"scenario {name}"
        _scenario(project.scenario(name), book, heard)
    for section in project.passages.sections:
        heard.note = f"passage @{section.id}" if isinstance(section, Passage) else f"chapter {section.title}"
        for text in translatable(section):
            heard.gettext(text)
    for name, routine in book.routines.items():
        if isinstance(routine, model.Flowchart | model.Menu) and name in book.schema.signatures:
            heard.note = f"the diagram of {name}"
            diagram_of(book, name, voice=voice)
    heard.note = "the player aids"
    page(Contents(book, project.checked, voice=voice), project.passages)
    heard.note = "the living rulebook"
    with contextlib.suppress(RulesError):  # examples that cannot be run say nothing
        living_rulebook(project, voice=voice)
    return list(heard.entries.values())


class _Listener(Catalogue):
    def __init__(self) -> None:
        super().__init__()
        self.entries: dict[str, Entry] = {}
        self.note = ""

    def gettext(self, message: str) -> str:
        if any(map(str.isalpha, message)):
            self.entries.setdefault(message, Entry(message, note=self.note))
        return message

    def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
        if not (msgid1 in self.entries and self.entries[msgid1].plural):
            self.entries[msgid1] = Entry(msgid1, msgid2, note=self.note)
        return msgid1 if n == 1 else msgid2


def _words(book: model.Book, heard: _Listener) -> None:
    for (subject, verb, key), sayings in book.schema.vocabulary.clauses.items():
        heard.note = f"words {subject or 'rulebook'}: {verb} {key}".rstrip()
        for saying in sayings:
            if saying.plural:
                heard.ngettext(saying.text, saying.plural, 1)
            else:
                heard.gettext(unescaped(saying.text) if verb in _NAMES else saying.text)
    heard.note = "within a text of some words"
    _texts(tuple(each.holes for each in book.sayings), heard)


def _declarations(book: model.Book, voice: Voice, heard: _Listener) -> None:
    schema = book.schema
    heard.note = "a title"
    for about in [each.about for each in schema.layers] + [each.about for each in schema.scenarios.values()]:
        heard.gettext(about.title)
    heard.note = "a side"
    for side in schema.sides.members:
        voice.side(side)
    for name, enum in schema.enums.items():
        heard.note = f"enum {name}"
        voice.kind(name)
        for member in enum.type.members:
            voice.member(enum.type, member)
            for column in enum.attributes.values():
                voice.value(column.values[member], column.type)
    for kind in schema.kinds.values():
        heard.note = f"kind {kind.name}"
        voice.kind(kind.name)
        for slot in kind.slots.values():
            heard.note = f"{slot.kind or kind.name}.{slot.name}"
            voice.noun(slot, kind.name)
    for slot in (*schema.states.values(), *schema.hex_markers.values(), *schema.hexside_markers.values()):
        heard.note = schema.subjects_of(slot, None)[0]
        voice.noun(slot)
    heard.note = "a starting value"
    _texts(tuple(book.starts.values()), heard)
    for name, routine in book.routines.items():
        heard.note = f"{routine.signature.form} {name}"
        _routine(schema.declared_name(name), routine, voice, heard)


def _routine(name: str, routine: model.Routine, voice: Voice, heard: _Listener) -> None:
    voice.title(name, routine.signature.about)
    for parameter in routine.signature.parameters:
        voice.term(name, parameter.name)
    match routine:
        case model.Flowchart() | model.Menu():
            for step in model.steps_of(routine):
                voice.title(f"{name}.{step.name}", step.about)
        case model.Modifiers():
            for line in routine.lines:
                if not voice.schema.vocabulary.sayings(name, Verb.LABEL, line.label):
                    heard.gettext(line.label)
        case model.Table():
            for entry in routine.entries:
                voice.value(entry.value, routine.signature.result)
        case model.Define(asks=code.Node() as asks):
            _texts(asks, heard)
    _texts(routine.inputs if isinstance(routine, model.Table) else routine, heard)


def _texts(part: object, heard: _Listener) -> None:
    for text in _texts_in(part):
        heard.gettext(text)


def _texts_in(part: object) -> Iterator[str]:
    for node in code.walk(part):
        match node:
            case code.Format(parts=(str(text),)):
                yield text
            case code.Format(parts=parts):
                yield template_of(tuple(each if isinstance(each, str) else None for each in parts))
            case code.Literal(value=str(text)) if without_none(node.type) is Plain.TEXT:
                yield text


def _scenario(setup: Setup, book: model.Book, heard: _Listener) -> None:
    voice = Voice(book.schema, setup.names, heard)
    for name in (setup.title, *filter(None, setup.names.values())):
        heard.gettext(name)
    for unit in setup.units:
        voice.unit(unit)
    for cell, value in setup.cells.items():
        slot = book.schema.slot_at(cell, setup.units.get(str(cell[1])))
        if slot and without_none(slot.type) is Plain.TEXT:
            voice.value(value, slot.type)
