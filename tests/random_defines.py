"""Random defines over numbers and lists, in pairs that differ in one part. Many such pairs happen to be the same."""

import itertools
import random

HEADING = """\
rulebook generated
define share(n: Int) -> Int: return 6 // n
define paid(n: Int) -> Int:
    require n >= 0 else "{n} cannot be paid"
    return n
table band(n: Int) -> Int:
    | n   | band |
    | <=0 | 0    |
    | 1-2 | 1    |
define small(k: 0..2) -> Int: return k
"""
PARAMETERS = "n: Int, m: Int, x: Number, c: Bool, ns: list of Int"
# A capital letter stands for a part of that type, and `#` for the variable that the form binds.
LEAVES = {
    "I": ["n", "m", "0", "1", "2", "(-1)"],
    "N": ["x", "n", "(1/2)", "0"],
    "B": ["c", "true", "false"],
    "L": ["ns", "ns", "[n]", "[0, 1]"],
}
FORMS = {
    "I": [
        *("(I + I)", "(I - I)", "(I * I)", "(0 * I)", "(I // I)", "(I % I)", "(I if B else I)", "abs(I)", "min(I, I)"),
        *("max(I, I)", "clamp(I, I, I)", "floor(N)", "ceil(N)", "round(N)", "count(L)", "sum(L)", "max(L)", "L[I]"),
        *("share(I)", "paid(I)", "band(I)", "small(I)"),
    ],
    "N": ["(N + N)", "(N * N)", "(N / N)", "(N % N)", "(I / 2)", "abs(N)"],
    "B": [
        *("(I < I)", "(I <= I)", "(I == I)", "(N >= N)", "(N == I)", "(B and B)", "(B or B)", "(not B)", "(I in L)"),
        *("(N in I..I)", "(L == L)", "(L == [])", "any(B for # in L)", "all(B for # in L if B)"),
    ],
    "L": ["[I for # in L]", "[I for # in L if B]", "(L + L)", "[I, I]", "(I..I)", "(L if B else L)", "sorted(L)"],
}
BODIES = [
    "return I",
    "return 1 if B else 0",
    "if B: return I\n    return I",
    "for # in L:\n        if B: return I\n    return I",
    "let t = 0\n    for # in L:\n        if B: t += I\n    return t",
    "let t = 0\n    for # in L:\n        if B: break\n        t = I - t\n    return t",
]


def pair(seed):
    """Two bodies. Each part has dice of its own, so one can be made afresh while the others stay."""
    places = []
    old = _filled(random.Random(seed).choice(BODIES), (seed,), [], None, places)
    return old, _filled(random.Random(seed).choice(BODIES), (seed,), [], random.Random(seed).choice(places), [])


def _filled(form, place, bound, changed, places):
    variable, serial, pieces = "v" + "_".join(map(str, place[1:])), itertools.count(), []
    for at, letter in enumerate(form):
        if letter in FORMS:
            is_last = form.startswith("let") or "\n" not in form or "\n" in form[at:]
            inside = [*bound, variable] if "#" in form and letter != "L" and is_last else bound
            pieces.append(_part(letter, (*place, next(serial)), inside, changed, places))
        else:
            pieces.append(variable if letter == "#" else letter)
    return "".join(pieces)


def _part(type_, place, bound, changed, places):
    places.append(place)
    dice = random.Random(f"{place} {place == changed}")
    if dice.random() < 0.3 * (len(place) - 2):
        return dice.choice(LEAVES[type_] + bound * 3 * (type_ in "IN"))
    return _filled(dice.choice(FORMS[type_]), place, bound, changed, places)
