"""How a witness of a change is told to players. As in `phrases`, a member's value is the English."""

import enum


@enum.unique
class WitnessPhrase(enum.Enum):
    # The situation
    IN_SCENARIO = "{case}, in “{scenario}”"
    WITH = "{case}, with {things}"
    STANDS = "in {hex}"
    OFF_MAP = "off the map"
    GONE = "out of play"
    TERRAIN_IN = "{terrain} in {place}"
    TERRAIN_ON = "{terrain} between {a} and {b}"
    HEIGHT = "height {height}"
    ANSWERED = "answering “{question}” with {answer}"
    DECLINED = "declining “{question}”"
    AFTER = "After {answers}"
    AT_RANDOM = "With every decision made at random"
    UNSEEN = "No game or example was seen to come to this"

    # What is different
    WAS_AND_IS = "was {old}, is now {new}"
    BEFORE_AND_NOW = "before the change, {old}; now, {new}"
    ONLY_BEFORE = "before the change, {old}; now this does not happen"
    ONLY_NOW = "{new}, which did not happen before"
    CHANCE = "the chance of “{happening}” goes from {old} to {new}"
    QUOTED = "“{text}”"

    # Happenings
    RESULT = "the result is {result}"
    ALLOWED = "allowed"
    FAILED = "the rules cannot be carried out"
    ENDLESS = "it never ends"
    OPEN = "left open"
    ASKED = "{side} is asked “{question}”"
    OFFERED = "“{question}” offers {options}"
    TOLD = "the players are told “{text}”"
