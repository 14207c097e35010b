"""Refactorings of a rulebook's text, at every site that fits. Each has a twin: the same edit, with a slip in it.

A refactoring keeps every value, error and effect by the language's own rules, and is made with no thought of the
prover. Some will not check, and are to be passed over. A twin almost always changes play, but nothing here proves so.
"""

import itertools
import re
from typing import NamedTuple

from rulesdsl.book import code
from rulesdsl.book.code import Native, Operator
from rulesdsl.book.model import Define, Flowchart, Menu, Modifiers, steps_of
from rulesdsl.book.schema import Form
from rulesdsl.book.types import Plain, is_numeric, is_whole
from tests.mutants import NEIGHBOURS, OPPOSITES, Edit

MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
JUMPS = (code.Return, code.Goto, code.Cancel, code.Break, code.Continue)
SAFE_BUILTINS = (Native.NOT, Native.COUNT, Native.ON_MAP, Native.OPPONENT, Native.NEGATE, Native.ABS)
DIVISIONS = (Operator.DIVIDE, Operator.FLOOR_DIVIDE, Operator.REMAINDER)


class Refactoring(NamedTuple):
    place: str  # define, modifiers, step or guard
    edit: Edit
    twin: Edit


class Rewrite(NamedTuple):
    kind: str
    span: object
    text: str
    twin: str
    added: tuple[str, str] = ("", "")  # a declaration to go with each


def refactorings(book):
    found = {}
    for routine in book.routines.values():
        guards = {id(node) for root in _guards_of(routine) for node in code.walk(root)}
        place = {Define: "define", Modifiers: "modifiers"}.get(type(routine), "step")
        rewrites = [(place, each) for each in _of_routine(routine)]
        for node in code.walk(routine):
            every = (*_of_operator(node), *_of_list(node), *_of_name(node, book), *_of_statement(node))
            rewrites += [("guard" if id(node) in guards else place, each) for each in every]
        for place, each in rewrites:
            edits = (_edit(each, text, added) for text, added in zip((each.text, each.twin), each.added, strict=True))
            found[Refactoring(place, *edits)] = None
    return list(found)


def _guards_of(routine):
    if isinstance(routine, Flowchart | Menu):
        yield from (*routine.requires, *(step.guard for step in steps_of(routine) if step.guard))


def _edit(rewrite, text, added):
    source, start, end = rewrite.span.source, rewrite.span.start, rewrite.span.end
    if added:
        text, end = f"{text}{source.text[end:]}\n{added}\n", len(source.text)
    return Edit(rewrite.kind, source.name, start, end, text)


def whole(node):
    """Its span, with any brackets that it opens or closes only in part."""
    span, text = node.span, node.span.source.text
    bare = re.sub(r'"[^"]*"', "", span.text)
    depths = [0, *itertools.accumulate((each == "(") - (each == ")") for each in bare)]
    start, end = span.start, span.end
    for _ in range(-min(depths)):
        start = text.rindex("(", 0, start)
    for _ in range(depths[-1] - min(depths)):
        end = text.index(")", end) + 1
    return type(span)(span.source, start, end)


def spelt(node):
    return f"({whole(node).text})"


def between(one, other):
    return one.span.source.text[whole(one).end : whole(other).start].strip(" ()\n")


def is_pure(root):
    return not code.has_effects(root)


def cannot_fail(root):
    return is_pure(root) and not any(
        isinstance(node, code.Call | code.Fit)
        or (isinstance(node, code.Builtin) and node.native not in SAFE_BUILTINS)
        or (isinstance(node, code.Binary) and node.operator in DIVISIONS)
        for node in code.walk(root)
    )


def _of_operator(node):
    def rewrite(kind, text, twin):
        return Rewrite(kind, whole(node), f"({text})", f"({twin})")

    match node:
        case code.Binary(operator, left, right) if between(left, right) == operator:
            a, b = spelt(left), spelt(right)
            if operator in MIRRORED:
                slip = NEIGHBOURS[operator]
                yield rewrite("negate", f"not {a} {OPPOSITES[operator]} {b}", f"not {a} {OPPOSITES[slip]} {b}")
                if is_pure(node):
                    yield rewrite("mirror", f"{b} {MIRRORED[operator]} {a}", f"{b} {MIRRORED[slip]} {a}")
                if is_whole(left.type) and isinstance(right, code.Literal) and is_whole(right.type):
                    bound = right.value + (1 if operator in ("<=", ">") else -1)
                    yield rewrite("move a bound", f"{a} {slip} {bound}", f"{a} {slip} {right.value}")
            if operator in ("+", "*") and is_numeric(node.type) and is_pure(node):
                yield rewrite("commute", f"{b} {operator} {a}", f"{b} - {a}")
        case code.Logic(conjunction, operands) if between(*operands[:2]) in ("and", "or"):
            word, other = (" and ", " or ") if conjunction else (" or ", " and ")
            denied = [f"not {spelt(each)}" for each in operands]
            yield rewrite("De Morgan", f"not ({other.join(denied)})", f"not ({word.join(denied)})")
            if cannot_fail(node):
                turned = [spelt(each) for each in reversed(operands)]
                yield rewrite("reorder tests", word.join(turned), other.join(turned))
        case code.Conditional(condition, then, otherwise) if between(then, condition) == "if":
            c, a, b = map(spelt, (condition, then, otherwise))
            yield rewrite("flip a conditional", f"{b} if not {c} else {a}", f"{b} if {c} else {a}")
        case code.Builtin(Native.MIN | Native.MAX, (code.ListOfItems((one, other)),)) if is_pure(node):
            a, b, (keeps, slip) = spelt(one), spelt(other), "<>" if node.native is Native.MIN else "><"
            yield rewrite("spell out min or max", f"{a} if {a} {keeps} {b} else {b}", f"{a} if {a} {slip} {b} else {b}")


def _of_list(node):
    def rewrite(kind, text, twin):
        return Rewrite(kind, whole(node), f"({text})", f"({twin})")

    match node:
        case code.Builtin(Native.ANY | Native.ALL, (code.Comprehension(test, clauses),)):
            loops = " ".join(
                f"for {each.local.name} in {spelt(each.source)}"
                + (f" if {spelt(each.condition)}" if each.condition else "")
                for each in clauses
            )
            dual = "all" if node.native is Native.ANY else "any"
            yield rewrite("any for all", f"not {dual}(not {spelt(test)} {loops})", f"{dual}(not {spelt(test)} {loops})")
            if node.native is Native.ANY and cannot_fail(test) and len(clauses) == 1 and not clauses[0].condition:
                count = f"count([{clauses[0].local.name} {loops} if {spelt(test)}])"
                yield rewrite("count for any", f"{count} > 0", f"{count} > 1")
        case code.Binary(Operator.IN, sought, code.ListOfItems(items)) if between(sought, node.right) == "in":
            if is_pure(sought) and cannot_fail(items) and len(items) > 1:
                tests = [f"{spelt(sought)} == {spelt(each)}" for each in items]
                yield rewrite("spell out `in`", " or ".join(tests), " or ".join(tests[1:]))
        case code.Binary(Operator.EQUAL | Operator.UNEQUAL, items, empty) if empty.span.text == "[]":
            count = f"count({spelt(items)}) {'<=' if node.operator == '==' else '>'}"
            yield rewrite("count for empty", f"{count} 0", f"{count} 1")


def _slipped(text, type_):
    return f"not ({text})" if type_ is Plain.BOOL else f"({text}) + 1"


def _free_in(root):
    """Each local that comes from outside it, with the type that it has where it is first read."""
    nodes = list(code.walk(root))
    inside = [each.local for it in nodes if isinstance(it, code.Comprehension) for each in it.clauses]
    inside += [each for it in nodes if isinstance(it, code.Lambda) for each in it.parameters]
    inside += [it.local for it in nodes if isinstance(it, code.Let | code.For)]
    numbers = {each.number for each in inside}
    read = [it for it in reversed(nodes) if isinstance(it, code.Variable) and it.local.number not in numbers]
    return {each.local.name: each.type for each in read}


def _heading(root):
    """For a helper that holds some code: how it is declared, and how it is called."""
    free = _free_in(root)
    return f"tidied({', '.join(f'{name}: {type_}' for name, type_ in free.items())})", f"tidied({', '.join(free)})"


def _of_name(node, book):
    if not (isinstance(node, code.Typed) and (node.type is Plain.BOOL or is_numeric(node.type)) and is_pure(node)):
        return
    match node:
        case code.Literal(int(number)) if node.span.text.isdecimal():
            consts = f"const tidied = {number}", f"const tidied = {number + 1}"
            yield Rewrite("extract a const", node.span, "tidied", "tidied", consts)
        case code.Logic() | code.Conditional() | code.Builtin(Native.ANY | Native.ALL | Native.COUNT | Native.SUM):
            (heading, call), text = _heading(node), spelt(node)
            result = "Int" if is_whole(node.type) else node.type
            added = tuple(f"define {heading} -> {result}: return {each}" for each in (text, _slipped(text, node.type)))
            yield Rewrite("extract a define", whole(node), call, call, added)
        case code.Call(name, arguments) if all(isinstance(each.value, code.Variable) for each in arguments):
            callee = book.routines[name]
            if isinstance(callee, Define) and callee.signature.form is Form.DEFINE and not callee.signature.fact:
                yield from _inlined(node, callee)


def _inlined(call, callee):
    match callee.body:
        case (code.Return(value),) if len(call.arguments) == len(callee.inputs) and not isinstance(value, code.Fit):
            names = {callee.inputs[each.index].local.number: each.value.local.name for each in call.arguments}
            uses = {(it.span.start, it.span.end): names.get(it.local.number, it.local.name) for it in _variables(value)}
            span = whole(value)
            text = span.text
            for (start, end), name in sorted(uses.items(), reverse=True):
                text = text[: start - span.start] + name + text[end - span.start :]
            yield Rewrite("inline a define", call.span, f"({text})", f"({_slipped(text, call.type)})")


def _variables(root):
    return (node for node in code.walk(root) if isinstance(node, code.Variable))


# Statements


def lines_of(*nodes):
    """The span of some statements, and their indentation; or None, unless they begin a line."""
    first, last = nodes[0].span, nodes[-1].span
    margin = first.source.text[first.source.line_start(first.line) : first.start]
    end = max(whole(each).start + len(whole(each).text.rstrip()) for each in code.walk(nodes[-1]))
    return None if margin.strip() else (type(first)(first.source, first.start, max(end, last.start)), margin)


def suite(block, margin):
    """The lines of some statements, each after a line break and moved to a new margin."""
    first = block[0].span
    text = first.source.text[first.start : block[-1].span.end].rstrip()
    return f"\n{margin}" + text.replace("\n" + " " * (first.column - 1), f"\n{margin}")


def _of_statement(node):
    if not isinstance(node, code.If | code.For | code.Require | code.Let | code.Return) or not (
        found := lines_of(node)
    ):
        return
    span, margin = found
    inner = margin + "    "
    match node:
        case code.If(branches, otherwise, arms) if arms and (subject := re.match(r"match (\w+):", span.text)):
            tests = [f"{subject[1]} in [{arm.text}]" for arm in arms]
            chains = (_chain(each, branches, otherwise, margin) for each in (tests, [f"not {tests[0]}", *tests[1:]]))
            yield Rewrite("`if` for `match`", span, *chains)
        case code.If((code.Branch(condition, body),), otherwise, ()) if body and span.text.startswith("if"):
            c, rest = spelt(condition), span.source.text[body[0].span.start : span.end]
            tail = ":" + suite(body, inner) + (f"\n{margin}else:{suite(otherwise, inner)}" if otherwise else "")
            named = f"let tidied = {c}\n{margin}if"
            yield Rewrite("name a condition", span, f"{named} tidied{tail}", f"{named} not tidied{tail}")
            if otherwise:
                rest = f"{c}:{suite(otherwise, inner)}\n{margin}else:{suite(body, inner)}"
                yield Rewrite("swap branches", span, f"if not {rest}", f"if {rest}")
            elif isinstance(condition, code.Logic) and condition.conjunction:
                first, rest = spelt(condition.operands[0]), " and ".join(map(spelt, condition.operands[1:]))
                nested = (
                    f"if {first}:\n{inner}if {each}:{suite(body, inner + '    ')}" for each in (rest, f"not ({rest})")
                )
                yield Rewrite("nest conditions", span, *nested)
        case code.For(local, source, (*before, code.If((code.Branch(condition, body),), (), ()))) if body:
            head = f"for {local.name} in {spelt(source)}:{suite(before, inner) if before else ''}"
            loops = (
                f"{head}\n{inner}if not {spelt(condition)}: {it}{suite(body, inner)}" for it in ("continue", "break")
            )
            yield Rewrite("skip with `continue`", span, *loops)
        case code.Let(_, value) | code.Return(value) if value and is_pure(value):
            yield from _as_loop(value, span, margin)
        case code.Require(code.Logic(True, (first, *others)), reason):
            line, rest = f"require {spelt(first)} else {reason.span.text}", " and ".join(map(spelt, others))
            both = (f"{line}\n{margin}require {each} else {reason.span.text}" for each in (rest, f"not ({rest})"))
            yield Rewrite("split a `require`", type(span)(span.source, span.start, reason.span.end), *both)


def _as_loop(value, span, margin):
    """A sum, count, search or comprehension with which a line begins, spelt as a loop before that line."""
    match value:
        case code.Builtin(Native.SUM, (code.Comprehension(item, (clause,)),)) if is_whole(value.type):
            start, lines = " = 0", (f"tidied += {spelt(item)}", f"tidied = {spelt(item)}")
        case code.Builtin(Native.COUNT, (code.Comprehension(code.Variable(), (clause,)),)):
            start, lines = " = 0", ("tidied += 1", "tidied = 1")
        case code.Builtin(Native.ANY, (code.Comprehension(item, (clause,)),)):
            found = f"if {spelt(item)}:\n{margin}        tidied = true\n{margin}"
            start, lines = " = false", (f"{found}        break", f"{found}    break")
        case code.Comprehension(item, (clause,)):
            start, lines = f": {value.type} = []", (f"tidied += [{spelt(item)}]", f"tidied = [{spelt(item)}]")
        case (
            code.Binary(_, first, _) | code.Logic(_, (first, *_)) | code.Fit(first) | code.Builtin(Native.NOT, (first,))
        ):
            yield from _as_loop(first, span, margin)
            return
        case _:
            return
    head = f"let tidied{start}\n{margin}for {clause.local.name} in {spelt(clause.source)}:\n{margin}    "
    skip = f"if not {spelt(clause.condition)}: continue\n{margin}    " if clause.condition else ""
    upto = type(span)(span.source, span.start, whole(value).end)
    line = span.source.text[span.start : whole(value).start] + "tidied"
    yield Rewrite("spell out a loop", upto, *(f"{head}{skip}{each}\n{margin}{line}" for each in lines))


def _chain(tests, branches, otherwise, margin):
    inner = margin + "    "
    arms = [
        f"if {test}:{suite(it.body, inner) if it.body else ' pass'}" for test, it in zip(tests, branches, strict=False)
    ]
    return f"\n{margin}el".join([*arms, f"se:{suite(otherwise, inner)}"] if otherwise else arms)


def _of_routine(routine):
    if isinstance(routine, Modifiers):
        yield from _of_modifiers(routine)
    blocks = [routine.body or ()] if isinstance(routine, Define | Flowchart) else []
    steps = [step.body for step in steps_of(routine)] if isinstance(routine, Flowchart | Menu) else []
    blocks += [*steps, *(it.body for it in code.walk(routine) if isinstance(it, code.Branch | code.For | code.While))]
    for pair in (pair for block in blocks for pair in itertools.pairwise(block)):
        if found := lines_of(*pair):
            yield from _of_neighbours(pair, *found)
    for body in (each for each in steps if len(each) > 1 and lines_of(*each)):
        nodes = list(code.walk(body))
        leaves = any(isinstance(it, JUMPS) or isinstance(getattr(it, "place", None), code.Variable) for it in nodes)
        if not leaves and not any(isinstance(it, code.Draw) for it in nodes):
            heading, call = _heading(body)
            added = tuple(f"flowchart {heading}:{suite(each, '    ')}" for each in (body, body[:-1]))
            yield Rewrite("extract a flowchart", lines_of(*body)[0], call, call, added)


def _of_neighbours(pair, span, margin):
    match pair:
        case code.If((code.Branch(condition, (code.Return(one),)),), (), ()), code.Return(other) if one and other:
            c, a, b = map(spelt, (condition, one, other))
            yield Rewrite("join returns", span, f"return {a} if {c} else {b}", f"return {b} if {c} else {a}")
        case code.Assign(code.Read(one), _, ()), code.Assign(code.Read(other), _, ()) if one.key != other.key:
            reads = [{it.slot.key for it in code.walk(each) if isinstance(it, code.Read)} for each in pair]
            moves = {one.name, other.name} == {"hex", "removed"} or any(map(_is_on_map, code.walk(pair)))
            if cannot_fail(pair) and one.key not in reads[1] and other.key not in reads[0] and not moves:
                first, second = (each.span.text.rstrip() for each in pair)
                yield Rewrite("reorder writes", span, f"{second}\n{margin}{first}", second)


def _is_on_map(node):
    return isinstance(node, code.Builtin) and node.native is Native.ON_MAP


def _of_modifiers(modifiers):
    for one, other in itertools.pairwise(each.amount.span for each in modifiers.lines):
        if (source := one.source) is other.source and other.line == one.line + 1:
            first, second = source.line_text(one.line), source.line_text(other.line)
            start = source.line_start(one.line)
            span = type(one)(source, start, start + len(first) + 1 + len(second))
            yield Rewrite("reorder modifiers", span, f"{second}\n{first}", second)
