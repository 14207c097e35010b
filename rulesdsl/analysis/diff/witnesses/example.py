"""Generates a regression `example`: dice and answers with which the new version does what the old one does not."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rulesdsl.analysis.diff.behaviour.aspects import Aspect
from rulesdsl.analysis.diff.behaviour.compare import VersionRun, Way, is_passive
from rulesdsl.analysis.diff.witnesses.write_out import Spell, Writer, WrittenSituation
from rulesdsl.analysis.odds.graph import End, Fate
from rulesdsl.book.schema import Form, Signature
from rulesdsl.book.types import Plain, Type
from rulesdsl.engine.dice import Dice
from rulesdsl.engine.driver import drive
from rulesdsl.engine.errors import RunError
from rulesdsl.engine.machine import Machine
from rulesdsl.engine.pauses import Decision, Draw, Ended, Pause, Roll, Selection
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.kernel.values import Cell, Home, Value, cell_home, is_named, to_text
from rulesdsl.kernel.world import ABSENT, HEX, Absent, peek
from rulesdsl.play.questions.answers import chance_answer, random_choice
from rulesdsl.wording.values import Unspellable, literal, name_text, option_word, place, quoted

_TRIES = 300
_TRIES_OF_A_WAY = 5
_MOST_PAUSES = 3_000  # over all tries
_LONGEST_RUN = 50  # in faces and answers


class _Path(NamedTuple):
    rolls: tuple[Value, ...]
    answers: tuple[Value, ...]
    result: Value
    world: RunWorld


_Telling = tuple[_Path, _Path | None]  # a run of the new version, and how the old one ends on it if it fits


def example_for(
    written: WrittenSituation, runs: Sequence[VersionRun], title: str, cites: Sequence[str], way: Way | None = None
) -> str | None:
    """None if no single run tells the versions apart, as when only the chances of the faces differ.

    A long flowchart has a `way`, whose answers are given. All else in it is then declined.
    """
    if written.mapped or not (written.scenario.bare or written.scenario.path):
        return None
    signature = written.subject.signatures[1]
    if signature is None or written.subject.aspect is not Aspect.WHOLE:
        return None
    names = {unit: unit.replace(".", "_") for unit in written.units}

    def spell(unit: str) -> str:
        return name_text(names.get(unit, unit))

    try:
        test = (
            _run_test(written, _telling_path(runs, way), runs, signature, spell)
            if written.subject.runs
            else _value_test(written, runs, signature, spell)
        )
        if not test:
            return None
        using = f" using {quoted(written.scenario.path)}" if written.scenario.path else ""
        head = f"example {quoted(title)}{''.join(f' @{cite}' for cite in cites)}{using}:"
        return "\n    ".join([head, *_set_up(written, spell), *test]) + "\n"
    except Unspellable:
        return None


def _set_up(written: WrittenSituation, spell: Spell) -> Iterator[str]:
    writer, made, lines = Writer(written, 1), dict[str, bool](), []

    def make(unit: str) -> str:
        if made.get(unit) is False:  # units that must refer to each other
            raise Unspellable
        if unit in written.units and unit not in made:
            made[unit] = False
            lines.append(f"let {spell(unit)} = {writer.new(unit, make)}")
            made[unit] = True
        return spell(unit)

    for unit in written.units:
        make(unit)
    yield from lines
    for cell, value in written.cells.items():
        if cell_home(cell) != Home.UNIT or cell[1] not in written.units:
            yield f"{place(cell, spell)} = {literal(value, written.type_of(cell), spell)}"
    for (name, asked), answer in written.facts.items():
        fact = written.schema.signatures[name]
        arguments = ", ".join(
            literal(value, each.type, spell) for value, each in zip(asked, fact.parameters, strict=True)
        )
        call = f"{name_text(name)}({arguments})" if asked else name_text(name)
        yield f"given {call} = {literal(answer, fact.result, spell)}"


def _is(text: str, value: Value, type_: Type, spell: Spell) -> str:
    return (
        f"expect {'' if value else 'not '}{text}"
        if type_ is Plain.BOOL
        else f"expect {text} == {literal(value, type_, spell)}"
    )


def _value_test(written: WrittenSituation, runs: Sequence[VersionRun], signature: Signature, spell: Spell) -> list[str]:
    (end,) = runs[1].first
    if not (isinstance(end, End) and end.fate is Fate.RETURNED):
        return []
    return [_is(Writer(written, 1).call(spell), end.value, signature.result, spell)]


def _run_test(
    written: WrittenSituation, found: _Telling | None, runs: Sequence[VersionRun], signature: Signature, spell: Spell
) -> list[str]:
    if found is None:
        return []
    path, other = found
    lines = list(_script(path, spell))
    call, type_ = Writer(written, 1).call(spell), Plain.BOOL if signature.form is Form.ACTION else signature.result
    lines.append(
        call
        if type_ is Plain.NOTHING
        else _is(f"({call})" if signature.form is Form.ACTION else call, path.result, type_, spell)
    )
    known = {**written.scenario.setup.units, **written.units}
    for cell in _telling_cells(path, other, known):
        if cell[0] == HEX and path.world[cell] is None:
            lines.append(f"expect not {spell(str(cell[1]))}.on_map")
        else:
            lines.append(_is(place(cell, spell), path.world[cell], written.type_of(cell), spell))
    if other and path.result == other.result and not _telling_cells(path, other, known):
        return []
    if not lines[-1].startswith("expect"):  # nothing has changed, so say that of what the old version may change
        touched = (
            cell for cell in sorted(runs[0].written, key=str) if cell[0] != HEX and path.world.base.slot_of(cell)
        )
        lines += [_is(place(cell, spell), path.world[cell], written.type_of(cell), spell) for cell in touched][:3]
    return lines if lines[-1].startswith("expect") else []


def _script(path: _Path, spell: Spell) -> Iterator[str]:
    if path.rolls:
        yield f"rolls {', '.join(map(_scripted, path.rolls))}"
    if path.answers:
        yield f"answers {', '.join(_scripted(each, spell) for each in path.answers)}"


def _scripted(value: Value, spell: Spell = name_text) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(_scripted(each, spell) for each in value)}]"
    return spell(value) if isinstance(value, str) else option_word(value) if isinstance(value, bool) else to_text(value)


def _telling_cells(path: _Path, other: _Path | None, units: Mapping[str, str]) -> list[Cell]:
    cells = {cell for each in (path, other) if each for cell, _ in each.world.changes()}
    named = (cell for cell in cells if is_named(cell) and (cell_home(cell) != Home.UNIT or cell[1] in units))
    ours = [cell for cell in named if path.world.base.slot_of(cell)]
    return sorted((cell for cell in ours if not other or peek(other.world, cell) != path.world[cell]), key=str)


def _telling_path(runs: Sequence[VersionRun], way: Way | None) -> _Telling | None:
    """The shortest that is found."""
    found, seen, pauses = [], set(), 0
    for number in range(_TRIES_OF_A_WAY if way else _TRIES):
        path = _play(runs[1], Dice.seeded(0, number), way)
        pauses += 1 + (len(path.rolls) + len(path.answers) if path else 200)
        if path and path[:2] not in seen:
            seen.add(path[:2])
            other = _play(runs[0], path)
            if other is None or runs[0].outcome(_end(other)) != runs[1].outcome(_end(path)):
                found.append((path, other))
        if pauses > _MOST_PAUSES or sum(other is not None for _, other in found) >= 5:
            break
    return min(found, key=lambda pair: (pair[1] is None, len(pair[0].rolls) + len(pair[0].answers)), default=None)


def _end(path: _Path) -> End:
    return End(Fate.RETURNED, path.result, path.world.changes())


def _play(run: VersionRun, by: Dice | _Path, way: Way | None = None) -> _Path | None:
    """With dice, or by another run's rolls and answers. None unless it ends normally, and with those just used up."""
    program, world = run.runner.version.program, RunWorld(run.runner.base)
    machine = Machine(program, world, program.entry(run.runner.subject.thing.name, run.arguments))
    rolls, answers, script = list[Value](), list[Value](), list(way.script if way else ())

    def choice(pause: Decision | Selection, dice: Dice) -> Value:
        if script and _next(pause, (script[0],)) is not ABSENT:
            return script.pop(0)
        offered = pause.options if isinstance(pause, Decision) else [()] * (pause.low == 0)
        passive = list(filter(is_passive, offered)) if way else []
        return passive[0] if passive else random_choice(pause, dice)

    def answer(pause: Pause) -> Value | Absent:
        if not isinstance(pause, Roll | Draw | Decision | Selection) or len(rolls) + len(answers) >= _LONGEST_RUN:
            return ABSENT
        given = rolls if isinstance(pause, Roll | Draw) else answers
        if isinstance(by, _Path):
            value = _next(pause, (by.rolls if given is rolls else by.answers)[len(given) :])
        else:
            value = chance_answer(pause, by) if isinstance(pause, Roll | Draw) else choice(pause, by)
        if value is not ABSENT:
            given.extend(value if isinstance(pause, Roll) and isinstance(value, tuple) else [value])
        return value

    try:
        pause = drive(machine, answer)
    except RunError:
        return None
    path = _Path(tuple(rolls), tuple(answers), pause.result, world) if isinstance(pause, Ended) else None
    return path if path and (isinstance(by, Dice) or path[:2] == by[:2]) else None


def _next(pause: Roll | Draw | Decision | Selection, rest: tuple[Value, ...]) -> Value | Absent:
    if isinstance(pause, Roll):
        faces = rest[: pause.count]
        return faces if len(faces) == pause.count and set(faces) <= set(pause.faces) else ABSENT
    if isinstance(pause, Selection):
        picked = rest[0] if rest and isinstance(rest[0], tuple) else None
        fits = picked is not None and pause.low <= len(picked) <= pause.high and set(picked) <= set(pause.options)
        return picked if fits else ABSENT
    return rest[0] if rest and rest[0] in (pause.items if isinstance(pause, Draw) else pause.options) else ABSENT
