"""The headings of a log: which turn, phase or chit an event belongs to."""

from collections.abc import Callable, Sequence

import attrs

from rulesdsl.book.schema import About
from rulesdsl.book.vocabulary import Verb
from rulesdsl.engine.sites import Site
from rulesdsl.play.telling.chronicle import Chronicle, Seen
from rulesdsl.play.telling.entries import Entry, Tone
from rulesdsl.play.telling.sayer import Sayer, subjects_at
from rulesdsl.wording.voice import capitalised


@attrs.frozen
class HeadingTeller:
    sayer: Sayer
    chronicle: Chronicle
    phases_around: Callable[[Site], Sequence[tuple[str, About]]]  # from the outermost in, by their subjects

    def heading(self, seen: Seen) -> Entry | None:
        """Of the phase, or the flowchart with a heading, that an event is in."""
        for inside in (seen, *seen.calls()):
            setting = self.chronicle.setting(inside)
            if inside.phase:
                return self.phase(inside.phase, inside)
            site = inside.call and inside.call.event.site
            if site and (worded := self.sayer.say(site.routine, Verb.HEADING, setting)):
                return Entry(capitalised(worded), Tone.HEADING, site.about.cites, moment=seen.moment)
        return None

    def phase(self, site: Site, seen: Seen) -> Entry:
        voice, setting, schema = self.sayer.voice, self.chronicle.setting(seen), self.sayer.program.schema
        worded = self.sayer.say(subjects_at(site)[0], Verb.HEADING, setting)
        if worded is None:
            signature = schema.signatures.get(site.routine)
            given = (
                [setting.names.get(it.name) for it in signature.parameters if it.type == schema.sides]
                if signature
                else []
            )
            sides = [voice.side(each) for each in given if isinstance(each, str)]
            whole = self.sayer.say(subjects_at(site)[-1], Verb.HEADING, setting)
            titles = [voice.title(subject, about) for subject, about in self.phases_around(site)]
            worded = voice.path([whole, titles[-1]] if whole else [*sides, *titles])
        return Entry(capitalised(worded), Tone.HEADING, site.about.cites, moment=seen.moment)
