"""The random generator. It is specified here, so that a seed gives the same game on every machine and version.

The state starts as the first 16 bytes, big-endian, of the SHA-256 of the text `SEED/STREAM`. To pick one of n things,
the state becomes (state × MULTIPLIER + 1) mod 2¹²⁸, and the pick is the place floor(state × n / 2¹²⁸). A die picks
from its faces as declared, and a draw from the list as it stands.
"""

import hashlib
import secrets

MULTIPLIER = 0x2360ED051FC65DA44385DF649FCCF645  # the 128-bit multiplier of the PCG family
_MASK = (1 << 128) - 1
_INVERSE = pow(MULTIPLIER, -1, 1 << 128)


class Dice:
    """Mutable. Its whole state is one number, so it is cheap to save for undo."""

    __slots__ = ("state",)

    def __init__(self, state: int) -> None:
        self.state = state

    @classmethod
    def seeded(cls, seed: int, stream: int = 0) -> "Dice":
        return cls(int.from_bytes(hashlib.sha256(f"{seed}/{stream}".encode()).digest()[:16]))

    @classmethod
    def spread(cls, count: int, dice: "Dice") -> "list[Dice]":
        """So many at random, but with their first picks spread evenly from the lowest to the highest."""
        firsts = ((place << 128 | dice.below(1 << 128)) // count for place in range(count))
        return [cls((first - 1) * _INVERSE & _MASK) for first in firsts]

    def below(self, count: int) -> int:
        self.state = state = (self.state * MULTIPLIER + 1) & _MASK
        return state * count >> 128

    def throw(self, faces: tuple[int, ...], count: int) -> tuple[int, ...]:
        return tuple([faces[self.below(len(faces))] for _ in range(count)])


def fresh_seed() -> int:
    return secrets.randbelow(1_000_000)
