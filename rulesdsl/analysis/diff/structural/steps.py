"""The structural diff of one flowchart, sequence, action or menu, step by step."""

import difflib
import functools
from collections.abc import Callable, Iterator, Mapping, Sequence

import attrs

from rulesdsl.analysis.diff.changes import Change, Detail, Difference, StepListDiff, Stop, differing, how_of, reworded
from rulesdsl.analysis.diff.dependencies import Sort, Thing
from rulesdsl.analysis.diff.fingerprints import fingerprint
from rulesdsl.analysis.diff.renames.names import DeclaredName, NameRole, routine_name
from rulesdsl.analysis.diff.structural import source_text
from rulesdsl.analysis.diff.structural.edited_code import Reading, pair_locals, reworded_code
from rulesdsl.analysis.diff.versions import Versions
from rulesdsl.book import code
from rulesdsl.book.model import Flowchart, Menu, Step, steps_of


@attrs.frozen
class _Placed:
    step: Step
    within: tuple[str, ...]  # the phases around it
    anchors: tuple[str, ...] = ()  # for a handler: "before throw"

    @property
    def runs(self) -> str:
        return ", ".join(sorted(self.anchors))


def _places(holder: Flowchart | Menu | Step, anchor: str, within: tuple[str, ...]) -> Iterator[_Placed]:
    """In the order they run."""
    yield from (_Placed(handler, within, (f"before {anchor}",)) for handler in holder.before)
    if isinstance(holder, Step):
        yield _Placed(holder, within)
        for phase in holder.phases:
            yield from _places(phase, phase.name, (*within, holder.name))
    for step in holder.steps if isinstance(holder, Flowchart) else ():
        yield from _places(step, step.name, within)
    yield from (_Placed(handler, within, (f"after {anchor}",)) for handler in holder.after)


def _by_name(name: str, routine: Flowchart | Menu) -> dict[str, _Placed]:
    """A handler with several anchors is there once for each, under longer names; here it is one again."""
    groups: dict[object, list[_Placed]] = {}
    for placed in _places(routine, name, ()):
        span = placed.step.about.span
        groups.setdefault((span.source.name, span.start) if span else placed.step.name, []).append(placed)
    found = (
        attrs.evolve(
            min(group, key=lambda each: len(each.step.name)), anchors=sum((each.anchors for each in group), ())
        )
        for group in groups.values()
    )
    return {placed.step.name: placed for placed in found}


def opening_of(routine: Flowchart | Menu) -> code.Block:
    return (*routine.requires, *routine.opening, *routine.body) if isinstance(routine, Flowchart) else routine.requires


def _shared(routine: Flowchart | Menu) -> list[code.Local]:
    """The locals that a step can see without declaring them, other than parameters."""
    blocks = [opening_of(routine), *(step.body for step in steps_of(routine) if step.phases)]
    lets = [each.local for block in blocks for each in code.lets_in(block) if each.local.name]
    return [routine.this, *lets] if isinstance(routine, Menu) else lets


class FlowchartPair:
    def __init__(self, versions: Versions, name: str, key: str, old: Flowchart | Menu, new: Flowchart | Menu) -> None:
        self._versions, self._name, self._key = versions, name, key
        self._old, self._new = old, new
        self._host = routine_name(versions.new, name)
        self._before, self._after = _by_name(name, old), _by_name(name, new)

    @functools.cached_property
    def _readings(self) -> tuple[Reading, Reading]:
        old, new = self._old, self._new
        inputs = pair_locals([each.local for each in old.inputs], [each.local for each in new.inputs])
        alike = fingerprint((old.inputs, opening_of(old))) == fingerprint((new.inputs, opening_of(new)))
        lets = pair_locals(_shared(old), _shared(new), in_order=alike and len(_shared(old)) == len(_shared(new)))
        host = self._versions.was(self._host)

        def renamed(step: str) -> str:
            return self._versions.renames.to_new(DeclaredName(NameRole.STEP, step, host)).text

        before = Reading(inputs[0] | lets[0], _goal(self._after, renamed))
        after = Reading(inputs[1] | lets[1], _goal(self._before, str))
        return before, after

    def _differ(self, old: object, new: object) -> bool:
        return self._readings[0].fingerprint(old) != self._readings[1].fingerprint(new)

    def opening_differs(self) -> bool:
        old, new = opening_of(self._old), opening_of(self._new)
        return source_text.block_text(old) != source_text.block_text(new) and self._differ(old, new)

    @functools.cached_property
    def _moved(self) -> set[str]:
        """As few as explain the new order. A handler with new anchors has a change of its own."""
        both = {
            name for name, each in self._after.items() if name in self._before and self._before[name].runs == each.runs
        }
        old, new = ([name for name in places if name in both] for places in (self._before, self._after))
        stayed = set(old)
        if old != new:
            blocks = difflib.SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
            stayed = {name for first, _, size in blocks for name in old[first : first + size]}
        return {name for name in both if name not in stayed or self._before[name].within != self._after[name].within}

    def reordering(self) -> list[Detail]:
        what = f"order of {'handlers' if isinstance(self._new, Menu) else source_text.step_word(self._new) + 's'}"
        return [Detail(what, _order_text(self._before), _order_text(self._after))] if self._moved else []

    def differences(self) -> Iterator[Difference]:
        old, new = opening_of(self._old), opening_of(self._new)
        if source_text.block_text(old) != source_text.block_text(new):
            yield from reworded_code(self._name, old, new)
        stops = []
        for name in _woven(list(self._before), list(self._after)):
            was, now = self._before.get(name), self._after.get(name)
            latest = now or self._before[name]
            noun = "handler" if latest.anchors else source_text.step_word(self._new)
            found = list(self._step(was, now, latest.step, noun))
            how = next((each.how for each in found if isinstance(each, Change)), None)
            stops.append(Stop(name, noun, latest.step.about, len(latest.within), latest.runs, how, name in self._moved))
            yield from found
        if any(stop.how or stop.moved for stop in stops):
            yield StepListDiff(self._name, self._new.signature.form, self._new.signature.about, tuple(stops))

    def _step(self, old: _Placed | None, new: _Placed | None, latest: Step, noun: str) -> Iterator[Difference]:
        name = f"{self._name}.{latest.name}"
        was, now = (source_text.step_text(each.step, noun) if each else None for each in (old, new))
        runs = [each.runs or None if each else None for each in (old, new)]
        details, rewritten = differing("runs", *runs), True
        if old and new:
            yield from reworded(name, old.step.about, new.step.about)
            pieces = [(each.step.guard, each.step.body) for each in (old, new)]
            yield from reworded_code(name, *pieces) if was != now else ()
            rewritten = was != now and self._differ(*pieces)
        things = frozenset([Thing(Sort.ROUTINE, self._key)] if rewritten or details else [])
        change = Change(name, noun, how_of(old, new), latest.about, was, now, tuple(details), things)
        yield from self._versions.named(
            DeclaredName(NameRole.STEP, latest.name, self._host),
            attrs.evolve(change, host=self._name, told=not rewritten),
        )


def _goal(others: Mapping[str, _Placed], renamed: Callable[[str], str]) -> Callable[[code.Goto], str]:
    """Where a `goto` lands, unless the other version lacks that step: then, where it was written to go."""

    def goal(jump: code.Goto) -> str:
        return jump.step if jump.step in others else renamed(jump.written)

    return goal


def _woven(old: Sequence[str], new: Sequence[str]) -> list[str]:
    """The new order, with each name that has gone put after the one that it used to follow."""
    kept = set(new)
    followers: dict[str | None, list[str]] = {}
    last = None
    for name in old:
        if name in kept:
            last = name
        else:
            followers.setdefault(last, []).append(name)
    return [*followers.get(None, ()), *(each for name in new for each in (name, *followers.get(name, ())))]


def _order_text(places: Mapping[str, _Placed]) -> str:
    """`a, b (c, d), e`."""
    text, depth = "", 0
    for name, placed in places.items():
        deeper = len(placed.within) - depth
        if deeper > 0:
            text += " " + "(" * deeper
        elif text:
            text += ")" * -deeper + ", "
        text += name
        depth = len(placed.within)
    return text + ")" * depth
