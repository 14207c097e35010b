"""How a witness of a change is told to players. As in `phrases`, a member's value is the English."""

import enum


@enum.unique
class WitnessPhrase(enum.Enum):
    # The situation
    EXAMPLE = "Example: {things}"
    EXAMPLE_IN = "Example, from “{scenario}”: {things}"
    STANDS = "in {hex}"
    OFF_MAP = "off the map"
    GONE = "out of play"
    TERRAIN_IN = "{terrain} in {place}"
    TERRAIN_ON = "{terrain} between {a} and {b}"
    HEIGHT = "height {height}"
    ANSWERED = "answering “{question}” with {answer}"
    DECLINED = "declining “{question}”"
    AFTER = "{rule}, after {answers}"
    AT_RANDOM = "{rule}, with every decision made at random"
    UNSEEN = "No game or example was seen to come to this"

    # What is different
    WAS_AND_IS = "was {old}, is now {new}"
    BEFORE = "Before the change: {old}"
    NOW = "Now: {new}"
    ONLY_BEFORE = "What happened before, and no longer does: {old}"
    ONLY_NOW = "What happens now, and did not before: {new}"
    NO_LONGER_BY = "By the time {asked}, this has not yet happened, though it used to have: {old}"
    ALREADY_BY = "By the time {asked}, this has now already happened: {new}"
    CHANCE = "the chance of “{happening}” goes from {old} to {new}"
    CHANCE_OF_RESULT = "the chance of the result “{happening}” goes from {old} to {new}"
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
