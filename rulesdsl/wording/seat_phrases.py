"""What a game's log and page say about its players: requests, messages, links and resignation."""

import enum


@enum.unique
class SeatPhrase(enum.Enum):
    # In the log
    MESSAGE = "{side}: “{text}”"
    SAT_DOWN = "{side} has opened their link."
    NEW_LINK = "The host has issued a new link for {side}. The old one no longer works."
    NEW_OBSERVERS_LINK = "The host has issued a new link for observers. The old one no longer works."
    ASKS_UNDO = "{side} asks to take back their last choice."
    GOES_BACK_TO = "The game would go back to “{question}”"
    WOULD_GO = "This would be taken back:"
    MORE_LINES = "and more ({count})"
    ASKS_CORRECTION = "{side} asks to correct the position: {words}."
    AMENDED = "{what} from {old} to {new}"
    SOMETHING_SECRET = "something that you cannot see"
    AGREES = "{side} agrees."
    REFUSES = "{side} refuses."
    ALL_AGREE = "The players agree."
    NOT_ALL_AGREE = "The players do not agree."
    WITHDRAWN = "The request is withdrawn."
    FAILED = "It is agreed, but the rules could not go on from there, so nothing is changed."
    RESIGNED = "{side} has resigned."
    WINS_BY_RESIGNATION = "{side} has resigned, so {winner} wins."
    SINCE = "Since your last move"

    # What the host has settled
    SEEDED = "The host chose a seed, so the dice and the draws can be foretold."
    SET_UP_CHANGED = "The host changed the scenario's set-up."
    OWN_DICE = "The players roll their own dice, and type them in."

    # Faults
    BROKE_DOWN = "The rules cannot go on from here."
    BROKE_DOWN_IN = "The rules cannot go on from here, in {rule}."
    WAY_BACK = "Nothing is lost: `undo` takes back the last choice, and `author` shows the place in the rules."

    # Refusals
    ONLY_WATCHING = "you are only watching this game"
    NOT_AWAITED = "the game is not waiting for that"
    ANSWER_REQUEST_FIRST = "a request is waiting for its answer"
    IS_OVER = "the game is over"
    TEXT_LENGTH = "write from 1 to {most} characters"
    TOO_MANY_MESSAGES = "a game holds at most {most} messages"
    NO_SUCH_SEAT = "This link does not lead to a game. If it once did, ask the host for a new one."
    HOSTS_TROUBLE = "The host's server could not do that. The host can open the game to see why."
