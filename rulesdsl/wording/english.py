"""Prints messages in English."""

from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.base.numbers import format_number
from rulesdsl.kernel.values import to_text
from rulesdsl.wording.messages import (
    Argument,
    CellName,
    Heading,
    InCell,
    Joined,
    Listed,
    Message,
    OfType,
    Quotation,
    Signed,
    Worded,
)
from rulesdsl.wording.values import cell_word, option_word


def in_english(part: Argument, names: bool = True) -> str:
    """With `names`, a title comes with the name that commands know it by."""
    match part:
        case Message(phrase, arguments):
            return phrase.value.format_map({name: in_english(each, names) for name, each in arguments.items()})
        case Quotation(words, values):
            holes = map(to_text, values)
            return "".join(next(holes) if each is None else each for each in words)
        case OfType(value) | InCell(value):
            return option_word(value)
        case CellName(cell):
            return cell_word(cell)
        case Signed(amount):
            return f"+{format_number(amount)}" if amount >= 0 else format_number(amount)
        case Heading(name, title):
            return f"{title} ({name})" if title and names else title or name
        case Joined(parts, between):
            return between.join(in_english(each, names) for each in parts)
        case Listed(parts):
            return listing(in_english(each, names) for each in parts)
    return str(part)


def worded(message: Argument) -> Worded:
    """For where the engine needs a text of its own as a value."""
    text = Worded(in_english(message))
    text.message, text.depth = message, 1
    return text
