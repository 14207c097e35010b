"""Fingerprints of checked code: equal for two pieces exactly when they differ only in what cannot matter.

That is place, and what locals and steps are called. `==` on nodes will not do. It sees the names of locals, and it does
not see types, which are all that tells `every(A)` from `every(B)`. Prompts and reasons are left out until
`observed.shown_texts` has marked them, as it does for the verdict.
"""

from collections.abc import Hashable, Mapping

import attrs

from rulesdsl.book import code
from rulesdsl.book.model import Flowchart, Menu, Step, steps_of
from rulesdsl.book.schema import Parameter, Signature, Slot
from rulesdsl.book.types import EnumType, Faces

# The nodes whose meaning depends on a type that their parts do not settle.
_TYPED = (code.Ask, code.Manual)
_TYPED_NATIVES = (code.Native.EVERY, code.Native.UNITS_IN)


def fingerprint(root: object, steps: Mapping[str, Hashable] | None = None) -> Hashable:
    """`steps` gives what each step's name stands for. Without it, they go by their names."""
    return _Fingerprinter(steps or {}).of(root)


def outline_fingerprint(root: object) -> Hashable:
    """Of a routine or of invariants, without the texts that they show."""
    steps = steps_of(root) if isinstance(root, Flowchart | Menu) else ()
    return _Fingerprinter({step.name: place for place, step in enumerate(steps)}, texts=False).of(root)


def hole_fingerprint(hole: code.Expr) -> Hashable:
    """Tells one hole of a text from another. It has no wording, and a local goes by its number in the routine."""
    locals_ = (node.local.number for node in code.walk(hole) if isinstance(node, code.Variable))
    return outline_fingerprint(hole), tuple(locals_)


def words_fingerprint(expression: code.Expr, known: Mapping[int, Hashable]) -> Hashable:
    """Of a hole or condition in `words`. `known` has what stands for each local that comes from outside it."""
    return _Fingerprinter({}, known=known).of(expression)


def type_fingerprint(type_: object) -> Hashable:
    """An enum goes by its name, so that a new member is one change and not many."""
    if isinstance(type_, EnumType):
        return type_.name
    if isinstance(type_, Faces):
        return type_.faces
    if attrs.has(type(type_)):
        return type(type_).__name__, *(type_fingerprint(getattr(type_, each.name)) for each in _compared(type_))
    return str(type_)


def _compared(value: object) -> "list[attrs.Attribute[object]]":
    fields = getattr(type(value), "__attrs_attrs__", ())
    return [field for field in fields if field.eq or isinstance(getattr(value, field.name), code.Shown)]


class _Fingerprinter:
    def __init__(self, steps: Mapping[str, Hashable], texts: bool = True, known: Mapping[int, Hashable] = {}) -> None:
        self._steps = steps
        self._texts = texts
        self._locals: dict[int, Hashable] = dict(known)

    def of(self, value: object) -> Hashable:
        match value:
            case tuple():
                return tuple(map(self.of, value))
            case bool():
                return str(value), bool  # or it would equal 0 or 1
            case code.Local():
                return "local", self._locals.setdefault(value.number, len(self._locals))
            case Slot():
                return value.key
            case Signature():
                return self.of(value.parameters), type_fingerprint(value.result), value.fact
            case Parameter():
                return type_fingerprint(value.type), value.optional
            case code.Goto(step):
                return "goto", self._steps.get(step, step)
            case Step():
                parts = value.before, value.guard, value.body, value.phases, value.after
                return "step", self._steps.get(value.name, value.name), self.of(parts)
            case code.Shown() if not self._texts:
                return "text"
            case code.Say(text, to) if not isinstance(text, code.Shown):
                return "say", self.of(to), self.of(value.shown)
            case code.Fit(inner, into):
                return "fit", self.of(inner), type_fingerprint(into)
            case code.Is(subject, what):
                return "is", self.of(subject), type_fingerprint(what)
        if not attrs.has(type(value)):
            assert isinstance(value, Hashable)
            return value
        parts_ = [self.of(getattr(value, field.name)) for field in _compared(value)]
        if isinstance(value, _TYPED) or (isinstance(value, code.Builtin) and value.native in _TYPED_NATIVES):
            parts_.append(type_fingerprint(value.type))
        return type(value).__name__, *parts_
