"""Values of any type, made up at random. Those who need them differ only in what they have to pick from."""

from collections.abc import Sequence

from rulesdsl.book.types import ListOf, Maybe, Range, Type
from rulesdsl.engine.dice import Dice
from rulesdsl.kernel.values import Value


class NothingToGiveError(Exception):
    def __init__(self, type_: Type) -> None:
        self.type = type_


class ValueMaker:
    longest_list = 3

    def __init__(self, dice: Dice) -> None:
        self.dice = dice

    def candidates(self, type_: Type) -> Sequence[Value]:
        """For a type that is not a range, a `maybe` or a list."""
        raise NotImplementedError

    def value(self, type_: Type) -> Value:
        """A `maybe` or a list is empty if there is nothing to put in it. For any other, raises NothingToGiveError."""
        match type_:
            case Range(low, high):
                return low + self.dice.below(high - low + 1)
            case Maybe(inner):
                return next(iter(self._some(inner, most=1)), None)
            case ListOf(item):
                return self._some(item, self.longest_list)
        if not (values := self.candidates(type_)):
            raise NothingToGiveError(type_)
        return self.one_of(values)

    def one_of(self, values: Sequence[Value]) -> Value:
        return values[self.dice.below(len(values))]

    def _some(self, type_: Type, most: int) -> tuple[Value, ...]:
        try:
            return tuple(self.value(type_) for _ in range(self.dice.below(most + 1)))
        except NothingToGiveError:
            return ()
