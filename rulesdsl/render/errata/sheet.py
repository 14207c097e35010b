"""Builds an errata sheet: sorts the changes by verdict, and puts each under the rule that it belongs to."""

import collections
import functools
from collections.abc import Iterable, Iterator, Sequence

import attrs

from rulesdsl.analysis.diff.behaviour.findings import Verdict, Witness
from rulesdsl.analysis.diff.changes import Change, How
from rulesdsl.analysis.diff.comparison import Comparison
from rulesdsl.analysis.diff.groups.model import ChangeVerdict, Group
from rulesdsl.analysis.diff.passages import SectionChange, are_related, cited_by_rules
from rulesdsl.base.citations import natural
from rulesdsl.book.types import EnumType, without_none
from rulesdsl.formats.prose.markdown import Node
from rulesdsl.render.diff.in_play import in_play, worth_telling
from rulesdsl.render.errata.model import Block, Entry, Figure, InPlay, Sheet, labelled, paragraph, strong
from rulesdsl.render.errata.set_ups import SetUpTeller
from rulesdsl.render.errata.teller import ChangeTeller
from rulesdsl.wording.catalogue import UNTRANSLATED, Catalogue
from rulesdsl.wording.errata_phrases import ErrataPhrase as E
from rulesdsl.wording.phrases import Phrase

_BADGES = {How.ADDED: E.NEW, How.REMOVED: E.WITHDRAWN}


def sheet_of(comparison: Comparison, catalogue: Catalogue = UNTRANSLATED) -> Sheet:
    """`catalogue` is the new version's."""
    return _SheetBuilder(comparison, catalogue).sheet()


@attrs.frozen
class _Place:
    """A rule's number, or else a title."""

    cite: str
    title: str = ""

    def rank(self) -> tuple[bool, object]:
        return not self.cite, natural(self.cite)


@attrs.define
class _Draft:
    """What goes under one heading. Mutable."""

    changes: list[Change] = attrs.field(factory=list)
    reworded: list[str] = attrs.field(factory=list)  # the names of what has other wording
    section: SectionChange | None = None
    leads: list[Group] = attrs.field(factory=list)  # those whose effect is told here
    follows: list[_Place] = attrs.field(factory=list)  # where it is told of the others

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([*(each.name for each in self.changes), *self.reworded]))


class _SheetBuilder:
    """Mutable."""

    def __init__(self, comparison: Comparison, catalogue: Catalogue) -> None:
        self._comparison, self._set_ups = comparison, SetUpTeller(comparison, catalogue)
        self._teller = ChangeTeller(comparison.old, comparison.new, comparison.versions, catalogue)
        self._voice = self._teller.voice
        self._edited = {each.cite for each in self._teller.sections if each.cite}
        self._sayings: dict[str, list[Node]] = collections.defaultdict(list)
        for name, told in self._teller.sayings():
            self._sayings[name] += told
        self._errata: dict[_Place, _Draft] = collections.defaultdict(_Draft)
        self._wording: dict[_Place, _Draft] = collections.defaultdict(_Draft)
        self._tidied: dict[_Place, _Draft] = collections.defaultdict(_Draft)

    def sheet(self) -> Sheet:
        groups = [each for each in self._comparison.groups if each.scenario is None]
        for group in groups:
            self._file(group)
        self._file_sections()
        errata = _with_namesakes_joined([*self._entries(self._errata), *self._set_ups.entries()])
        wording = [each for each in self._entries(self._wording) if each.blocks]
        tidied = [Entry(it.cite, it.title, (), names=self._names(it, draft)) for it, draft in _sorted(self._tidied)]
        voice, top = self._voice, self._comparison.new.schema.layers[-1]
        old, new = self._teller.passages
        caveat = self._caveat(bool(errata), bool(wording or tidied))
        passages = new.with_dropped(old)
        opening = new.body(self._introduction.latest) if self._introduction else ()
        versions = self._versions(top.version)
        return Sheet(
            self._heading(), versions, errata, tuple(wording), tuple(tidied), caveat, voice, passages, tuple(opening)
        )

    @functools.cached_property
    def _introduction(self) -> SectionChange | None:
        """What a layer says of itself, above its first rule, opens its sheet."""
        old, new = self._comparison.old.schema.layers, self._comparison.new.schema.layers
        added = (each for each in self._teller.sections if each.old is None and not each.cite)
        is_layer = new[-1].name not in {each.name for each in old}
        return next((each for each in added if each.latest.layer == new[-1].name), None) if is_layer else None

    def _heading(self) -> str:
        """A layer's own title may say already that it is errata."""
        voice, title = self._voice, self._voice.translated(self._comparison.errata.new.title)
        errata = voice.say(E.PAGE_TITLE, title="").strip(" :：")
        return title if errata.casefold() in title.casefold() else voice.say(E.PAGE_TITLE, title=title)

    def _versions(self, new: str) -> str:
        was, now = (each.schema.layers[-1] for each in (self._comparison.old, self._comparison.new))
        if was.name != now.name:
            return self._voice.say(E.CHANGES_TO, old=self._voice.aside(self._teller.earlier_version, was.version))
        return (
            self._voice.say(E.VERSIONS, old=was.version, new=new)
            if was.version and new not in ("", was.version)
            else ""
        )

    def _caveat(self, has_errata: bool, has_others: bool) -> str:
        """Changes that are each harmless may not be so together."""
        verdict = self._comparison.findings.verdict
        if has_errata or verdict is Verdict.SAME:
            return "" if has_errata or has_others else self._voice.say(E.NO_CHANGES)
        return self._voice.say(E.PLAYS_DIFFERENTLY if verdict is Verdict.DIFFERS else E.NOT_SETTLED_TOGETHER)

    # Where each thing goes

    def _file(self, group: Group) -> None:
        matters = group.verdict in (ChangeVerdict.DIFFERS, ChangeVerdict.UNKNOWN)
        places = [self._place(each.name, self._cites(each), group, each.host) for each in group.changes]
        told_at = {each.name: place for each, place in zip(group.changes, places, strict=True) if matters}
        names = (each.name for each in group.wording if self._teller.subject(each.name))
        reworded = [(name, told_at.get(name) or self._place(name, (), group)) for name in names]
        for name, place in reworded:
            (self._errata if matters else self._wording)[place].reworded.append(name)
        is_news = not matters and self._is_news(group)
        drafts = self._errata if matters or is_news else self._tidied
        for change, place in zip(group.changes, places, strict=True):
            if drafts is self._errata or change is group.changes[0] or change.how is How.CHANGED:
                drafts[place].changes.append(change)
        if matters:
            lead, *others = dict.fromkeys([*places, *(it for _, it in reworded)] or [self._place("", (), group)])
            self._errata[lead].leads.append(group)
            for place in others:
                self._errata[place].follows.append(lead)

    def _is_news(self, group: Group) -> bool:
        """A numbered rule that nothing else uses is still one that players may follow by hand."""
        return all(each.how in _BADGES for each in group.changes) and any(each.cites for each in group.changes)

    def _cites(self, change: Change) -> Sequence[str]:
        """Lines and cells that all cite one rule belong to that, and not to the rule of their table."""
        inner = {each.cites for each in change.details}
        return (*(inner.pop() if len(inner) == 1 else ()), *change.cites)

    def _place(self, name: str, cites: Sequence[str], group: Group, host: str | None = None) -> _Place:
        """Of several citations, the first whose passage changed; or else the first."""
        own, outer = self._teller.subject(name), self._teller.subject(host or name.rpartition(".")[0])
        choices = cites or (own and own.about.cites) or (outer and outer.about.cites) or group.cites
        if choices:
            return _Place(next((each for each in choices if each in self._edited), choices[0]))
        first = group.changes[0] if group.changes else None
        if first and name != first.name and not (own and own.about.title):  # a helper goes with what it serves
            return self._place(first.name, (), group, first.host)
        if self._is_counter_mix(name):
            return _Place("", self._voice.say(E.COUNTERS))
        titled = outer if outer and host else own or outer
        return _Place("", titled.title if titled else self._voice.say(E.OTHER_RULES))

    def _is_counter_mix(self, name: str) -> bool:
        schema = self._comparison.new.schema
        chart = schema.enums.get(name)
        types = (without_none(slot.type) for slot in schema.slots if slot.kind)
        is_printed = any(isinstance(each, EnumType) and each.name == name for each in types)
        return bool(chart and chart.attributes and not chart.about.title and is_printed)

    def _file_sections(self) -> None:
        """A passage is an erratum if its rule is, or if it is a rule that has come or gone."""
        leads = {cite: place for place, it in self._errata.items() for group in it.leads for cite in group.cites}
        leads |= {place.cite: place for place, draft in self._errata.items() if draft.leads and place.cite}
        is_whole = any(not (each.old and each.new) for each in self._teller.sections)
        books = self._comparison.old.book, self._comparison.new.book
        lasting = set.intersection(*map(cited_by_rules, books)) if is_whole else set()
        for section in (each for each in self._teller.sections if each is not self._introduction):
            cite = section.cite
            place = _Place(cite, "" if cite else self._teller.title_of(section) or self._voice.say(E.OTHER_RULES))
            lead = leads.get(cite) or next((it for each, it in leads.items() if cite and are_related(cite, each)), None)
            is_news = cite and not (section.old and section.new) and cite not in lasting
            if lead and place not in self._errata:
                self._errata[place].follows += [lead] if cite in leads else []
            drafts = self._errata if is_news or (cite and place in self._errata) else self._wording
            drafts[place].section = section

    # What is said of it

    def _entries(self, drafts: dict[_Place, _Draft]) -> Iterator[Entry]:
        for place, draft in _sorted(drafts):
            title = self._title(place, draft)
            blocks = (*self._body(draft, title), *self._effects(draft))
            yield Entry(place.cite, title, blocks, self._badge(draft), self._names(place, draft))

    def _title(self, place: _Place, draft: _Draft) -> str:
        """That of its passage, or else of the first thing in it that has one of its own."""
        written = (each.title(each[place.cite]) for each in reversed(self._teller.passages) if place.cite in each)
        subjects = [it for name in draft.names if (it := self._teller.subject(name))]
        titled = (each.title for each in sorted(subjects, key=lambda it: (it.is_hidden, not it.about.title)))
        return place.title or next(filter(None, written), "") or next(titled, "")

    def _badge(self, draft: _Draft) -> str:
        hows = {each.how for each in draft.changes}
        if draft.section:  # a new passage may only announce a change to an old rule
            is_whole = draft.section.cite and not (draft.section.old and draft.section.new) and hows != {How.CHANGED}
            return self._voice.say(E.NEW if draft.section.new else E.WITHDRAWN) if is_whole else ""
        return (
            self._voice.say(_BADGES[how])
            if len(draft.names) == 1 and (how := min(hows, default=None)) in _BADGES
            else ""
        )

    def _names(self, place: _Place, draft: _Draft) -> frozenset[str]:
        subjects = [it for name in draft.names if (it := self._teller.subject(name))]
        passages = self._comparison.new.passages
        names = [*draft.names, *(it for each in draft.changes for it in (*each.cites, each.old_name, each.host))]
        names += [it for each in subjects for it in (each.title, each.about.title)]
        names += [passages[place.cite].title if place.cite in passages else "", self._title(place, draft)]
        return frozenset(filter(None, names))

    def _body(self, draft: _Draft, title: str) -> Iterator[Block]:
        text = self._teller.text(draft.section) if draft.section else []
        yield from text
        unsaid: dict[str, list[Node]] = collections.defaultdict(list)  # the words that a passage stands in for
        told: list[Node] = []
        for change in draft.changes:
            chart = self._teller.charts.blocks(change) if not self._is_hidden(change.name) else []
            words = [*self._teller.order(change.name), *self._words(change, in_full=not chart)]
            label = self._label(change.name, change, title, len(draft.names) > 1 or bool(text))
            if text and not chart:
                unsaid[change.host or change.name] += [*label, *words] if words else []
            elif chart or words or (change.how in _BADGES and not self._is_hidden(change.name)):
                told += [*label, *chart, *words]
        for name in (each for each in draft.names if all(each != it.name for it in draft.changes)):
            words = self._rewording(name)
            told += [*self._label(name, None, title, len(draft.names) > 1), *words] if words else []
        figures = list(self._figures(draft.changes, unsaid))
        yield from told
        yield from figures
        if draft.leads and not (text or told or figures):
            yield paragraph(self._voice.say(E.NO_WORDS))

    def _is_hidden(self, name: str) -> bool:
        subject = self._teller.subject(name)
        return subject is None or subject.is_hidden

    def _words(self, change: Change, *, in_full: bool) -> list[Node]:
        is_chart = not in_full and (change.how is How.ADDED or change.name in self._comparison.new.schema.enums)
        if (not change.edited and change.noun != "invariant") or is_chart:
            return []
        if self._is_hidden(change.name) and change.how in _BADGES:
            return []
        told = self._teller.words(change.name, in_full=in_full)
        if change.how is not How.ADDED:
            return told
        steps = (f"{change.name}.{each}" for each in self._teller.after.order(change.name))
        inner = [it for name in steps for it in (paragraph(self._teller.after[name].title), *self._teller.words(name))]
        return [*self._teller.place(change), *told, *inner]

    def _rewording(self, name: str) -> list[Node]:
        teller = self._teller
        was, now = teller.before.get(name), teller.after.get(name)
        if not (was and now):
            return []
        cites = (self._voice.say(E.CITED, rules=self._voice.series(sorted(it.about.cites))) for it in (was, now))
        renumbered = teller.pair(*cites) if was.about.cites and now.about.cites else []
        chart = teller.charts.blocks(Change(name, "", How.CHANGED, now.about))
        said = self._sayings.pop(name, None) or [
            *teller.pair(was.title, now.title),
            *(chart or teller.rewordings(name)),
        ]
        return [*renumbered, *said]

    def _label(self, name: str, change: Change | None, title: str, has_company: bool) -> list[Node]:
        """What it is, unless the heading has said so."""
        voice, subject = self._voice, self._teller.subject(name)
        host = self._teller.subject(change.host) if change and change.host else None
        own = [it.title for it in (host, subject) if it and it.title != title]
        label = voice.path(own) or (title if has_company and change and change.how in _BADGES else "")
        if label and change and change.how in _BADGES:
            label = voice.topic(voice.say(_BADGES[change.how]), label)
        return [paragraph(strong(label), style="caption")] if label else []

    def _figures(self, changes: Sequence[Change], unsaid: dict[str, list[Node]]) -> Iterator[Figure]:
        for name in dict.fromkeys(each.host or each.name for each in changes if each.edited):
            own = [each for each in changes if name == (each.host or each.name)]
            steps = {each.name.removeprefix(f"{name}.") if each.host else "" for each in own}
            figures = self._teller.figures(name, None if "" in steps and self._teller.order(name) else steps)
            yield from (attrs.evolve(each, instead=tuple(unsaid.pop(name, ()))) for each in figures)

    def _effects(self, draft: _Draft) -> Iterator[Block]:
        voice = self._voice
        if not draft.leads and draft.follows:
            rules = (each.cite or voice.say(Phrase.QUOTED, text=each.title) for each in dict.fromkeys(draft.follows))
            yield paragraph(voice.say(E.GOES_WITH, rule=voice.listed(rules)), style="aside")
        told = dict(each for group in draft.leads for each in self._told(group, is_alone=len(draft.leads) == 1))
        for number, (text, witness) in enumerate(told.items()):
            yield InPlay(paragraph(text) if number else labelled(voice, voice.say(E.IN_PLAY), text), witness)

    def _told(self, group: Group, *, is_alone: bool) -> Iterable[tuple[str, Witness | None]]:
        voice, witnesses = self._voice, group.findings.witnesses if group.findings else ()
        if group.verdict is not ChangeVerdict.DIFFERS:
            return [(voice.say(E.NOT_SETTLED if is_alone else E.PARTLY_SETTLED), None)]
        texts = in_play(self._comparison, group, voice.catalogue)
        return list(zip(texts, worth_telling(witnesses), strict=False)) or [(voice.say(E.CHANGES_PLAY), witnesses[0])]


def _sorted(drafts: dict[_Place, _Draft]) -> list[tuple[_Place, _Draft]]:
    return sorted(drafts.items(), key=lambda it: it[0].rank())


def _with_namesakes_joined(entries: Iterable[Entry]) -> tuple[Entry, ...]:
    """The counter mix and the scenarios' counters stand under one heading, where the later of them would."""
    joined: dict[tuple[str, str], Entry] = {}
    for each in entries:
        first = joined.pop((each.cite, each.title), None)
        both = first and attrs.evolve(first, blocks=first.blocks + each.blocks, names=first.names | each.names)
        joined[each.cite, each.title] = both or each
    return tuple(joined.values())
