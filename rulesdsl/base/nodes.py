"""What the nodes of the syntax tree and of checked code have in common."""

import attrs


class Printable:
    """One `repr` for some 170 classes. To generate one for each would add a third to the time of importing them."""

    __slots__ = ()

    def __repr__(self: attrs.AttrsInstance) -> str:
        shown = (f"{each.name}={getattr(self, each.name)!r}" for each in attrs.fields(type(self)) if each.repr)
        return f"{type(self).__name__}({', '.join(shown)})"
