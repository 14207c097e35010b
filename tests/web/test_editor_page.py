"""Painting, setting up and pasting in a real browser."""

from tests.web.test_editor import FILES as VALE

FILES = VALE | {"map.yaml": "columns: 5\nrows: 5\n", "intro.yaml": "map: map.yaml\ncounters: mix.yaml\n"}
PASTE = """(input, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
}"""


def drag(page, *hexes):
    """Through the centres of hexes, each a column and a row, on a map whose even columns are low."""
    box = page.locator(".drawing").evaluate("it => [it.getBoundingClientRect().toJSON(), parseFloat(it.style.width)]")
    radius = 42 * box[0]["width"] / box[1]
    for at, (column, row) in enumerate(hexes):
        down = (row - column % 2 / 2) * radius * 3**0.5
        page.mouse.move(box[0]["x"] + (1.5 * column - 0.5) * radius, box[0]["y"] + down)
        if not at:
            page.mouse.down()
    page.mouse.up()


def test_a_map_is_painted_and_a_counter_set_up(open_page, server):
    page = open_page("edit?book=vale.rules")

    def press(name):
        page.get_by_role("button", name=name, exact=True).click()

    press("woods")
    drag(page, (2, 1), (2, 5))
    drag(page, (5, 5))
    press("Undo")
    press("marsh")
    press("Fill")
    drag(page, (1, 3))
    press("road")
    drag(page, (4, 1), (4, 3), (5, 4))
    press("Set-up")
    press("a in the box")
    press("Arrives later")
    press("Put the 1 counter off the map back in the box")
    press("b in the box")
    drag(page, (3, 3))
    press("Values")
    page.get_by_label("a, Name").evaluate(PASTE, "attack\tid\r\n8\tb\r\n")
    press("Save")
    page.get_by_text("Saved in").wait_for()
    painted = "terrain:\n  woods: [0201..0205]\n  marsh: [0101..0105]\n  road: [0401-0402-0403-0504]\n"
    assert (server.folder / "map.yaml").read_text() == FILES["map.yaml"] + painted
    assert (server.folder / "intro.yaml").read_text().endswith("units:\n  - {id: b, hex: 0303}\n")
    assert "    attack: 8\n" in (server.folder / "mix.yaml").read_text()
