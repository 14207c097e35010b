"""A made-up rulebook with one of everything, and short ways to compare it with an edited copy."""

import re

from rulesdsl.analysis.diff.errata import find_errata, list_differences
from rulesdsl.analysis.diff.versions import Versions
from rulesdsl.project.files import Memory
from rulesdsl.project.project import Project

BASE = """\
rulebook skirmish "Skirmish" version "1"
sides red, blue
die luck: 0..5
const most = 3 "Steps at full strength" @1.1
enum Result: miss, pin, hit
terrain Ground:
    | name  | on  | cost: Int | cover: Int |
    | clear | hex | 1         | 0          |
    | woods | hex | 2         | 1          | @8.2
unit Squad:
    steps: 0..most = 2
    moved: Bool = false
marker pinned on Squad until turn.recover
state points: Int per Side = 0

define depth(n: Int) -> Int:
    return 0 if n <= 0 else 1 + depth(n - 1)

modifiers aim(firer: Squad, ground: Ground) "Aim" @3:
    -1 "moved" if firer.moved @3.1
    -1 "pinned" if firer.pinned @3.2
    0 - ground.cover "cover"

table combat(strength: 1..4, die: Int) -> Result "Combat" @4:
    | strength \\ die | <=2  | 3-4 | 5+  |
    | 1-2            | miss | pin | pin |
    | 3-4            | pin  | pin | hit | @4.1

flowchart fire(firer: Squad, target: Squad, ground: Ground = clear) "Fire" @5:
    let result = miss
    let spare = pin
    step throw "Roll" @5.1:
        let die = roll luck
        result = combat(depth(firer.steps) + 1, die + aim(firer, ground))
    step read "Read the result" @5.2:
        match result:
            miss: return
            pin: goto pinning
            hit: goto loss
    step pinning "Pin" @5.3:
        say "{target} is pinned"
        target.pinned = true
        return
    step loss "Lose a step" @5.4:
        if ask target.side "Stand fast?": points[red] += 1
        target.steps = max(0, target.steps - 1)

on after fire.throw as smoke "Smoke": firer.moved = true

menu Order(squad: Squad):
    require not squad.pinned else "it is pinned" @6.1
action Order.march(pace: 1..2) "March" @6.2:
    step go: squad.moved = pace > 1
action Order.shoot(target: Squad from every(Squad)) @6.3:
    step resolve: fire(squad, target)

sequence turn():
    phase orders:
        for squad in every(Squad):
            let order = may choose squad.side "Order?" from Order(squad)
            if order != none: do order
    phase ending:
        phase score: points[blue] += count(every(Result))
        phase recover: pass

invariant points[red] >= 0 else "points are never negative"

example "A five hits" @4.1:
    let target = new Squad()
    rolls 5
    answers no
    fire(new Squad(), target)
    expect target.steps == 1

example "Woods cost two":
    expect woods.cost == 2
"""


def edited(*pairs, text=BASE):
    """Each old piece, then the new one."""
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text, old
        text = text.replace(old, new)
    return text


def renamed(text=BASE, **names):
    return re.sub(r'"[^"]*"|\w+', lambda word: names.get(word[0], word[0]), text)


def layer(text):
    return f'rulebook errata extends "old.rules"\n{text}\n'


def projects(new, old=BASE, **more):
    files = Memory({"old.rules": old, "new.rules": new} | {f"{name}.rules": text for name, text in more.items()})
    return [Project(f"{name}.rules", files) for name in ("old", "new", *more)]


def errata(new, old=BASE, **layers):
    before, after, *others = projects(new, old, **layers)
    versions = Versions(before.book, after.book)
    return find_errata(before, after, versions, list_differences(before, after, versions), others)


def changes(new, old=BASE):
    found = errata(new, old).changes
    assert len({change.name for change in found}) == len(found)
    return {change.name: str(change.how) for change in found}


def details(new, name, old=BASE):
    (change,) = (each for each in errata(new, old).changes if each.name == name)
    return [(each.what, each.old, each.new) for each in change.details]
