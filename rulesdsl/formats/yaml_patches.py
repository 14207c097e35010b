"""Patches the YAML text of a scenario in place, and leaves every other character as it was.

A YAML library would write the whole file again in its own style. Here only the changed entries are rewritten, and even
their comments are kept, on the lines above. A mapping in braces that must change is opened out into lines.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

import attrs

from rulesdsl.base.diagnostics import Code
from rulesdsl.base.source import Source
from rulesdsl.base.typography import SPACES
from rulesdsl.formats.scenario_links import in_one_line
from rulesdsl.formats.typed_values import bare
from rulesdsl.formats.yaml_tree import Items, Node, Pairs, Word, read_outline, words_in

_STEP = "  "
_LINE = 100  # characters, beside the margin
_NEEDS_NO_QUOTES = re.compile(r"(?!null$|none$)-?\w(?:[\w./+-]| (?=\w))*+\??")
_COLON = re.compile(r"[^:：]*[:：]")
_Edit: TypeAlias = tuple[int, int, str]


@attrs.frozen
class Lines:
    """A value: what follows its key's colon, then the lines beneath, without their margin."""

    first: str
    beneath: Sequence[str] = ()


# A mapping changes only the keys that it has. None takes a key away.
Patch: TypeAlias = "Mapping[str, Lines | Patch | None]"


def scalar(text: str) -> str:
    if _NEEDS_NO_QUOTES.fullmatch(text):
        return text
    written = json.dumps(text, ensure_ascii=False)
    return written if written.isprintable() else json.dumps(text)


def in_brackets(items: Sequence[str], brackets: str = "[]") -> Lines:
    """On one line if they fit."""
    lines = [""]
    for item in items:
        if lines[-1] and len(lines[-1]) + len(item) > _LINE:
            lines.append("")
        lines[-1] += f"{item}, "
    lines = [*(line.rstrip() for line in lines[:-1]), lines[-1].removesuffix(", ") + brackets[1]]
    return Lines(brackets[0] + lines[0]) if len(lines) == 1 else Lines(brackets[0], lines)


def entry_at(node: Node | None, *keys: str) -> Node | None:
    for key in keys:
        pairs = node.pairs if isinstance(node, Pairs) else ()
        node = next((value for name, value in pairs if isinstance(name, Word) and bare(name.text) == key), None)
    return None if isinstance(node, Word) and node.blank else node


def patched(source: Source, patch: Patch, remarks: Sequence[str] = ()) -> str:
    """`remarks` are comments, to stand above what is new. Raises RulesError."""
    text, root = source.text, read_outline(source)
    if isinstance(root, Word) and not root.span.text:
        ending = "\n" if text and not text.endswith("\n") else ""
        return text + ending + "".join(f"{line}\n" for line in [*remarks, *_new(patch)])
    if not isinstance(root, Pairs):
        raise Code.BAD_FILE.error(f"`{source.name}` is not a scenario", root.span, fix="name another file")
    if root.flow:
        edits = [(root.span.start, root.span.end, "\n".join([*remarks, *_opened(root, patch)]))]
    else:
        edits = list(_edits(root, patch, [each for each in remarks if each not in text]))
    return _applied(text, edits)


def with_items_patched(source: Source, patches: Sequence[tuple[Pairs, Patch]]) -> str:
    """Each of these mappings, an item of a list, is given values of one line. One in braces stays in braces."""
    edits: list[_Edit] = []
    for node, patch in sorted(patches, key=lambda each: each[0].span.start):
        edits += _edits_in_braces(node, patch) if node.flow else _edits(node, patch)
    return _applied(source.text, edits)


def with_items(source: Source, key: str, added: Sequence[str], removed: Sequence[Node]) -> str:
    """The list under a key at the top, with items of one line added to its end and others taken out."""
    text, node = source.text, entry_at(read_outline(source), key)
    items = node.items if isinstance(node, Items) else (node,) if node else ()
    if not (added or removed):
        return text
    dashes = [text.rfind("\n", 0, item.span.start) + 1 for item in items]
    margins = [re.fullmatch(r"( *)- +", text[at : it.span.start]) for at, it in zip(dashes, items, strict=True)]
    if not (margins and margins[-1] and all(margins)):
        kept = ("".join(in_one_line(item)) for item in items if item not in removed)
        return patched(source, {key: Lines("", [f"- {each}" for each in (*kept, *added)])})
    edits: list[_Edit] = []
    for start, item in zip(dashes, items, strict=True):
        end = text.find("\n", _without_final_blanks(text, item.span.end)) + 1 or len(text)
        if any(item.span.start == each.span.start for each in removed):
            edits.append((start, end, "".join(f"{margins[-1][1]}{it}\n" for it in _comments(item, start, end))))
    new = "".join(f"{margins[-1][1]}- {each}\n" for each in added)
    return _applied(text, [*edits, (end, end, new if text[:end].endswith("\n") else f"\n{new}")])


def _applied(text: str, edits: Sequence[_Edit]) -> str:
    """They are in the order of the text."""
    for start, end, new in reversed(edits):
        text = text[:start] + new + text[end:]
    return text


def _edits_in_braces(node: Pairs, patch: Patch) -> Iterator[_Edit]:
    """Its pairs are joined afresh, after any comments that stood among them."""
    text, rest, pairs = node.span.source.text, dict(patch), []
    start = node.pairs[0][0].span.start
    for (key, _), end in zip(node.pairs, node.ends, strict=True):
        if not isinstance(key, Word) or (name := bare(key.text)) not in rest:
            pairs.append(text[key.span.start : end])
        elif isinstance(change := rest.pop(name), Lines):
            pairs.append(f"{key.span.text}: {change.first}")
    pairs += [f"{scalar(name)}: {it.first}" for name, it in rest.items() if isinstance(it, Lines)]
    margin = " " * (start - text.rfind("\n", 0, start) - 1)
    comments = (it for it in _comments(node, start, node.ends[-1]) if not any(it in pair for pair in pairs))
    yield start, node.ends[-1], "".join(f" {each}\n{margin}" for each in comments) + ", ".join(pairs)


def _new(patch: Patch) -> Iterator[str]:
    for key, value in patch.items():
        yield from _entry(scalar(key), value)


def _entry(key: str, value: "Lines | Patch | None") -> list[str]:
    if isinstance(value, Lines):
        return [f"{key}: {value.first}".rstrip(), *(_STEP + line for line in value.beneath)]
    beneath = list(_new(value or {}))
    return [f"{key}:", *(_STEP + line for line in beneath)] if beneath else []


def _changed(key: Node, value: Node, end: int, change: "Lines | Patch | None") -> list[str]:
    if isinstance(change, Mapping) and isinstance(value, Pairs):  # in braces, or repeated from elsewhere
        return [f"{key.span.text}:", *(_STEP + line for line in _opened(value, change))]
    return [*_comments(value, key.span.end, end), *_entry(key.span.text, change)]


def _opened(node: Pairs, patch: Patch) -> Iterator[str]:
    text, rest, reached = node.span.source.text, dict(patch), node.span.start
    for (key, value), end in zip(node.pairs, node.ends, strict=True):
        yield from re.findall("#.*", text[reached : key.span.start])
        reached = end
        if isinstance(key, Word) and (name := bare(key.text)) in rest:
            yield from _changed(key, value, end, rest.pop(name))
        else:
            first, *more = _COLON.sub("", text[key.span.end : end], 1).strip(" ").split("\n")
            yield from [f"{key.span.text}: {first}", *(_STEP + line for line in more)]
    yield from re.findall("#.*", text[reached : node.span.end])
    yield from _new(rest)


def _edits(node: Pairs, patch: Patch, remarks: Sequence[str] = ()) -> Iterator[_Edit]:
    """In the order of the text."""
    text, rest = node.span.source.text, dict(patch)
    first = node.pairs[0][0].span.start
    before = text[text.rfind("\n", 0, first) + 1 : first].replace("-", " ")  # the dash of a list's item
    margin = "".join(each for each in before if each in f" \t{SPACES}")
    for (key, value), written_to in zip(node.pairs, node.ends, strict=True):
        if not isinstance(key, Word) or (name := bare(key.text)) not in rest:
            continue
        change, end = rest.pop(name), _without_final_blanks(text, written_to)
        if isinstance(change, Mapping) and isinstance(value, Pairs) and not value.flow and value.span.end == written_to:
            yield key.span.start, key.span.start, "".join(f"{line}\n{margin}" for line in remarks)
            yield from _edits(value, change)
        elif lines := [*remarks, *_changed(key, value, end, change)]:
            yield key.span.start, end, f"\n{margin}".join(lines)
        else:
            whole_line = text.startswith("\n", end) and text[: key.span.start].endswith(f"\n{margin}")
            start = key.span.start - len(margin) - 1 if whole_line else key.span.start
            yield start, end, ""
        remarks = ()
    if lines := list(_new(rest)):
        end = text.find("\n", _without_final_blanks(text, node.ends[-1]))
        end = len(text) if end < 0 else end
        yield end, end, "".join(f"\n{margin}{line}" for line in [*remarks, *lines])


def _without_final_blanks(text: str, end: int) -> int:
    return len(text[:end].rstrip())


def _comments(node: Node, start: int, end: int) -> list[str]:
    """Between the words of a value, a `#` can only start a comment."""
    text, gaps = node.span.source.text, []
    for word, _ in words_in(node):
        if start <= word.span.start and word.span.end <= end:  # or an alias has brought it from elsewhere
            gaps.append(text[start : word.span.start])
            start = word.span.end
    return [found.rstrip() for gap in [*gaps, text[start:end]] for found in re.findall("[#＃].*", gap)]
