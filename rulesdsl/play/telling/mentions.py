"""Finds which units and hexes a line of the log names, and where.

A name can be anything, and a hex's label can look like a roll, so no finished sentence is searched for them. The voice
tags each name as it says it, and the tags are taken out once the line is whole.
"""

import re

import attrs

from rulesdsl.kernel.values import Value
from rulesdsl.wording.voice import Voice

# Unicode's noncharacters are for just such use within a program.
_TAG = re.compile("\ufdd0([uh])(\\d+),(\\d+),([0-9a-f]*)\ufdd1")
_FULL_STOP = re.compile(r"(?<=.)[.!?…。！？][”’\"」]?\Z")  # a tag goes before it, so that it can still end a sentence


@attrs.frozen
class Mention:
    start: int  # in the text, as a slice
    end: int
    unit: str | None = None
    hex: str | None = None


@attrs.frozen
class _TaggingVoice(Voice):
    def unit(self, unit: str) -> str:
        return _tagged(Voice.unit(self, unit), "u", unit)

    def hex(self, label: str) -> str:
        return _tagged(Voice.hex(self, label), "h", label)


def tagging(voice: Voice) -> Voice:
    return _TaggingVoice(**attrs.asdict(voice, recurse=False))


def _tagged(said: str, kind: str, value: Value) -> str:
    """A tag follows its name, whose first letter may yet be made a capital."""
    name = _TAG.sub("", said)
    stop = _FULL_STOP.search(name)
    head, tail = (name[: stop.start()], stop[0]) if stop else (name, "")
    return f"{head}\ufdd0{kind}{len(head)},{len(tail)},{str(value).encode(errors='replace').hex()}\ufdd1{tail}"


def untagged(text: str) -> tuple[str, tuple[Mention, ...]]:
    mentions, removed = [], 0
    for tag in _TAG.finditer(text):
        at = tag.start() - removed
        start, end = max(0, at - int(tag[2][:9])), at + int(tag[3][:9])
        name = bytes.fromhex(tag[4][: len(tag[4]) // 2 * 2]).decode(errors="replace")
        mentions.append(Mention(start, end, unit=name) if tag[1] == "u" else Mention(start, end, hex=name))
        removed += len(tag[0])
    return (_TAG.sub("", text), tuple(mentions)) if mentions else (text, ())
