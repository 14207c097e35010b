"""Builds the player aids as one web page, made to be printed. It has no scripts and nothing to fetch."""

import collections
import itertools
from collections.abc import Iterator, Sequence

from rulesdsl.base.citations import natural
from rulesdsl.book.model import Define
from rulesdsl.book.schema import Layer
from rulesdsl.formats.prose.passages import Passages
from rulesdsl.render.aids.cards import card, outline
from rulesdsl.render.aids.contents import Aid, Contents, Section
from rulesdsl.render.aids.parts import (
    bullets,
    cites,
    credits,
    layer_tag,
    link_to,
    note,
    number_of,
    origin,
    references,
    row,
    table,
)
from rulesdsl.render.aids.rules_in_force import Alteration, Provision, alterations_of, by_host, provisions_of
from rulesdsl.render.aids.tables import definition_lines
from rulesdsl.render.aids.words import Definition
from rulesdsl.render.assets import asset, footer_style
from rulesdsl.render.flow.svg import key
from rulesdsl.render.markup import Content, Element, element, html_page, joined
from rulesdsl.render.prose.html import rule_link, with_passages
from rulesdsl.wording.aid_phrases import AidPhrase

_FEW = 20  # aids; with more, each main section starts a page
_IN_COLUMNS = (Section.TABLES, Section.MODIFIERS, Section.BLANKS, Section.SHORT)


def page(contents: Contents, passages: Passages) -> str:
    passages, language = passages.translated(contents.voice.translated), contents.voice.catalogue.language
    layers = contents.book.schema.layers
    title = contents.layer_title(layers[-1])
    style = asset("aids/page.css") + footer_style(title)
    body = element(
        "main", joined("\n", _parts(contents, passages, title)), class_="thick" if len(contents.aids) > _FEW else None
    )
    for_passages, whole = with_passages(body, passages, contents.voice.catalogue)
    return html_page(contents.say(AidPhrase.PAGE_TITLE, title=title), style + for_passages, whole, language=language)


def _parts(contents: Contents, passages: Passages, title: str) -> Iterator[Element]:
    provisions = provisions_of(contents.book, contents.checked)
    hosted = by_host(provisions)
    layers = table([], (_layer(contents, each) for each in reversed(contents.book.schema.layers)), "layers")
    kicker = element("p", contents.say(AidPhrase.PLAYER_AIDS), class_="kicker")
    yield element("header", kicker, element("h1", title), layers, credits(contents))
    back = {}
    if contents.whole:
        every = {
            AidPhrase.DEFINITIONS: _definitions(contents),
            AidPhrase.CHANGES: _changes(contents),
            AidPhrase.INDEX: _index(contents, passages, provisions),
        }
        back = {contents.say(name): content for name, content in every.items() if content}
        yield element("div", key(contents.voice), note(contents.say(AidPhrase.NUMBERS_MEAN)), class_="key")
        yield _contents(contents, list(back))
    elif not contents.author and contents.definitions:
        back = {contents.say(AidPhrase.DEFINITIONS): _definitions(contents)}
    headed = set[str]()
    for (section, group), aids in itertools.groupby(contents.aids.values(), lambda aid: (aid.section, aid.group)):
        own = [(aid, hosted[aid.host]) for aid in aids]
        made = [make(contents, *each) for make in (outline, card) for each in own]
        inside = element("div", joined("\n", made), class_="columns" if section in _IN_COLUMNS else "stack")
        name = group or contents.say(section.value)
        heading = element("h2", name) if contents.whole and name not in headed else None
        runs_on = group and headed.intersection(aid.group for aid in contents.aids.values())
        yield element("section", heading, inside, class_="for-group" if runs_on else f"for-{section.name.lower()}")
        headed.add(name)
    for number, (name, content) in enumerate(back.items()):
        yield element("section", element("h2", name), content, id=f"back-{number}", class_="back")


def _layer(contents: Contents, layer: Layer) -> Element:
    title = contents.layer_title(layer)
    whole = contents.say(AidPhrase.VERSION, title=title, version=layer.version) if layer.version else title
    return row(element("span", contents.words.layer(layer.name), class_="layer"), whole)


def _contents(contents: Contents, back: Sequence[str]) -> Element:
    groups = collections.defaultdict(list)
    for aid in contents.aids.values():
        section = Section.FLOWCHARTS if aid.section is Section.SHORT else aid.section
        groups[aid.group or contents.say(section.value)].append(aid)
    parts = []
    for name, aids in groups.items():
        in_order = aids if aids[0].section is Section.SEQUENCE else sorted(aids, key=lambda aid: natural(aid.title))
        parts += [element("h4", name), bullets(map(link_to, in_order))]
    if back:
        links = (element("a", name, href=f"#back-{number}") for number, name in enumerate(back))
        parts += [element("h4", contents.say(AidPhrase.AT_THE_BACK)), bullets(links)]
    return element("nav", parts, aria_label=contents.say(AidPhrase.CONTENTS))


def _definitions(contents: Contents) -> list[Element]:
    """What the conditions in the charts mean, in the order of the alphabet."""
    entries: list[tuple[str, Content]] = []
    for name, die in contents.book.schema.dice.items():
        if die.faces != tuple(range(1, len(die.faces) + 1)):
            shows = contents.say(AidPhrase.DIE_SHOWS, faces=contents.voice.series(map(str, die.faces)))
            called = name if contents.author else contents.voice.die(name)
            entries.append(
                (called, (element("b", called), cites(die.about.cites), element("div", shows, class_="code")))
            )
    for name in contents.definitions:
        routine = contents.book.routines[name]
        assert isinstance(routine, Define)
        found = contents.definition(name)
        entries.append((found.name, list(_definition(contents, name, routine, found))))
    entries.sort(key=lambda entry: natural(entry[0]))
    return [bullets((content for _, content in entries), "definitions")] if entries else []


def _definition(contents: Contents, name: str, routine: Define, found: Definition) -> Iterator[Content]:
    yield element("b", found.name), found.rest
    yield origin(contents, routine.signature.about, contents.book.schema.layers[0].name)
    yield references(contents.used_in(routine.body or ()))
    if contents.book.schema.is_replaced(name) and contents.author:
        yield element("div", contents.say(AidPhrase.BUILT_ON), class_="asks")
    yield from definition_lines(found)


def _named(contents: Contents, host: str) -> Content:
    return link_to(contents.aids[host]) if host in contents.aids else contents.words.name(host)


def _changes(contents: Contents) -> list[Element]:
    stack = contents.checked.symtab.stack
    alterations, parts = list(dict.fromkeys(alterations_of(stack))), []

    def told(each: Alteration) -> Content:
        return contents.say(AidPhrase.STEP_IN, step=contents.voice(each.step)) if each.step else None, _named(
            contents, each.host
        )

    for layer in contents.book.schema.layers[1:]:
        own = [each for each in alterations if each.layer == layer.name]
        listed = {
            label: [told(each) for each in own if (each.verb, bool(each.step)) == sort]
            for label, sort in {
                AidPhrase.REPLACES: ("replaces", False),
                AidPhrase.AMENDS: ("amends", False),
                AidPhrase.REPLACES_STEP: ("replaces", True),
                AidPhrase.ADDS_STEP: ("adds", True),
                AidPhrase.DROPS_STEP: ("drops", True),
            }.items()
        }
        new = [name for name, symbol in stack.symbols.items() if symbol.layer == layer.name and name in contents.aids]
        listed[AidPhrase.ADDS] = [_named(contents, name) for name in new]
        rows = [row(element("b", contents.say(label)), bullets(items)) for label, items in listed.items() if items]
        inside = table([], rows, "changes") if rows else note(contents.say(AidPhrase.CHANGES_NO_AID))
        heading = element("h3", contents.layer_title(layer), layer_tag(contents, layer.name, ""))
        parts.append(element("article", heading, inside, class_="card long"))
    return parts


def _indexed_as(contents: Contents, provision: Provision) -> str:
    if not provision.name:
        return contents.voice(provision.about.title) or contents.say(AidPhrase.INVARIANT)
    if contents.author or provision.what not in ("row", "require", "line"):
        is_own = provision.what not in ("amendment", "drop") or not provision.about.title
        return contents.words.title(provision.name if is_own else "", provision.about)
    return aid.title if (aid := contents.aids.get(provision.host)) else contents.words.name(provision.name)


def _index(contents: Contents, passages: Passages, provisions: Sequence[Provision]) -> list[Element]:
    found: dict[str, dict[tuple[str, Aid | None], Content]] = collections.defaultdict(dict)
    for each in provisions:
        for cite in each.about.cites if each.what != "example" else ():
            aid = contents.aids.get(each.host)
            words = _indexed_as(contents, each)
            found[cite][words, aid] = [words, "\N{NO-BREAK SPACE}", number_of(aid)] if aid else words
    ids = {cite: rule_link(cite, cite) if cite in passages else cite for cite in sorted(found, key=natural)}
    items = ((element("b", shown), " ", joined("; ", found[cite].values())) for cite, shown in ids.items())
    return [note(contents.say(AidPhrase.RULES_CITED, count=len(found))), bullets(items, "index")] if found else []
