"""What a page asks of a game."""

import attrs

from rulesdsl.workbench.reader import PLAYER, Reader

ORDERS = ("go", "go_on", "attack")  # each is a plan of several answers
ANSWERS = ("answer", "always", *ORDERS)


@attrs.frozen(kw_only=True)
class Move:
    # Only the host's page is believed about these. A seat has them from its token and its game.
    game: str = ""  # the name of its save
    book: str = ""  # whose translations it is told with
    viewer: str = ""  # who says that they are looking
    own_dice: bool = False
    agreed: bool = False

    do: str = "look"
    text: str | None = None  # an answer, or None to have us roll or draw; the words of an edit; or a message
    at: str = ""  # the position that the page was showing
    mark: str = ""  # and all that it was showing, for `follow`
    whole_log: bool = False
    drawn: str = ""
    ends: tuple[str, ...] = ()  # of a sight line
    stop: int = -1  # of the past; a negative one counts back from the present
    since: int | None = None  # in place of `stop`: the last before so much of the log
    unit: str = ""  # that is to move
    target: str = ""  # the hex that it is to move to; or the enemy or hex that is attacked
    via: tuple[str, ...] = ()
    companions: tuple[str, ...] = ()
    stops: bool = True  # the move ends there
    number: int = 0  # of an attack, among those on its target
    for_any: bool = False  # a standing answer is not only for the units that are now asked about
    until: str | None = None  # the flowchart or phase with which it ends
    reader: Reader = PLAYER
