"""What a page asks of a game."""

import attrs

from rulesdsl.workbench.reader import PLAYER, Reader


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
    reader: Reader = PLAYER
