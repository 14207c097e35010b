"""The parser's state at a syntax error, and trial parses that test a guess at what the author meant."""

import attrs

from rulesdsl.base.diagnostics import Diagnostic
from rulesdsl.base.fixes import Fix
from rulesdsl.base.source import Source, Span
from rulesdsl.syntax.driver import Stack, advance, shift
from rulesdsl.syntax.errors.correct_forms import EFFECTS
from rulesdsl.syntax.indentation import span_of
from rulesdsl.syntax.lalr_tables import tables
from rulesdsl.syntax.tokens import Token

_NO_TOKEN = Token("", "", 0, 0)


def shown(token: Token) -> str:
    return "a text" if token.kind == "STRING" else f"`{token.text.strip('`')[:60]}`"


@attrs.frozen(eq=False)
class ErrorContext:
    """Offsets count from the token that did not fit: -1 is the one before it."""

    source: Source
    tokens: list[Token]  # of the line, with the token that ends it
    place: int
    opening: Stack = attrs.field(repr=False)  # before the line
    stack: Stack = attrs.field(repr=False)  # before the token

    @classmethod
    def find(cls, source: Source, opening: Stack, tokens: list[Token]) -> "ErrorContext":
        """If the whole line parses, the error is put at the token that ends it."""
        place = min(advance(opening, tokens)[1], len(tokens) - 1)
        return cls(source, tokens, place, opening, advance(opening, tokens, place)[0])

    def at(self, offset: int = 0) -> Token:
        place = self.place + offset
        return self.tokens[place] if 0 <= place < len(self.tokens) else _NO_TOKEN

    @property
    def token(self) -> Token:
        return self.tokens[self.place]

    @property
    def first(self) -> Token:
        return self.tokens[0]

    @property
    def at_end(self) -> bool:
        return self.place == len(self.tokens) - 1

    @property
    def at_top(self) -> bool:
        return self.could_open_with("rulebook")

    @property
    def effect(self) -> str:
        """The effect, such as `roll`, whose operands were being read."""
        depth = 0
        for token in reversed(self.tokens[: self.place]):
            depth += (token.kind in (")", "]")) - (token.kind in ("(", "["))
            if depth == 0 and token.kind in EFFECTS:
                return token.kind
            if depth < 0 or (depth == 0 and token.kind not in ("NAME", "NUMBER", "STRING", ".", "(", "[")):
                break
        return ""

    def is_at(self, *kinds: str) -> bool:
        return self.token.kind in kinds

    def takes(self, kind: str) -> bool:
        return shift(self.stack, kind) is not None

    def could_open_with(self, *kinds: str) -> bool:
        """Whether a line in this one's place could start so, which tells what sort of block it is in."""
        return advance(self.opening, [Token(kind, kind, -1, -1) for kind in kinds])[1] == len(kinds)

    def keywords(self) -> list[str]:
        return [word for word in tables().keywords if self.takes(word)]

    def mended_by(self, *kinds: str, at: int = 0, replacing: int = 0) -> bool:
        """Whether the whole line parses with these tokens put in, perhaps in place of others."""
        return self._left_after(kinds, at, replacing) == 0

    def helped_by(self, *kinds: str, at: int = 0, replacing: int = 0) -> bool:
        """The same, but content with getting a little further: the line may hold a second mistake."""
        return self._left_after(kinds, at, replacing) <= max(0, len(self.tokens) - self.place - 3)

    def _left_after(self, kinds: tuple[str, ...], at: int, replacing: int) -> int:
        place = self.place + at
        if place < 0 or place + replacing >= len(self.tokens):
            return len(self.tokens)
        tokens = [
            *self.tokens[:place],
            *(Token(kind, kind, -1, -1) for kind in kinds),
            *self.tokens[place + replacing :],
        ]
        return len(tokens) - advance(self.opening, tokens)[1]

    def fault(self, message: str, fix: Fix, token: Token | None = None, *, note: str = "") -> Diagnostic:
        return Diagnostic(message, span_of(self.source, token or self.token), notes=(note,) if note else (), fix=fix)

    def missing(self, message: str, fix: Fix) -> Diagnostic:
        """A fault that points just after the last token that did fit."""
        end = self.at(-1).end if self.place else self.token.start
        return Diagnostic(message, Span(self.source, end, end), fix=fix)
