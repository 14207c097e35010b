"""Works out what goes with each passage: the aids, examples and readings that cite it, and what layers changed."""

import collections
from collections.abc import Iterable, Mapping, Sequence

import attrs

from rulesdsl.base.citations import chapter_of
from rulesdsl.book.model import Example
from rulesdsl.formats.prose.markdown import Tag, nodes_in
from rulesdsl.formats.prose.passages import Passages
from rulesdsl.render.aids.contents import Aid, Contents
from rulesdsl.render.aids.rules_in_force import Alteration, Provision, alterations_of, by_host, provisions_of

NOWHERE = ""  # the home of what belongs to no one passage


@attrs.frozen
class WorkedExample:
    example: Example
    anchor: str


Exhibit = Aid | WorkedExample


@attrs.define
class Attached:
    """Mutable."""

    shown: list[Exhibit] = attrs.field(factory=list)  # in full, here alone
    linked: list[Exhibit] = attrs.field(factory=list)
    readings: list[str] = attrs.field(factory=list)  # the other passages with a reading that cites this one
    changed_by: list[str] = attrs.field(factory=list)  # the layers that alter a rule of it which no aid shows


class Attachments:
    def __init__(self, contents: Contents, passages: Passages) -> None:
        self._passages = passages
        self._attached: dict[str, Attached] = collections.defaultdict(Attached)
        self.provisions: Mapping[str, Sequence[Provision]] = by_host(provisions_of(contents.book, contents.checked))
        self.alterations = list(dict.fromkeys(alterations_of(contents.checked.symtab.stack)))
        for aid in contents.aids.values():
            parts = self.provisions[aid.host] if aid.name == aid.host else ()
            cites = self._with_passages([*aid.about.cites, *(cite for part in parts for cite in part.about.cites)])
            is_scattered = not self._with_passages(aid.about.cites) and len(set(map(chapter_of, cites))) > 1
            self._attach(aid, [NOWHERE, *cites] if is_scattered else cites)
        for number, example in enumerate(contents.book.examples, 1):
            if not example.retired:
                self._attach(WorkedExample(example, f"example-{number}"), self._with_passages(example.about.cites))
        self._attach_readings()
        for each in self.alterations:
            for cite in self.rules_of(each) if each.host not in contents.aids else ():
                self._attached[cite].changed_by.append(each.layer)

    def of(self, cite: str) -> Attached:
        return self._attached[cite]

    def rules_of(self, alteration: Alteration) -> list[str]:
        """The passages that the altered declaration cites, as its layer has it."""
        own = (each for each in self.provisions[alteration.host] if each.about.layer == alteration.layer)
        return self._with_passages(cite for each in own for cite in each.about.cites) if alteration.host else []

    def _with_passages(self, cites: Iterable[str]) -> list[str]:
        return [cite for cite in dict.fromkeys(cites) if cite in self._passages]

    def _attach(self, exhibit: Exhibit, cites: Sequence[str]) -> None:
        home, *others = cites or [NOWHERE]
        self._attached[home].shown.append(exhibit)
        for cite in others:
            self._attached[cite].linked.append(exhibit)

    def _attach_readings(self) -> None:
        for passage in self._passages.values():
            readings = [node for node in nodes_in(self._passages.body(passage)) if node.tag is Tag.READING]
            for cite in self._with_passages(node.value for node in nodes_in(readings) if node.tag is Tag.CITATION):
                if cite != passage.id:
                    self._attached[cite].readings.append(passage.id)
