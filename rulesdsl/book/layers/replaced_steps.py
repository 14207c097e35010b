"""Puts the code of a replaced step, phase or handler in the place of each `base()` in its override."""

import itertools
from collections.abc import Iterator
from typing import Any, TypeVar

import attrs

from rulesdsl.base.diagnostics import Code, Label
from rulesdsl.book.fault_log import Faults
from rulesdsl.book.layers.stack import DeclarationVersion, Stack, Symbol, Written
from rulesdsl.book.tree_queries import first_line, nodes_in
from rulesdsl.syntax import tree
from rulesdsl.syntax.walk import shape_fault

Overriding = TypeVar("Overriding", tree.Step, tree.Handler)

_MOST_COPIES = 64  # of replaced code in one step: each layer can multiply them
_HOLDERS = (tree.If, tree.Branch, tree.Match, tree.Arm, tree.For, tree.While, tree.Secretly)


def calls_base(stack: Stack, host: Symbol, node: tree.Step | tree.Handler, layer: str) -> bool:
    """`base()` keeps any other meaning that it has here: a rule of that name, or the flowchart that was overridden."""
    if not any(map(_is_base, nodes_in(node.body))):
        return False
    named = stack.find("base", layer)
    if named and hasattr(named.node, "parameters"):
        return False
    earlier = stack.version_seen(host, layer).replaces
    return not (earlier in list(host.in_force()) and _takes_nothing(earlier))


def _takes_nothing(version: DeclarationVersion | None) -> bool:
    return all(each.default for each in getattr(version and version.node, "parameters", ()))


def _is_base(node: tree.Node) -> bool:
    match node:
        case tree.Evaluate(tree.Call(tree.Name("base"), ())):
            return True
    return False


def with_base(
    faults: Faults, node: Overriding, replaced: Written[tree.Step | tree.Handler], *, has_phases: bool, is_handler: bool
) -> Overriding:
    """It also takes the citations of what it replaces, and the title if it has none."""
    old: tree.Step | tree.Handler = replaced.node
    if has_phases:
        _check_phases(faults, node, old)
    elif is_handler:
        _warn_of_return(faults, node, old)

    def spliced(code: tree.Block) -> Overriding:
        def rewritten(part: Any) -> Any:
            if isinstance(part, tuple):
                return tuple(map(rewritten, part))
            if isinstance(part, _HOLDERS):
                blocks = (name for name in ("body", "branches", "otherwise", "arms") if getattr(part, name, None))
                return attrs.evolve(part, **{name: rewritten(getattr(part, name)) for name in blocks})
            if not _is_base(part):
                return part
            opens_phases = has_phases and part is node.body[-1]
            guard = None if opens_phases else old.guard
            return tree.ReplacedStep(replaced.layer, guard, code, opens_phases, span=part.span)

        cites = tuple(dict.fromkeys((*node.cites, *old.cites)))
        return attrs.evolve(node, body=rewritten(node.body), title=node.title or old.title, cites=cites)

    whole = spliced(old.body)
    copies = (each for each in nodes_in(whole) if isinstance(each, tree.ReplacedStep))
    if next(itertools.islice(copies, _MOST_COPIES, None), None) or shape_fault(whole):
        message = f"`{node.name.text}` is too big, with all that `base()` brings into it"
        fix = "call `base()` once, outside any `if` or loop; or `insert` a step beside this one."
        faults.error(Code.LIMIT, message, node.name.span, "too many layers and blocks within each other", fix=fix)
        return spliced(())
    return whole


def _calls(node: tree.Step | tree.Handler) -> Iterator[tree.Node]:
    return filter(_is_base, nodes_in(node.body))


def _check_phases(faults: Faults, node: tree.Step | tree.Handler, old: tree.Step | tree.Handler) -> None:
    name, others = node.name.text, [Label(old.name.span, "it has phases of its own")]
    if early := next((each for each in _calls(node) if each is not node.body[-1]), None):
        faults.error(
            Code.MISPLACED,
            f"`base()` must be the last statement of `{name}`",
            early.span,
            "this runs inner phases",
            others=others,
            note="A phase's own statements come before its inner phases.",
            fix="put what follows in an inner `phase`, and any condition in the `if` of the override itself.",
        )
    elif old.guard and not node.guard:
        fix = f"give the override an `if` of its own, such as `if {first_line(old.guard.span).text}`."
        message = f"`base()` cannot bring the `if` of `{name}`, which also covers its inner phases"
        faults.error(Code.MISPLACED, message, node.name.span, "no `if`", others=others, fix=fix)


def _warn_of_return(faults: Faults, node: tree.Step | tree.Handler, old: tree.Step | tree.Handler) -> None:
    ending = next((each for each in nodes_in(old.body) if isinstance(each, tree.Return)), None)
    early = next((each for each in _calls(node) if each.span.end < node.body[-1].span.end), None)
    if ending and early:
        faults.warn(
            Code.LAYER,
            "`base()` may end this handler, so what follows it is not always run",
            early.span,
            "it can `return`",
            others=[Label(ending.span, "this ends the whole handler")],
            fix=f"put the rest before `base()`, or in a handler of its own, attached after `{node.name.text}`.",
        )
