"""Builds each aid as a card: its number and title, what it holds, and the layers that it comes from."""

from collections.abc import Iterable, Iterator, Sequence

from rulesdsl.book.model import Define, Flowchart, Menu, Modifiers, Step, Table, steps_of
from rulesdsl.render.aids import tables
from rulesdsl.render.aids.contents import Aid, Contents, Section
from rulesdsl.render.aids.grids import Grid
from rulesdsl.render.aids.parts import (
    bullets,
    cites,
    link_to,
    origin,
    references,
    row,
    table,
)
from rulesdsl.render.aids.rules_in_force import Provision
from rulesdsl.render.flow.svg import drawn
from rulesdsl.render.markup import Content, Element, element, joined
from rulesdsl.wording.aid_phrases import AidPhrase

_MOST_LETTERS = 58  # across a table that stands in one of two columns
_MOST_ACTIONS_KEPT = 20
_MOST_PHASES_KEPT = 16
_MOST_ROWS_KEPT = 30  # together on one page


def outline(contents: Contents, aid: Aid, provisions: Sequence[Provision]) -> Element | None:
    """The phases of a sequence, as a list. Its diagram is on another card."""
    routine = contents.book.routines.get(aid.name)
    if aid.section is not Section.SEQUENCE or not isinstance(routine, Flowchart) or not routine.steps:
        return None
    css = ["outline", "long"] if len(list(steps_of(routine))) > _MOST_PHASES_KEPT else ["outline"]
    return _card(contents, aid, provisions, _phases(contents, aid, routine.steps), css)


def card(contents: Contents, aid: Aid, provisions: Sequence[Provision]) -> Element:
    """`provisions` are those of its declaration."""
    routine, css = contents.book.routines.get(aid.name), list[str]()
    content: Content
    match routine:
        case Flowchart():
            content, css = _chart(contents, aid, routine)
            if aid.section is Section.SEQUENCE and routine.steps:
                return _card(contents, aid, provisions, content, css, second=True)
        case Menu():
            content, css = _menu(contents, aid, routine), ["long"] if len(routine.actions) > _MOST_ACTIONS_KEPT else []
        case Modifiers():
            content = tables.modifiers(contents, aid.name, routine)
        case Define():
            content = tables.define(contents, aid.name, routine)
        case Table():
            grids = tables.table_grids(contents, aid.name, routine)
            content, css = tables.results(contents, routine, grids), list(_fit(grids))
        case _:
            grid = tables.enum_grid(contents, aid.name)
            content, css = tables.grid_table(contents, grid), list(_fit([grid]))
    return _card(contents, aid, provisions, content, css)


def _card(
    contents: Contents,
    aid: Aid,
    provisions: Sequence[Provision],
    content: Content,
    css: Sequence[str],
    second: bool = False,
) -> Element:
    """A card may be cut out and used alone, so it says in full whose rules and values it holds."""
    layers = contents.book.schema.layers
    number = element("span", str(aid.number), class_="number")
    title = contents.say(AidPhrase.AS_A_CHART, title=aid.title) if second else aid.title
    used = {line.layer for each in provisions if each.whole for line in each.lines} | {aid.about.layer}
    said = (element("span", contents.layer_title(layer)) for layer in layers if layer.name in used)
    return element(
        "article",
        element("h3", number, " ", title, origin(contents, aid.about, layers[0].name)),
        _amendments(contents, aid, provisions),
        content,
        element("footer", joined(" · ", [element("code", aid.name), *said] if contents.author else said)),
        id=None if second else aid.anchor,
        class_=" ".join(["card", *css]),
    )


def _amendments(contents: Contents, aid: Aid, provisions: Sequence[Provision]) -> Iterator[Element]:
    """A line for each titled or cited amendment, and for all of a table's, since its cells may not show their layer."""
    is_table = isinstance(contents.book.routines.get(aid.name), Table)
    titles = {layer.name: layer.about.title for layer in contents.book.schema.layers}
    for about in (each.about for each in provisions if each.what == "amendment"):
        if about.title or about.cites or is_table:
            by = element("b", contents.say(AidPhrase.AMENDED_BY, layer=contents.words.layer(about.layer)))
            yield element(
                "p", by, " ", contents.voice(about.title or titles[about.layer]), cites(about.cites), class_="amended"
            )


def _fit(grids: Iterable[Grid]) -> Iterator[str]:
    for grid in grids:
        lines = [(*grid.down, *grid.columns), *((*it.keys, *(cell.text for cell in it.cells)) for it in grid.rows)]
        if sum(_letters(column) + 2 for column in zip(*lines, strict=True)) > _MOST_LETTERS:
            yield "wide"
        if len(grid.rows) > _MOST_ROWS_KEPT:
            yield "long"


def _letters(column: Iterable[str]) -> int:
    """Cells wrap, so a column needs no more than its longest word."""
    return max([3, *(len(word) for cell in column for word in cell.split())])


def _phases(contents: Contents, aid: Aid, steps: Sequence[Step]) -> Element:
    def item(step: Step) -> Content:
        title = element("b", words.step_title(aid.name, step)), origin(contents, step.about, aid.about.layer)
        when = step.guard and contents.say(AidPhrase.IF, condition=words.condition(aid.name, step.guard))
        guard = (" ", element("span", when, class_="code")) if when else None
        used = (element("span", link_to(each)) for each in contents.used_in((step.before, step.body, step.after)))
        inner = _phases(contents, aid, step.phases) if step.phases else None
        return element("div", title, guard, element("span", joined(" ", used), class_="uses")), inner

    words, hides = contents.words, contents.book.schema.vocabulary.hides
    return bullets(item(each) for each in steps if contents.author or not hides(f"{aid.name}.{each.name}"))


def _chart(contents: Contents, aid: Aid, routine: Flowchart | Menu) -> tuple[Element, list[str]]:
    """Its requirements and its diagram, in pieces that each fit a page; and the classes that its card needs."""
    diagram, layout, fit = contents.drawing(aid.name)
    size = f"--width: {layout.width}px; --printed: {layout.width * fit.scale:.0f}px"
    first, *others = (drawn(diagram, layout, contents.link, rows) for rows in fit.pieces)
    caption = element("figcaption", contents.say(AidPhrase.CONTINUED, number=aid.number, title=aid.title))
    figures = [element("figure", first, style=size), *(element("figure", caption, it, style=size) for it in others)]
    listed = tables.requirements(contents, aid, routine.requires)
    content = element("div", listed, element("div", figures), class_="beside" if fit.beside else None)
    return content, ["long", "paged"] if others else []


def _menu(contents: Contents, aid: Aid, menu: Menu) -> Iterator[Content]:
    hooked = any(steps_of(menu))
    yield _chart(contents, aid, menu)[0] if hooked else tables.requirements(contents, aid, menu.requires)
    rows, words = [], contents.words
    for name in (f"{aid.name}.{action}" for action in menu.actions):
        action = contents.book.routines[name]
        assert isinstance(action, Flowchart)
        picks = action.inputs[len(menu.inputs) :]
        title = link_to(contents.aids[name]) if name in contents.aids else words.title(name, action.signature.about)
        label = title, origin(contents, action.signature.about, aid.about.layer)
        chosen = contents.voice.series(words.parameter(name, each.local) for each in picks)
        sources = references(contents.used_in(tuple(each.source for each in picks)))
        needs = ((tables.requirement(contents, name, line), cites(line.about.cites)) for line in action.requires)
        rows.append(row(label, [chosen, sources], joined(" • ", needs)))
    yield table(list(map(contents.say, (AidPhrase.ACTION, AidPhrase.CHOOSE, AidPhrase.MUST_HOLD))), rows, "actions")
