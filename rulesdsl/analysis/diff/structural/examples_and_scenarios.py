"""The structural diff of examples, invariants and scenarios. They are listed apart from the rules."""

from collections import Counter
from collections.abc import Hashable, Iterator

import attrs

from rulesdsl.analysis.diff.changes import Change, How, WordingChange, how_of, reworded
from rulesdsl.analysis.diff.dependencies import INVARIANTS
from rulesdsl.analysis.diff.structural.declarations import paired
from rulesdsl.analysis.diff.structural.edited_code import Reading, reworded_text
from rulesdsl.analysis.diff.structural.source_text import block_text, one_line
from rulesdsl.analysis.diff.versions import Versions
from rulesdsl.base.diagnostics import RulesError
from rulesdsl.book.model import Book, Example, Invariant
from rulesdsl.book.schema import About, Schema
from rulesdsl.formats.scenario_links import LinkedSource
from rulesdsl.project.files import Files
from rulesdsl.project.project import Project
from rulesdsl.project.scenarios import used_source


@attrs.frozen
class Twins:
    """One example in both versions, or in one."""

    original: Example | None
    old: Example | None  # in the new version's names
    new: Example | None
    edited: bool  # its code or its scenario file is not the same in both


def title_of(example: Example) -> str:
    return example.about.title or f"the example at {example.about.span}"


def pair_examples(versions: Versions, old_files: Files, new_files: Files) -> list[Twins]:
    """By title and code, then by title, then by code. To retire one is to drop it."""
    gone, come = (
        {place: example for place, example in enumerate(book.examples) if not example.retired}
        for book in (versions.old, versions.new)
    )
    old_starts, new_starts = _starts(versions.old, old_files), _starts(versions.new, new_files)
    twins = []
    for key in (_written, _title, _fingerprint):
        waiting: dict[Hashable, list[int]] = {}
        for number, example in gone.items() if come else ():
            waiting.setdefault(key(example), []).append(number)
        for place, new in list(come.items()) if gone else ():
            if numbers := waiting.get(key(new)):
                number = numbers.pop(0)
                old = gone.pop(number)
                del come[place]
                alike = key is _written or _fingerprint(old) == _fingerprint(new)
                # A rename forces an edit of the scenarios that use the name, and the old file would no longer read.
                same_start = bool(versions.renames) or old_starts.get(id(old)) == new_starts.get(id(new))
                twins.append(Twins(versions.original.examples[number], old, new, not (alike and same_start)))
    twins += [Twins(None, None, new, True) for new in come.values()]
    return twins + [Twins(versions.original.examples[number], old, None, True) for number, old in gone.items()]


def _written(example: Example) -> Hashable:
    return example.about.title, block_text(example.body)


def _title(example: Example) -> Hashable:
    return example.about.title or object()


def _fingerprint(example: Example) -> Hashable:
    return Reading().fingerprint(example.body)


def _alike(old: Example, new: Example) -> bool:
    return _written(old) == _written(new) or _fingerprint(old) == _fingerprint(new)


def _starts(book: Book, files: Files) -> dict[int, tuple[str, ...]]:
    """The texts that set up each example, by its `id`."""
    read: dict[Hashable, tuple[str, ...]] = {}
    found = {}
    for example in book.examples:
        if using := example.starts_from:
            key = using, example.about.span and example.about.span.source.name
            if key not in read:
                read[key] = _texts(book.schema, using, example.about, files)
            found[id(example)] = read[key]
    return found


def _texts(schema: Schema, using: str, about: About, files: Files) -> tuple[str, ...]:
    """Of a scenario's file and of those that it names. There are none if it cannot be read."""
    try:
        source = used_source(schema, using, about, files)
    except RulesError:
        return ()
    return source.text, *(each.text for each in (source.linked if isinstance(source, LinkedSource) else ()))


def example_differences(twins: list[Twins]) -> Iterator[Change | WordingChange]:
    for each in twins:
        old, new, latest = each.old, each.new, each.new or each.old
        assert latest
        if old and new:
            yield from reworded(f'example "{title_of(new)}"', old.about, new.about)
        if each.edited and not (old and new and _alike(old, new)):
            yield Change(title_of(latest), "example", how_of(old, new), latest.about)


def invariant_name(invariant: Invariant) -> str:
    return one_line(invariant.reason).strip('"')


def invariant_differences(versions: Versions) -> Iterator[Change | WordingChange]:
    def condition_of(invariant: Invariant) -> Hashable:
        return Reading().fingerprint(invariant.condition)

    before, after = (Counter(map(condition_of, book.invariants)) for book in (versions.old, versions.new))
    olds = {condition_of(each): each for each in versions.old.invariants}
    for new in versions.new.invariants:
        if (old := olds.get(condition_of(new))) and before[condition_of(new)] == after[condition_of(new)] == 1:
            yield from reworded_text("invariant", "reason", old.reason, new.reason)
            yield from reworded(f'invariant "{invariant_name(new)}"', old.about, new.about)
    gone = {invariant_name(each): each for each in versions.old.invariants if condition_of(each) not in after}
    come = {invariant_name(each): each for each in versions.new.invariants if condition_of(each) not in before}
    for reason, was, now, latest in paired(gone, come):
        before_text, after_text = (one_line(each.condition) if each else None for each in (was, now))
        yield Change(
            reason, "invariant", how_of(was, now), latest.about, before_text, after_text, things=frozenset([INVARIANTS])
        )


def scenario_differences(old: Project, new: Project) -> Iterator[Change | WordingChange]:
    for name, was, now, latest in paired(old.book.schema.scenarios, new.book.schema.scenarios):
        if was is None or now is None:
            yield Change(name, "scenario", how_of(was, now), latest.about)
            continue
        yield from reworded(f"scenario {name}", was.about, now.about)
        before, after = (_texts(each.book.schema, name, now.about, each.files) for each in (old, new))
        if before != after and _moved(old, new, name):
            yield Change(name, "scenario", How.CHANGED, now.about)


def _moved(old: Project, new: Project, name: str) -> bool:
    """Whether the position differs, and not just the file's comments, layout or title."""
    try:
        return attrs.evolve(old.scenario(name), title="") != attrs.evolve(new.scenario(name), title="")
    except RulesError:
        return True
