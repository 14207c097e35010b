"""The results of the taint analysis, grouped by who uses them."""

import enum

import attrs

from rulesdsl.base.source import Span


class Showing(enum.Enum):
    """The ways in which a secret can show, though no rule reveals it."""

    STEP = "whether `{}` is entered"
    JUMP = "which step comes next"
    CALL = "whether `{}` is run"
    ACTION = "which action is done"
    THROW = "what is rolled or drawn"
    BY_HAND = "whether this is done by hand"
    TURN = "who is asked"
    TURN_IN_SECRET = "whether its side is asked at all"
    OPTIONS = "options"
    PROMPT = "question"


@attrs.frozen
class Leak:
    showing: Showing
    subject: str  # the step or flowchart that it names
    span: Span
    routine: str
    secret: str
    source: Span  # where the secret is read or made


@attrs.define
class SecretFlow:
    """Filled in by the analysis, and only read after it."""

    # For the checker
    leaks: dict[tuple[Showing, Span], Leak] = attrs.Factory(dict)

    # For the generator: decisions to be put even with one option, since skipping them would tell
    always_asked: set[Span] = attrs.Factory(set)

    # For the views
    locals: set[tuple[str, str]] = attrs.Factory(set)  # (flowchart, local or parameter) that may hold a secret
    results: set[str] = attrs.Factory(set)  # flowcharts whose result may be one
    workings: set[str] = attrs.Factory(set)  # routines whose modifiers, rows, shifts and facts may show one
    telling: set[Span] = attrs.Factory(set)  # draws, `say`s and writes that may show one

    # For undo: whoever has been here may have learnt a secret, if only from what did not happen
    probes: set[Span] = attrs.Factory(set)  # conditions, `for` loops and decisions

    # For the bot
    answers: dict[tuple[str, str], set[Span]] = attrs.Factory(dict)  # (flowchart, local) -> decisions that it may hold
    unfinished: set[Span] = attrs.Factory(set)  # code that may pause with a secret or an answer in hand, under no name
    parameters: set[tuple[str, str]] = attrs.Factory(set)  # (routine, parameter): a caller may know these

    # For previews: the members of `locals` and `unfinished` that are there only for the answers that they may hold
    gathered: dict[tuple[str, str], set[Span]] = attrs.Factory(dict)  # with the decisions that give those
    in_hand: dict[Span, set[Span]] = attrs.Factory(dict)
    withheld: set[tuple[str, str] | Span] = attrs.Factory(set)  # but not these, which may hold a secret as well
