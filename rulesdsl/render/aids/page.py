"""The player aids as one web page, made to be printed. It has no scripts and nothing to fetch."""

import collections
import itertools
import textwrap
from collections.abc import Iterator, Sequence
from importlib import resources

from rulesdsl.base.words import counted
from rulesdsl.book.model import Define
from rulesdsl.book.schema import Form, Layer
from rulesdsl.render.aids.cards import card, outline
from rulesdsl.render.aids.citations import natural
from rulesdsl.render.aids.contents import Contents, Section
from rulesdsl.render.aids.parts import cites, layer_tag, link_to, number_of, references, row, table, text, worded
from rulesdsl.render.aids.provisions import Alteration, Provision, alterations_of, provisions_of
from rulesdsl.render.flow.markup import element, escaped
from rulesdsl.render.flow.svg import key
from rulesdsl.render.flow.wording import message, spoken, title_of

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_FEW = 20  # aids; with more, each main section starts a page
_IN_COLUMNS = (Section.TABLES, Section.MODIFIERS, Section.BLANKS, Section.SHORT)


def page(contents: Contents) -> str:
    layers = contents.book.schema.layers
    title = layers[-1].about.title or layers[-1].name
    sheet = resources.files(__package__).joinpath("page.css").read_text(encoding="utf-8")
    head = [
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        text("title", f"{title}: player aids"),
        element("style", f"{sheet}@page {{ @bottom-left {{ content: {_css_text(title)}; }} }}\n"),
    ]
    body = element("main", "\n".join(_parts(contents, title)), class_="thick" if len(contents.aids) > _FEW else None)
    return f'<!DOCTYPE html>\n<html lang="en">{element("head", "".join(head))}\n{element("body", body)}</html>\n'


def _css_text(words: str) -> str:
    return '"' + "".join(f"\\{ord(letter):06x}" for letter in words) + '"'


def _parts(contents: Contents, title: str) -> Iterator[str]:
    provisions = provisions_of(contents.book, contents.checked)
    by_host = collections.defaultdict(list)
    for each in provisions:
        by_host[each.host].append(each)
    layers = table([], map(_layer, reversed(contents.book.schema.layers)), "layers")
    yield element("header", text("p", "Player aids", "kicker") + text("h1", title) + layers)
    back = {}
    if contents.whole:
        back = {"Values and definitions": _definitions(contents), "What each layer changes": _changes(contents)}
        back = {
            name: content
            for name, content in (back | {"Index by rule": _index(contents, provisions)}).items()
            if content
        }
        yield element("div", key() + text("p", "▸ 12 in a chart means: see aid 12.", "note"), class_="key")
        yield _contents(contents, list(back))
    for section, aids in itertools.groupby(contents.aids.values(), lambda aid: aid.section):
        own = [(aid, by_host[aid.name.partition("@")[0]]) for aid in aids]
        made = [make(contents, *each) for make in (outline, card) for each in own]
        inside = element("div", "\n".join(made), class_="columns" if section in _IN_COLUMNS else "stack")
        yield element("section", text("h2", section) * contents.whole + inside, class_=f"for-{section.name.lower()}")
    for number, (name, content) in enumerate(back.items()):
        yield element("section", text("h2", name) + content, id=f"back-{number}", class_="back")


def _layer(layer: Layer) -> str:
    version = f", version {layer.version}" * bool(layer.version)
    return row([text("span", layer.name, "layer"), escaped((layer.about.title or layer.name) + version)])


def _contents(contents: Contents, back: Sequence[str]) -> str:
    groups = collections.defaultdict(list)
    for aid in contents.aids.values():
        groups[Section.FLOWCHARTS if aid.section is Section.SHORT else aid.section].append(aid)
    parts = []
    for section, aids in groups.items():
        in_order = aids if section is Section.SEQUENCE else sorted(aids, key=lambda aid: natural(aid.title))
        parts += [text("h4", section), element("ul", "".join(element("li", link_to(aid)) for aid in in_order))]
    links = (element("li", element("a", escaped(name), href=f"#back-{number}")) for number, name in enumerate(back))
    parts += [text("h4", "At the back"), element("ul", "".join(links))] * bool(back)
    return element("nav", "".join(parts), aria_label="Contents")


def _definitions(contents: Contents) -> str:
    """What the conditions in the charts mean, in the order of the alphabet."""
    book, first = contents.book, contents.book.schema.layers[0].name
    entries = {}
    for name, die in book.schema.dice.items():
        if die.faces != tuple(range(1, len(die.faces) + 1)):
            words = text("b", name) + cites(die.about.cites)
            entries[name] = words + text("div", f"a die that shows {', '.join(map(str, die.faces))}", "code")
    for name, routine in book.routines.items():
        if isinstance(routine, Define) and name not in contents.looks:
            about = routine.signature.about
            given = ", ".join(worded(each.local.name) for each in routine.inputs)
            words = text("b", worded(name.partition("@")[0])) + escaped(
                f"({given})" * bool(given) + f" {about.title}" * bool(about.title)
            )
            words += (
                cites(about.cites) + layer_tag(about.layer, first) + references(contents.used_in(routine.body or ()))
            )
            words += text("div", "A later layer builds on this one, and calls it “base”.", "asks") * ("@" in name)
            entries[name] = words + text("div", message(routine.asks), "asks") if routine.asks else words
            entries[name] += "".join(_meaning(routine))
    items = (element("li", entries[name]) for name in sorted(entries, key=natural))
    return element("ul", "".join(items), class_="definitions") if entries else ""


def _meaning(routine: Define) -> Iterator[str]:
    if not routine.body:
        return
    span = routine.body[0].span.to(routine.body[-1].span)
    if len(routine.body) == 1 and (span.text.startswith("return") or routine.signature.form is Form.CONST):
        yield text("div", f"= {spoken(span.text.removeprefix('return '))}", "code")
        return
    indentation = span.source.line_text(span.line)[: span.column - 1]
    for line in textwrap.dedent((indentation * indentation.isspace() + span.text).expandtabs(4)).split("\n"):
        if words := spoken(line):
            depth = (len(line) - len(line.lstrip())) / 4
            yield element("div", escaped(words), class_="code", style=f"margin-left: {depth:g}em")


def _named(contents: Contents, host: str) -> str:
    return link_to(contents.aids[host]) if host in contents.aids else escaped(worded(host))


def _changes(contents: Contents) -> str:
    stack = contents.checked.catalog.stack
    alterations, parts = list(dict.fromkeys(alterations_of(stack))), []

    def told(each: Alteration) -> str:
        return escaped(f"“{each.step}” in ") * bool(each.step) + _named(contents, each.host)

    for layer in contents.book.schema.layers[1:]:
        own = [each for each in alterations if each.layer == layer.name]
        listed = {
            label: [told(each) for each in own if (each.verb, bool(each.step)) == sort]
            for label, sort in {
                "Replaces": ("replaces", False),
                "Amends": ("amends", False),
                "Replaces the step": ("replaces", True),
                "Adds the step": ("adds", True),
                "Drops the step": ("drops", True),
            }.items()
        }
        new = [name for name, symbol in stack.symbols.items() if symbol.layer == layer.name and name in contents.aids]
        listed["Adds"] = [_named(contents, name) for name in new]
        rows = [
            row([text("b", label), element("ul", "".join(element("li", it) for it in items))])
            for label, items in listed.items()
            if items
        ]
        inside = table([], rows, "changes") if rows else text("p", "It changes no aid.", "note")
        heading = element("h3", escaped(layer.about.title or layer.name) + layer_tag(layer.name, ""))
        parts.append(element("article", heading + inside, class_="card long"))
    return "".join(parts)


def _index(contents: Contents, provisions: Sequence[Provision]) -> str:
    found: dict[str, dict[str, None]] = collections.defaultdict(dict)
    for each in provisions:
        for cite in each.about.cites if each.what != "example" else ():
            aid = contents.aids.get(each.host)
            words = each.about.title or (title_of(each.name, each.about) if each.name else "An invariant")
            found[cite][escaped(words) + (f"\N{NO-BREAK SPACE}{number_of(aid)}" if aid else "")] = None
    items = (element("li", f"{text('b', cite)} {'; '.join(found[cite])}") for cite in sorted(found, key=natural))
    return (
        text("p", counted(len(found), "rule") + " cited.", "note") + element("ul", "".join(items), class_="index")
        if found
        else ""
    )
