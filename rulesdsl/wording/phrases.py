"""Each sentence that rulesdsl itself says about a game. A member's name is its id, and its value the English."""

import enum


@enum.unique
class Phrase(enum.Enum):
    # Questions
    ROLL = "Roll {dice}"
    DRAW = "Draw from {cup}"
    WHICH_ARGUMENT = "{action}: which {parameter}?"
    PREPOSITION_WHICH = "{action}: {preposition} which {noun}?"
    WHICH = "Which {noun}?"
    LABELLED_WHICH = "{label}: which {noun}?"
    WHICH_KIND = "Which kind is {who}?"
    WHICH_SIDE = "Which side is {who} on?"
    WHICH_HEX = "Which hex is {who} in?"
    WHICH_TERRAIN = "Which terrain is in {hex}?"
    WHICH_FEATURES = "Which features are in {hex}?"
    WHICH_UNITS = "Which {kind} units are in {hex}?"
    NEEDS_A_HEX = "{unit} must be in some hex"
    IS_ON_MAP = "Is {who} on the map?"
    HOW_FAR = "How many hexes from {a} to {b}?"
    WHAT_IS = "{what}?"
    WHAT_IS_FOR = "{what} for {who}?"
    WHAT_OF = "{who}: {what}?"
    WHAT_IS_ITS = "{who}'s {what}?"
    IS_IT = "Is {who} {what}?"
    CHART_QUESTION = "{chart} (for {keys})?"
    CHART_ENTRY = "{chart}: what does it give for {keys}?"
    PLACE = "{sort} {place}"

    # Answers
    ROLLED = "{dice}: {outcome}"
    ROLLED_SUM = "{dice}: {faces} = {total}"
    ROLLED_TOTAL = "{dice}: {total} (only the total was given)"
    DRAWN = "drawn from {cup}: {item}"
    DONE_BY_HAND = "by hand: {task}"
    ANSWERED = "{question} {answer}"
    ASSUMED = "{answered} (assumed)"
    ONLY_OPTION = "{answered} (the only option)"
    BY_SIDE = "{side}: {what}"
    FOR_STEP = "{what} ({step})"

    # Working
    NAMED_VALUE = "{name} = {value}"
    CALLED = "{flowchart}: {arguments}"
    RETURNED = "{flowchart} gives {result}"
    MODIFIERS = "{name}: {total}"
    NO_MODIFIERS = "{name}: none"
    MODIFIER = "{amount} {label}"
    TABLE_ROW = "{table} ({keys}): row {row} → {value}"
    TABLE_CELL = "{table} ({keys}): row {row}, column {column} → {value}"
    GIVEN = "{question} {answer} (as given)"
    WORKED_OUT = "{question} {answer} (worked out from the scenario)"
    SHIFTED = "{start} shifted {by} → {end}"
    SAID_TO = "(to {side}) {text}"
    REVEALS = "{side} reveals: {answer}"
    REVEALS_ANSWER = "{side} reveals the answer to “{prompt}”: {answer}"

    # Changes
    MADE = "{unit} is a new {kind}"
    REMOVED = "{unit} is removed"
    BACK_IN_PLAY = "{unit} is back in play"
    LEFT_MAP = "{unit} leaves the map"
    LEFT_HEX = "{unit} leaves {hex}"
    SET = "{cell}: {new}"
    CHANGED = "{cell}: {old} → {new}"
    GAINED = "{cell}: + {gained}, now {count} in all"
    LOST = "{cell}: - {lost}, now {count} in all"
    GAINED_AND_LOST = "{cell}: + {gained} - {lost}, now {count} in all"
    REORDERED = "{cell}: reordered, now {count} in all"
    RESTORED = "{cell}: back to what it was"
    CORRECTED = "The position is corrected by hand."

    # Refusals
    REFUSED = "refused: {reason}"
    NOTHING_TO_CHOOSE = "no {parameter} to choose"
    CANNOT_BE_CHOSEN = "{value} cannot be chosen as {parameter}"
    NO_ACTION = "no action"

    # Undo
    WOULD_TAKE_BACK = "That would take back {what}."
    NOTHING_TO_TAKE_BACK = "there is nothing to take back"
    ALSO_OTHER_SIDE = "It would also take back the other side's decision."
    SEEN_IN_SECRET = "A secret roll, draw or message may have been seen by {side}."
    TAKEN_BACK = "A move is taken back."
    TAKEN_BACK_AGREED = "A move is taken back by agreement."
    ALREADY_SEEN = "Already seen: {news}."
    AND_MORE = "and {count} more"
    QUOTED = "“{text}”"
    SAME_AGAIN = "The same roll or draw would come out the same again."
    A_ROLL = "a roll"
    A_DRAW = "a draw"
    A_REVEAL = "something that was revealed"
    OTHER_SIDES_DECISION = "the other side's decision"

    # Endings
    GAME_OVER = "The game is over."
    GAME_WON = "The game is over: {side} wins."
    GAME_DRAWN = "The game is over: it is a draw."
    GAME_RESULT = "The game is over, with the result {result}."

    # The rest are said only in the game's words.

    # Grammar
    SENTENCE = "{text}."
    PAIR = "{first} and {last}"
    SERIES = "{first}, {next}"
    CLAUSES = "{first}, {then}"
    STATEMENTS = "{first}; {then}"
    ASIDE = "{text} ({aside})"
    TOPIC = "{topic}: {comment}"
    PATH = "{outer} · {inner}"
    SPAN = "{low}–{high}"

    # Values
    YES = "yes"
    NO = "no"
    NOTHING = "nothing"
    NOBODY = "nobody"
    NO_NUMBER = "no number"
    WITHOUT_ANY = "no {noun}"
    UNSEEN = "something unseen"
    THE = "the {noun}"
    HEX_OF = "the hex of {unit}"
    FIELD_OF = "{unit}'s {field}"
    HEXSIDE = "the hexside between {a} and {b}"
    KEY = "{name} {value}"
    KEY_DENIED = "not {name}"
    SUPPOSE = "To begin with, {what}"
    ROUTE = "{hex}, by way of {hexes}"
    IN_HEX = "in {hex}"
    OFF_MAP = "off the map"
    OUT_OF_PLAY = "out of play"
    ELEVATION = "elevation {height}"

    # What may be answered
    FROM_TO = "{low} to {high}"
    ANY_NUMBER = "any"
    A_NAME = "a name"
    A_WHOLE_NUMBER = "a whole number"
    A_NUMBER = "a number"
    A_HEX = "a hex"
    A_HEXSIDE = "two hexes, with a dash between"
    ANYTHING = "anything"
    STOP = "Stop"
    PASS = "Pass"

    # What has changed
    IS_REMOVED = "{unit} is removed from play"
    IS_PLACED = "{unit} is placed in {hex}"
    COMES_INTO_PLAY = "{unit} comes into play"
    NO_LONGER = "no longer {what}"
    NOW = "now {new}"
    NOW_AND_WAS = "now {new} (was {old})"
    NOW_WITH = "now with {gained}"
    NOW_WITHOUT = "now without {lost}"
    CLEARED = "cleared"
    SHUFFLED = "in a new order"

    # What to do about it
    ON_THE_TABLE = "On the table"
    DO_MOVE = "Move {units} to {hex}"
    DO_PLACE = "Place {units} in {hex}"
    DO_LIFT = "Take {units} off the map"
    DO_REMOVE = "Remove {unit} from play"
    DO_BRING = "Bring {unit} into play"
    DO_MARK = "Mark {who}: {what}"
    DO_UNMARK = "Take the mark off {who}: {what}"
    DO_NOTE = "Note: {change}"
    NOTHING_CHANGES = "Nothing changes"
    RESULT = "Result"
    NOTHING_FITS = "there is nothing to choose as {parameter}"
    NOT_ALLOWED = "Not allowed"
    WOULD_BE_REFUSED = "The rules would not allow “{action}” here: {reason}"

    # Rolls
    ROLLS = "rolls {total}"
    ROLLS_DICE = "rolls {total} ({faces})"
    NEEDS = "needs {total}"
    NEEDS_AT_MOST = "needs {total} or less"
    NEEDS_AT_LEAST = "needs {total} or more"
    IT_NEEDS = "it {needs}"
    ROLL_POOL = "Roll {count}{die}, and read each die"
    NO_EFFECT = "no effect"
    IT_DEPENDS = "it depends"
    CHANCE = "{percent}%"
    IS_DRAWN = "{item} is drawn from {cup}"
    READ_OFF = "{table}, for {keys}: {value}"
    SHIFTS = "{start}, shifted {by}, is {end}"
    NOT_AN_OPTION = "“{typed}” is not one of the choices"
    CHOOSE_FROM = "choose from {options}"
    NO_ANSWER = "“{typed}” will not do"
    GIVE = "give {expected}"
    GIVE_FACES = "give each die ({faces}), with spaces between"
    GIVE_FACES_OR_TOTAL = "give each die ({faces}), with spaces between, or their total"
    GIVE_SOME = "choose {number} of them, with commas between"
    NOT_OFFERED = "{option} is not allowed: {reason}"

    # Odds
    WORDS_NOT_SEARCHED_FOR = (
        "a an are can do does for get happens how i if in is me my of the to we what when where who why"
    )
    AT_RANDOM = "decisions at random"
    OTHERS_AT_RANDOM = "other decisions at random"
    BEST_PLAY_FOR = "best play for {side}"
    ESTIMATED_FROM = "estimated from {runs} runs"
    SEED = "seed {seed}"
    WHAT_HAPPENS = "what happens"
    OUTCOME = "the outcome"
    LENGTH = "length in decisions"
    A_DRAW_RESULT = "Draw"

    # Who put these phrases into the reader's language
    TRANSLATION = "Translation: {credit}"

    # How a game came out
    WINS = "{side} wins"
    IS_A_DRAW = "It is a draw"


@enum.unique
class Plural(enum.Enum):
    """As `Phrase`, for one and for several."""

    MOVES = "{units} moves from {start} to {end}", "{units} move from {start} to {end}"
    MOVES_TO = "{units} moves to {end}", "{units} move to {end}"
    MOVES_AND_RETURNS = "{units} moves, and comes back to {end}", "{units} move, and come back to {end}"
    ENTERS_MAP = "{units} enters the map at {end}", "{units} enter the map at {end}"
    LEAVES_MAP = "{units} is taken off the map", "{units} are taken off the map"
    UNSEEN_ITEMS = "{count} unseen item", "{count} unseen items"
    RULES = "{count} rule", "{count} rules"
