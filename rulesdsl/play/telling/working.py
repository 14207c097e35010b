"""The working of a rule in words: modifiers, table cells, facts, shifts and answers."""

from collections.abc import Iterator, Sequence

import attrs

from rulesdsl.base.numbers import Number
from rulesdsl.book.schema import Signature
from rulesdsl.book.types import EnumType, KindType, Plain, Type, innermost
from rulesdsl.book.vocabulary import NEGATED, Verb
from rulesdsl.engine import events
from rulesdsl.engine.sites import Site
from rulesdsl.kernel.values import Value
from rulesdsl.play.telling.sayer import Sayer, Setting, World, arguments_of
from rulesdsl.wording.messages import Message, message_of
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.voice import signed


@attrs.frozen
class Tally:
    """A modifier list, with the lines of the lists that it adds up in place of their totals."""

    event: events.Modified
    lines: tuple[tuple[events.Modified, Site, Number], ...]

    @property
    def matters(self) -> bool:
        return any(amount for _, _, amount in self.lines)


@attrs.frozen
class WorkingTeller:
    sayer: Sayer

    def tallies(self, lists: Sequence[events.Modified]) -> list[Tally]:
        """Of lists in the order that they were added up, those that are not part of a later one. Each comes once."""
        sublists, found = self.sayer.program.schema.vocabulary.sublists, list[Tally]()
        for event in lists:
            lines: list[tuple[events.Modified, Site, Number]] = []
            for site, amount in reversed(event.lines):
                inner = sublists.get((event.site.routine, site.about.title))
                part = next(
                    (it for it in reversed(found) if (it.event.site.routine, it.event.total) == (inner, amount)), None
                )
                if part:
                    found.remove(part)
                lines[:0] = part.lines if part else [(event, site, amount)]
            found.append(Tally(event, tuple(lines)))
        return [each for each in dict.fromkeys(found) if not self.is_hidden(each.event.site)]

    def is_hidden(self, site: Site) -> bool:
        return bool(self.sayer.program.schema.vocabulary.hides(site.declared))

    def given(self, tally: Tally, world: World) -> str | None:
        """Its total in the rulebook's own words. Empty if they keep it out of the log."""
        event = tally.event
        setting = self._setting(event.site, event.arguments, world).knowing(result=event.total)
        return self.sayer.say(event.site.declared, Verb.GIVES, setting)

    def total(self, tally: Tally, world: World) -> str:
        """With the lines that came to something."""
        voice, event = self.sayer.voice, tally.event
        total = self.given(tally, world) or voice.topic(voice.title(event.site.declared), signed(event.total))
        return voice.aside(total, self.parts(tally, world))

    def parts(self, tally: Tally, world: World) -> str:
        return self.sayer.voice.series(self.line(*line, world) for line in tally.lines if line[2])

    def line(self, event: events.Modified, site: Site, amount: Number, world: World) -> str:
        voice, routine, label = self.sayer.voice, event.site.declared, site.about.title
        worded = self.sayer.say(
            routine, Verb.LABEL, self._setting(site, event.arguments, world).knowing(amount=amount), label
        )
        sayings = self.sayer.program.schema.vocabulary.sayings(routine, Verb.LABEL, label)
        if worded and any("amount" in saying.holes for saying in sayings):
            return worded
        return voice.say(Phrase.KEY, name=worded or voice.translated(label), value=signed(amount))

    def note(self, event: events.LookedUp | events.Judged | events.Shifted, world: World) -> str:
        voice = self.sayer.voice
        if isinstance(event, events.Shifted):
            start, end = (self._member(each, event) for each in (event.start, event.end))
            return voice.say(Phrase.SHIFTS, start=start, by=signed(event.by), end=end) if event.by else ""
        signature = self._signature(event.site)
        if signature is None or self.is_hidden(event.site):
            return ""
        arguments = event.arguments if isinstance(event, events.Judged) else [value for _, value in event.arguments]
        setting = self._setting(event.site, arguments, world).knowing(result=event.value)
        if isinstance(event.value, bool) and (
            stated := self.sayer.say(signature.name, Verb.HOLDS, setting, "" if event.value else NEGATED)
        ):
            return stated
        value = self.sayer.result(signature, setting)
        if isinstance(event, events.Judged) and not isinstance(message_of(event.prompt), Message):
            question = self.sayer.say(signature.name, Verb.ASKS, setting) or voice(message_of(event.prompt))
            return voice.say(Phrase.ANSWERED, question=question, answer=value)
        title, keys = voice.title(signature.name).removesuffix("?"), self.keys(signature, arguments)
        return voice.say(Phrase.READ_OFF, table=title, keys=keys, value=value) if keys else voice.topic(title, value)

    def looked_up(self, event: events.LookedUp, world: World) -> str:
        """The name of what a table gave."""
        signature = self._signature(event.site)
        assert signature is not None
        setting = self._setting(event.site, [value for _, value in event.arguments], world)
        return self.sayer.result(signature, setting.knowing(result=event.value))

    def keys(self, signature: Signature, arguments: Sequence[Value]) -> str:
        """The row and column of a table, and any other key."""
        return self.sayer.voice.listed(self._keys(signature, arguments))

    def _keys(self, signature: Signature, arguments: Sequence[Value]) -> Iterator[str]:
        voice, is_only = self.sayer.voice, len(signature.parameters) == 1
        for parameter, value in zip(signature.parameters, arguments, strict=False):
            name, said = voice.term(signature.name, parameter.name), voice.value(value, parameter.type)
            is_nameless = voice.worded_term(signature.name, parameter.name) == ""
            if isinstance(value, bool):
                yield name if value else voice.say(Phrase.KEY_DENIED, name=name)
            elif is_nameless or name.casefold() in said.casefold() or _speaks_for_itself(parameter.type, is_only):
                yield said
            else:
                yield voice.say(Phrase.KEY, name=name, value=said)

    def finds_a_column(self, event: events.LookedUp | events.Judged | events.Shifted) -> bool:
        """Whether it reads a table by odds, whose column and modified roll a player could not tell from the dice."""
        signature = self._signature(event.site) if isinstance(event, events.LookedUp) else None
        return signature is not None and any(each.type is Plain.ODDS for each in signature.parameters)

    def _member(self, member: str, event: events.Shifted) -> str:
        enums = self.sayer.program.schema.enums.values()
        shifted = next((it.type for it in enums if {event.start, event.end} <= set(it.type.members)), Plain.UNKNOWN)
        return self.sayer.voice.value(member, shifted)

    def _signature(self, site: Site) -> Signature | None:
        return self.sayer.program.schema.signatures.get(site.declared)

    def _setting(self, site: Site, arguments: Sequence[Value], world: World) -> Setting:
        return Setting(arguments_of(self._signature(site), arguments), world)


def _speaks_for_itself(type_: Type, is_only_key: bool) -> bool:
    inner = innermost(type_)
    return isinstance(inner, KindType) or (is_only_key and isinstance(inner, EnumType))
