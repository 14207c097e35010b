"""What is said of moves, attacks and answers that have not been made yet."""

import enum


@enum.unique
class PreviewPhrase(enum.Enum):
    # Costs
    USES_UP = "{name}: uses {amount}, leaving {value}"
    ADDS = "{name} {change}"
    AT_LEAST = "at least {cost}"

    # Moves
    MAY_REACT = "the other side may react on the way into {hexes}"
    NEEDS_A_ROLL = "dice are rolled on the way into {hexes}"
    MAY_REVEAL = "something that you cannot see may come into play at {hexes}"
    WILL_BE_ASKED = "you will be asked something on the way into {hexes}"
    BY_HAND = "something is left to the players on the way into {hexes}"
    NOT_YOUR_UNIT = "that is not one of your units"
    CANNOT_MOVE = "{unit} cannot move at this point"
    WAS_CHOSEN = "it has already been chosen"
    IS_NOT_AN_ANSWER = "it is not on offer for “{question}”"
    ANSWER_FIRST = "the question now is “{question}”"
    CANNOT_END_THERE = "{unit} cannot end a move in {hex}"
    ENEMY_HOLDS_IT = "the enemy holds it"
    LEAVES_OUT = "{units} will be left out"
    NO_WAY_THROUGH = "{unit} has no way through {hexes}"

    # Attacks
    NO_ENEMY = "that is no enemy or hex on the map"
    NO_ATTACK_NOW = "no attack on {target} can be declared at this point"
    AT_TARGET = "at {target}"
    NOT_ALLOWED = "“{action}” is not allowed: {reason}"
    OUT_OF_REACH = "the target is out of its reach"
    LEAVES_HEX = "{unit} leaves {hex}"
    NOT_WORKED_OUT = "not worked out"
    RESTS_ON_UNKNOWN = "{what}, whose result rests on something unseen or done by hand"
    IS_GUESSED = "it rests on one guess at what you cannot see"
    IS_ESTIMATE = "this is an estimate, from a sample of the ways that it can go"
    IF_ALL_DECLINE = "both sides are taken to decline whatever they may"
    CHOICES_AT_RANDOM = "choices that must be made on the way are made at random"
    UNSEEN_LEFT_OUT = "what you cannot see, or is done by hand, is taken to play no part"

    # Questions
    ONLY_ANSWER = "There is no choice here. You are asked all the same, so that the other side cannot tell."
    ANY_UNIT = "any unit"
    ANY_HEX = "any hex"
    ANY_VALUE = "anything"
    ALWAYS = "always “{answer}” to “{question}”"
    ONLY_FOR = "only for {units}"
    UNTIL_END = "until the end of {scope}"
    UNTIL_CANCELLED = "until cancelled"

    # The map
    OBJECTIVE = "objective"
