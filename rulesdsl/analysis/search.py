"""One search over a rulebook's procedures, passages, tables and terrain, that forgives ordinary phrasing.

A word matches by its stem or by a near spelling. It counts for more the fewer entries have it, and the little words of
a question count for nothing.
"""

import difflib
import enum
import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TypeAlias

import attrs

from rulesdsl.analysis.flowchart_index import procedures
from rulesdsl.base.citations import falls_under
from rulesdsl.book.model import Book, Flowchart, Modifiers, Table, steps_of
from rulesdsl.book.schema import Enum
from rulesdsl.book.types import EnumType, without_none
from rulesdsl.book.vocabulary import Verb
from rulesdsl.formats.prose.markdown import Node, Tag, nodes_in, plain_text
from rulesdsl.formats.prose.passages import Passages
from rulesdsl.project.project import RUNNABLE
from rulesdsl.wording.phrases import Phrase
from rulesdsl.wording.voice import Voice, capitalised

Printed: TypeAlias = Callable[[str, str, str], str | None]  # in place of the cell of an enum, a column and a member

LONGEST_QUERY = 200

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # scripts that put no spaces between words
_WORD = re.compile(rf"[{_UNSPACED}]+|[^\W_{_UNSPACED}]+\??")
_PARTICLE = re.compile(r"(?<=[\u30a0-\u9fff])[\u3040-\u309f](?=[\u30a0-\u9fff]{2})")  # one kana between two nouns
_CITATION = re.compile(r"@?(\d\w*(?:\.\w+)*|\w+(?:\.\w+)+)")
_SHORTEST_STEM, _LONGEST_ENDING = 3, 4
_IN_TITLE, _IN_KEYS, _IN_TEXT, _IN_ITS_RULES = 3.0, 2.2, 1.0, 0.5
_ENOUGH = 0.4  # of the weight of a query's words, that an entry must have
_SNIPPET = 150


class Sort(enum.StrEnum):
    PROCEDURE = "procedure"
    ROW = "row"  # of the terrain chart, or of another enum with columns
    TABLE = "table"
    PASSAGE = "passage"
    HELPER = "helper"


_STANDING = {Sort.PROCEDURE: 1.5, Sort.ROW: 1.3, Sort.TABLE: 1.1, Sort.PASSAGE: 1.0, Sort.HELPER: 0.6}


@attrs.frozen
class Entry:
    sort: Sort
    name: str
    title: str
    cites: tuple[str, ...]
    text: str = ""
    keys: str = ""  # other words that it goes by


class Index:
    def __init__(self, book: Book, passages: Passages, voice: Voice, printed: Printed = lambda *_: None) -> None:
        self._entries = [*_procedures(book, voice), *_tables(book, voice, printed), *_passages(passages)]
        self._little_words = set(_words(voice.say(Phrase.WORDS_NOT_SEARCHED_FOR)))
        self._places: dict[str, dict[int, float]] = {}  # for each word, the entries that have it and how prominently
        texts = {each.name: each.text for each in self._entries if each.sort is Sort.PASSAGE}
        for place, entry in enumerate(self._entries):
            is_procedure = entry.sort is Sort.PROCEDURE
            cited = " ".join(texts.get(cite, "") for cite in _cited_within(book, entry.name)) if is_procedure else ""
            for text, weight in (
                (cited, _IN_ITS_RULES),
                (" ".join(_step_titles(book, entry.name, voice)) if is_procedure else "", _IN_TEXT),
                (entry.text, _IN_TEXT),
                (entry.keys, _IN_KEYS),
                (entry.title, _IN_TITLE),
            ):
                for word in _words(text):
                    self._places.setdefault(word, {})[place] = weight

    def find(self, query: str) -> list[Entry]:
        """The best first, each with the part of its text that matches."""
        query = _folded(query[:LONGEST_QUERY]).strip()
        if (cite := _CITATION.fullmatch(query)) and (cited := list(self._citing(cite[1]))):
            return [attrs.evolve(each, text=_snippet(each.text, ())) for each in cited]
        typed = list(dict.fromkeys(_words(_PARTICLE.sub(" ", query))))
        wanted = [word for word in typed if word.removesuffix("?") not in self._little_words] or typed
        matches = [found for word in wanted if (found := self._spellings(word))]
        held = [self._holders(each) for each in matches]
        weights = [math.log(1 + len(self._entries) / len(each)) ** 2 for each in held]
        scores = {}
        for place in {place for each in held for place in each}:
            own = [(weight, each[place]) for weight, each in zip(weights, held, strict=True) if place in each]
            if (share := sum(weight for weight, _ in own) / sum(weights)) >= _ENOUGH:
                scores[place] = share * _STANDING[self._entries[place].sort] * sum(a * b for a, b in own)
        words = [word for _, each in sorted(zip(weights, matches, strict=True), key=lambda it: -it[0]) for word in each]
        ranked = (self._entries[place] for place in sorted(scores, key=lambda place: (-scores[place], place)))
        return [attrs.evolve(each, text=_snippet(each.text, words)) for each in ranked]

    def _citing(self, wanted: str) -> Iterator[Entry]:
        cited = [it for it in self._entries if any(falls_under(_folded(cite), wanted) for cite in it.cites)]
        return iter(sorted(cited, key=lambda each: each.sort is not Sort.PASSAGE))

    def _spellings(self, word: str) -> dict[str, float]:
        """What it may stand for, and how surely. `S?` is a word, but the mark of a question is no part of one."""
        word = word if word in self._places else word.removesuffix("?")
        found = {each: 1.0 if each == word else 0.8 for each in self._places if _are_akin(word, each)}
        if not found and len(word) > _SHORTEST_STEM:
            found = dict.fromkeys(difflib.get_close_matches(word, self._places, 2, 0.82), 0.6)
        return found

    def _holders(self, spellings: Mapping[str, float]) -> dict[int, float]:
        held: dict[int, float] = {}
        for word, sureness in spellings.items():
            for place, weight in self._places[word].items():
                held[place] = max(held.get(place, 0), sureness * weight)
        return held


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _words(text: str) -> Iterator[str]:
    """Where there are no spaces, each pair of characters is one."""
    for word in _WORD.findall(_folded(text)):
        if re.match(f"[{_UNSPACED}]", word):
            yield from (word[at : at + 2] for at in range(max(1, len(word) - 1)))
        else:
            yield word if len(word) <= _SHORTEST_STEM else word.removesuffix("?")


def _are_akin(typed: str, word: str) -> bool:
    """The same, or the start of it, or with another short ending."""
    if len(typed) < _SHORTEST_STEM or typed[:_SHORTEST_STEM] != word[:_SHORTEST_STEM]:
        return typed == word
    shared = next((at for at, pair in enumerate(zip(typed, word, strict=False)) if pair[0] != pair[1]), None)
    if shared is None:
        return len(typed) - len(word) <= _LONGEST_ENDING
    return shared > _SHORTEST_STEM and max(len(typed), len(word)) - shared < _LONGEST_ENDING


def _snippet(text: str, words: Sequence[str]) -> str:
    at = next((found for word in words if (found := _folded(text).find(word)) >= 0), 0)
    start = text.rfind(" ", 0, at - _SNIPPET // 3) + 1 if at > _SNIPPET // 2 else 0
    start = start if at - start < _SNIPPET // 2 else at - _SNIPPET // 3
    return "…" * bool(start) + text[start : start + _SNIPPET] + "…" * (start + _SNIPPET < len(text))


def _procedures(book: Book, voice: Voice) -> Iterator[Entry]:
    found = procedures(book, [it for it in book.schema.signatures.values() if it.form in RUNNABLE], False, voice)
    has_groups = any(each.group for each in found)
    for each in found:
        if not book.schema.vocabulary.hides(each.name):
            sort = Sort.HELPER if has_groups and not each.group else Sort.PROCEDURE
            keys = " ".join([each.search, each.name, *_members_taken(book, each.name)])
            yield Entry(sort, each.name, each.title, each.cites, each.group, keys)


def _step_titles(book: Book, name: str, voice: Voice) -> Iterator[str]:
    routine = book.routines[name]
    for step in steps_of(routine) if isinstance(routine, Flowchart) else ():
        yield voice.title(f"{name}.{step.name}", step.about)


def _members_taken(book: Book, name: str) -> Iterator[str]:
    """The results, or other members, that it may be started with."""
    for parameter in book.schema.signatures[name].parameters:
        if isinstance(type_ := without_none(parameter.type), EnumType) and type_ != book.schema.sides:
            yield from type_.members


def _cited_within(book: Book, name: str) -> set[str]:
    routine = book.routines[name]
    steps = steps_of(routine) if isinstance(routine, Flowchart) else ()
    return {*routine.signature.about.cites, *(cite for step in steps for cite in step.about.cites)}


def _tables(book: Book, voice: Voice, printed: Printed) -> Iterator[Entry]:
    schema = book.schema
    for name, signature in schema.signatures.items():
        if name in schema.looks or schema.vocabulary.hides(name):
            continue
        match book.routines.get(name):
            case Table(entries=entries):
                cells = {voice.value(each.value, signature.result) for each in entries}
                headings = {heading for each in entries for heading in (each.row, each.column)}
                yield Entry(Sort.TABLE, name, voice.title(name), signature.about.cites, keys=_keys([*cells, *headings]))
            case Modifiers(lines=lines):
                labels = (voice.fixed(name, Verb.LABEL, it.label) or voice.translated(it.label) for it in lines)
                told = voice.series(each for each in labels if "{" not in each)
                yield Entry(Sort.TABLE, name, voice.title(name), signature.about.cites, told)
    for name, chart in schema.enums.items():
        yield from _rows(name, chart, voice, printed)


def _keys(texts: Iterable[str]) -> str:
    return " ".join(sorted(each for each in texts if any(map(str.isalpha, each))))


def _rows(name: str, chart: Enum, voice: Voice, printed: Printed) -> Iterator[Entry]:
    def cell(column: str, member: str) -> str:
        value, type_ = chart.attributes[column].values[member], chart.attributes[column].type
        is_blank = value in (None, ()) or value is False
        return printed(name, column, member) or ("" if is_blank else voice.value(value, type_))

    columns = [it for it in chart.attributes if not voice.schema.vocabulary.hides(f"{name}.{it}")]
    for member in chart.type.members if columns or chart.placements else ():
        cells = (
            voice.topic(voice.fixed(f"{name}.{column}", Verb.NAME) or voice(column), text)
            for column in columns
            if (text := cell(column, member))
        )
        title = capitalised(voice.member(chart.type, member))
        yield Entry(Sort.ROW, f"{name}.{member}", title, chart.rows[member].cites, voice.statements(cells), member)


def _passages(passages: Passages) -> Iterator[Entry]:
    for cite, passage in passages.items():
        blocks = (each for each in nodes_in(passages.body(passage)) if _is_a_line(each))
        yield Entry(
            Sort.PASSAGE, cite, passages.title(passage), (cite,), " ".join(plain_text(it.parts) for it in blocks)
        )


def _is_a_line(node: Node) -> bool:
    return node.tag in (Tag.PARAGRAPH, Tag.CELL, Tag.HEADING_CELL)
