"""Each aid as a card: its number and title, what it holds, and the layers that it comes from."""

from collections.abc import Iterable, Iterator, Sequence

from rulesdsl.book.model import Flowchart, Menu, Modifiers, Step, Table, steps_of
from rulesdsl.render.aids import tables
from rulesdsl.render.aids.contents import Aid, Contents, Section
from rulesdsl.render.aids.grids import Grid
from rulesdsl.render.aids.parts import cites, layer_tag, link_to, references, row, table, text, worded
from rulesdsl.render.aids.provisions import Provision
from rulesdsl.render.flow.markup import element, escaped
from rulesdsl.render.flow.svg import drawn
from rulesdsl.render.flow.wording import message, spoken, title_of

_MOST_LETTERS = 58  # across a table that stands in one of two columns
_MOST_ACTIONS_KEPT = 20
_MOST_ROWS_KEPT = 30  # together on one page


def outline(contents: Contents, aid: Aid, provisions: Sequence[Provision]) -> str:
    """The phases of a sequence, as a list. Its diagram is on another card."""
    routine = contents.book.routines.get(aid.name)
    if aid.section is not Section.SEQUENCE or not isinstance(routine, Flowchart) or not routine.steps:
        return ""
    phases = _phases(contents, routine.steps, aid.about.layer)
    return _card(contents, aid, provisions, [phases], ["outline", *["long"] * (len(list(steps_of(routine))) > 16)])


def card(contents: Contents, aid: Aid, provisions: Sequence[Provision]) -> str:
    """`provisions` are those of its declaration."""
    routine, css = contents.book.routines.get(aid.name), list[str]()
    match routine:
        case Flowchart():
            content, css = _chart(contents, aid, routine)
            if aid.section is Section.SEQUENCE and routine.steps:
                return _card(contents, aid, provisions, [content], css, second=True)
            parts = [content]
        case Menu():
            parts, css = list(_menu(contents, aid, routine)), ["long"] * (len(routine.actions) > _MOST_ACTIONS_KEPT)
        case Modifiers():
            parts = list(tables.modifiers(contents, routine))
        case Table():
            grids = tables.table_grids(contents, aid.name, routine)
            parts, css = list(tables.results(routine, grids)), _fit(grids)
        case _:
            grid = tables.enum_grid(contents, aid.name)
            parts, css = [tables.grid_table(grid)], _fit([grid])
    return _card(contents, aid, provisions, parts, css)


def _card(
    contents: Contents,
    aid: Aid,
    provisions: Sequence[Provision],
    parts: Sequence[str],
    css: Sequence[str],
    second: bool = False,
) -> str:
    """A card may be cut out and used alone, so it says in full whose rules and values it holds."""
    layers = contents.book.schema.layers
    title = (
        escaped(aid.title + ", as a chart" * second)
        + cites(aid.about.cites)
        + layer_tag(aid.about.layer, layers[0].name)
    )
    heading = element("h3", f"{text('span', str(aid.number), 'number')} {title}")
    is_table = isinstance(
        contents.book.routines.get(aid.name), Table
    )  # nothing else on it may tell whose cells they are
    titles = {layer.name: layer.about.title for layer in layers}
    for about in (each.about for each in provisions if each.what == "amendment"):
        if about.title or about.cites or is_table:
            words = escaped(about.title or titles[about.layer]) + cites(about.cites)
            heading += element("p", f"{text('b', f'Amended by {about.layer}')} {words}", class_="amended")
    used = {line.layer for each in provisions if each.whole for line in each.lines} | {aid.about.layer}
    said = (text("span", layer.about.title or layer.name) for layer in layers if layer.name in used)
    footer = element("footer", " · ".join([text("code", aid.name), *said]))
    return element(
        "article", heading + "".join(parts) + footer, id=None if second else aid.anchor, class_=" ".join(["card", *css])
    )


def _fit(grids: Iterable[Grid]) -> list[str]:
    css = []
    for grid in grids:
        lines = [(*grid.down, *grid.columns), *((*it.keys, *(cell.text for cell in it.cells)) for it in grid.rows)]
        letters = sum(_letters(column) + 2 for column in zip(*lines, strict=True))
        css += ["wide"] * (letters > _MOST_LETTERS) + ["long"] * (len(grid.rows) > _MOST_ROWS_KEPT)
    return css


def _letters(column: Iterable[str]) -> int:
    """Cells wrap, so a column needs no more than its longest word."""
    return max([3, *(len(word) for cell in column for word in worded(cell).split())])


def _phases(contents: Contents, steps: Sequence[Step], layer: str) -> str:
    def item(step: Step) -> str:
        words = (
            text("b", title_of(step.name, step.about)) + cites(step.about.cites) + layer_tag(step.about.layer, layer)
        )
        words += " " + text("span", f"if {spoken(step.guard.span.text)}", "code") if step.guard else ""
        used = contents.used_in((step.before, step.body, step.after))
        words += element("span", " ".join(element("span", link_to(each)) for each in used), class_="uses")
        inner = _phases(contents, step.phases, layer) if step.phases else ""
        return element("li", element("div", words) + inner)

    return element("ul", "".join(map(item, steps)))


def _chart(contents: Contents, aid: Aid, routine: Flowchart | Menu) -> tuple[str, list[str]]:
    """Its requirements and its diagram, in pieces that each fit a page; and the classes that its card needs."""
    diagram, layout, fit = contents.drawing(aid.name)
    size = f"--width: {layout.width}px; --printed: {layout.width * fit.scale:.0f}px"
    first, *others = (drawn(diagram, layout, contents.link, rows) for rows in fit.pieces)
    caption = text("figcaption", f"{aid.number} {aid.title}, continued")
    figures = [element("figure", first, style=size), *(element("figure", caption + it, style=size) for it in others)]
    listed = tables.requirements(contents, routine.requires, aid.about.layer)
    content = element("div", listed + element("div", "".join(figures)), class_="beside" if fit.beside else None)
    return content, ["long", "paged"] * bool(others)


def _menu(contents: Contents, aid: Aid, menu: Menu) -> Iterator[str]:
    hooked = any(steps_of(menu))
    yield _chart(contents, aid, menu)[0] if hooked else tables.requirements(contents, menu.requires, aid.about.layer)
    rows = []
    for name in (f"{aid.name}.{action}" for action in menu.actions):
        action = contents.book.routines[name]
        assert isinstance(action, Flowchart)
        about, picks = action.signature.about, action.inputs[len(menu.inputs) :]
        label = link_to(contents.aids[name]) + cites(about.cites) + layer_tag(about.layer, aid.about.layer)
        reasons = (escaped(message(line.reason)) + cites(line.about.cites) for line in action.requires)
        chosen = escaped(", ".join(worded(each.local.name) for each in picks))
        chosen += references(contents.used_in(tuple(each.source for each in picks)))
        rows.append(row([label, chosen, " • ".join(reasons)]))
    yield table(["Action", "Choose", "Restrictions"], rows, "actions")
