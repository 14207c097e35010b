"""Builds HTML and SVG as trees of elements. A string is always text, so nothing that an author wrote can be markup."""

import base64
import copy
import hashlib
import re
import xml.etree.ElementTree as xml
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

Element: TypeAlias = xml.Element
Content: TypeAlias = "str | Element | Iterable[Content] | None"  # None adds nothing

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_CONTROLS = re.compile("[\0-\t\v-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")  # XML cannot hold most of these


def element(tag: str, /, *content: Content, **attributes: str | float | None) -> Element:
    """An attribute of None is left out. In a name, `_` stands for `-`, but is dropped from the end: `class_`."""
    made = Element(tag)
    for name, value in attributes.items():
        if value is not None:
            written = _CONTROLS.sub(" ", value) if isinstance(value, str) else f"{round(value, 2):.10g}"
            made.set(name.rstrip("_").replace("_", "-"), written)
    for part in _flattened(content):
        if isinstance(part, Element):
            made.append(copy.copy(part))  # it holds the text that follows it, and may be used elsewhere too
        elif len(made):
            made[-1].tail = (made[-1].tail or "") + part
        else:
            made.text = (made.text or "") + part
    return made


def _flattened(content: Content) -> Iterator[str | Element]:
    if isinstance(content, str):
        yield _CONTROLS.sub(" ", content)
    elif isinstance(content, Element):
        yield content
    elif content is not None:
        for part in content:
            yield from _flattened(part)


def joined(separator: str, parts: Iterable[Content]) -> list[Content]:
    return [each for part in parts for each in (separator, part)][1:]


def svg_text(root: Element) -> str:
    return xml.tostring(root, encoding="unicode")


def as_tree(root: Element) -> list[Any]:
    """`[tag, attributes, child…]`, from which a page builds elements without parsing any markup."""
    children = [part for child in root for part in (as_tree(child), child.tail)]
    return [root.tag, root.attrib, *filter(None, [root.text, *children])]


def policy_for(script: str) -> str:
    """The content security policy of a page that fetches nothing, and runs this script alone, if any."""
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return f"{_POLICY}; script-src 'sha256-{digest}'" if script else _POLICY


def html_page(title: str, style: str, body: Content, script: str = "", language: str = "en") -> str:
    """A page that fetches nothing. HTML has no way to escape `style` or `script`, so they must be our own."""
    head = element(
        "head",
        element("meta", charset="utf-8"),
        element("meta", name="viewport", content="width=device-width, initial-scale=1"),
        element("meta", http_equiv="Content-Security-Policy", content=policy_for(script)),
        element("title", title),
        element("style", style),
        element("script", script) if script else None,
    )
    # As XML, `<` is escaped in attributes too. HTML forbids one element of our bodies to close.
    body_text = xml.tostring(element("body", body), encoding="unicode", short_empty_elements=False)
    body_text = body_text.replace("></input>", ">")
    head_text = xml.tostring(head, encoding="unicode", method="html")
    return f'<!DOCTYPE html>\n<html lang="{language}">{head_text}{body_text}</html>\n'
