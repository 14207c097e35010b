"""Play, in a real browser."""

import base64
import itertools
import re
import signal

import pytest
from playwright.sync_api import expect

from rulesdsl.kernel.board import Board
from rulesdsl.kernel.hexes import Layout
from tests import skirmish
from tests.workbench import PICTURE

SCOUT = "{id: a, kind: Scout, hex: 0202}"

FILES = {
    **skirmish.FILES,
    "march.rules": """rulebook march "March"
scenario intro: "march.yaml"
unit Scout
sequence game():
    phase roam:
        for scout in every(Scout): scout.hex = choose player "Where does {scout} go?" from neighbors(scout.hex)
""",
    "trek.rules": """rulebook trek "Trek"
scenario intro: "march.yaml"
unit Scout
sequence game():
    phase roam:
        for scout in every(Scout):
            scout.hex = last(choose player "Which way?" from routes(scout.hex, 3, (a, b) => 1))
""",
    "many.rules": """rulebook many "Many"
scenario intro: "march.yaml"
unit Scout
state number: Int = 0
sequence game():
    phase count: number = choose player "How many?" from (1..8)
""",
    "march.yaml": """map: {columns: 4, rows: 4}
units: [{id: b1, kind: Scout, hex: 0101}, {id: b, kind: Scout, hex: 0404}]
""",
    "field.rules": """rulebook field "Field"
terrain Ground:
    | name  | on      |
    | clear | hex     |
    | woods | hex     |
    | wall  | hexside |
table ground_look(ground: Ground) -> Text:
    | ground | look         |
    | woods  | 123456 trees |
    | *      | usual        |
unit Scout
define sees(a: Hex, b: Hex) -> Bool "Line of sight" @9:
    return not any(all(each.terrain == woods for each in passage.hexes) for passage in line(a, b))
sequence game():
    phase roam:
        let scout = every(Scout)[0]
        scout.hex = choose player "Where to?" from neighbors(scout.hex)
        goto roam
""",
    **{f"{layout}.yaml": f"map: {{columns: 4, rows: 4, layout: {layout}}}\nunits: [{SCOUT}]\n" for layout in Layout},
    "sheets.yaml": """map:
  numbering: {columns: letters, rows: {from: bottom}}
  sheets: [{name: W, columns: 9, rows: 3}, {name: E, columns: 2, rows: 2, at: [9, 2]}]
  omit: [WA1..WG3, WH1]
units: [{id: a, kind: Scout, hex: WI2}]
""",
    "spine.yaml": """map:
  columns: 4
  rows: 4
  terrain: {woods: [0202, 0203]}
  image: {file: scan.png, first: [0, 0], last: [1, 1]}
units: [{id: a, kind: Scout, hex: 0101}]
""",
}


def begin(open_page, book, scenario=None, phone=False, author=True, **seats):
    page = open_page(f"play?book={book}", phone, author)
    if scenario:
        page.get_by_label("Scenario").select_option(scenario)
    for side, player in seats.items():
        page.locator("label", has=page.get_by_text(side, exact=True)).locator("select").select_option(player)
    page.get_by_text("Other settings").click()
    page.get_by_label("Seed").fill("1")
    page.get_by_role("button", name="Begin").click()
    expect(page.locator(".dock .question")).to_be_visible()
    return page


def label_centre(page, hex_):
    """Where the hex that is printed with this label has its centre, on the screen."""
    # Found and measured in one go: labels are made anew when the map comes to rest, and an old one is nowhere.
    return page.wait_for_function(
        """(hex) => {
            const labels = document.querySelectorAll(".drawing:not(.moving) .labels text");
            const text = [...labels].find((each) => each.textContent.includes(hex));
            if (!text) return null;
            const point = new DOMPoint(+text.getAttribute("x"), +text.getAttribute("y") + 26);
            const { x, y } = point.matrixTransform(text.getScreenCTM());
            return [x, y];
        }""",
        arg=hex_,
    ).json_value()


def click_hex(page, hex_):
    page.mouse.click(*label_centre(page, hex_))


def choose(page, prompt, word):
    expect(page.locator(".question h2")).to_contain_text(prompt)
    page.click(f'.question [data-word="{word}"]')


@pytest.mark.parametrize("layout", list(Layout))
def test_the_drawing_a_click_and_the_rules_agree_on_which_hex_is_which(open_page, layout):
    page, board = begin(open_page, "field.rules", f"{layout}.yaml"), Board(4, 4, layout)
    centres = {hex_: complex(*label_centre(page, hex_)) for hex_ in board.hexes}
    gap = min(abs(one - other) for one, other in itertools.combinations(centres.values(), 2))
    for hex_, centre in centres.items():
        touching = {other for other in centres if 0 < abs(centres[other] - centre) < gap * 1.1}
        assert touching == set(board.neighbors(hex_))
    assert page.get_attribute(".lit", "d").count("M") == 6
    goal = board.neighbors("0202")[-1]
    click_hex(page, goal)
    expect(page.locator(".counter")).to_have_attribute("data-hex", goal)


def test_joined_sheets_with_gaps_are_drawn_as_they_lie(open_page):
    page = begin(open_page, "field.rules", "sheets.yaml")
    around = {"WH3", "WH2", "WI3", "WI1", "EB2"}
    centres = {hex_: complex(*label_centre(page, hex_)) for hex_ in (*around, "WI2", "EB1")}
    gap = abs(centres["WI2"] - centres["WI1"])
    assert {each for each, at in centres.items() if 0 < abs(at - centres["WI2"]) < gap * 1.1} == around
    assert page.locator(".labels text").count() == len(centres)
    click_hex(page, "EB2")
    expect(page.locator(".counter")).to_have_attribute("data-hex", "EB2")


def test_a_route_is_shown_and_picked_by_its_last_hex(open_page):
    page = begin(open_page, "trek.rules", author=False)
    expect(page.locator(".question .chip", has_text="0104")).to_have_attribute("title", "0104, by way of 0102 and 0103")
    page.mouse.move(*label_centre(page, "0104"))
    expect(page.locator("path.route")).to_have_attribute("d", re.compile(r"^M[^ML]+L[^ML]+L[^ML]+M"))
    click_hex(page, "0104")
    expect(page.locator('.counter[data-unit="b1"]')).to_have_attribute("data-hex", "0104")


def test_a_turn_is_played_against_the_bot_and_survives_a_reload_and_a_kill(open_page, server):
    page = begin(open_page, "ford.rules")
    expect(page.locator(".aside [aria-current]")).to_contain_text("Lay a mine")
    click_hex(page, "0301")
    expect(page.locator(".counter.offered")).to_have_count(2)
    expect(page.locator('.counter[data-unit^="Mine"]')).to_have_count(1)  # its own, and not blue's
    expect(page.locator(".aside .hand", has_text="hand").locator(".held")).to_have_text([re.compile("[a-z]"), "1"])
    page.click('.counter[data-unit="scouts"]')
    page.get_by_role("button", name="Choose scouts").click()
    choose(page, "Orders for scouts?", "move")
    expect(page.locator(".question h2")).to_have_text("Move: which place?")
    expect(page.locator(".question")).to_contain_text("a squad is there")
    click_hex(page, "0203")
    choose(page, "Play dash?", "none")
    expect(page.locator(".question h2")).to_have_text("Which squad acts?")  # or the reload could drop that answer
    expect(page.locator('.counter[data-unit="scouts"]')).to_have_attribute("data-hex", "0203")
    page.reload()
    expect(page.locator(".log")).to_contain_text("scouts.hex: 0103 → 0203")
    server.stop(signal.SIGKILL)
    expect(page.locator("#status")).to_contain_text("not answering")
    server.start()
    choose(page, "Which squad acts?", "none")
    turn = page.locator(".aside .tracks tr", has_text="turn").locator("td")
    while turn.inner_text() == "1":
        page.locator('.question [data-word="none"], .aside .tracks tr:has-text("turn") td:text("2")').first.click()
    expect(page.locator(".log")).to_contain_text("turn: 1 → 2")


def test_a_move_takes_three_clicks_and_an_attack_two_and_each_shows_its_cost_first(open_page):
    page, able = begin(open_page, "skirmish.rules", author=False), '.counter[data-unit="able"]'
    expect(page.locator(".question h2")).to_be_focused()
    expect(page.locator('.question [data-word="able"]')).to_contain_text("1 CP")
    page.hover(able)
    expect(page.locator('.prices [data-hex="0202"]')).to_have_text("4")  # a clear hex, and then woods
    page.click(able)
    expect(page.locator(".orders")).to_contain_text("Pick a hex")
    click_hex(page, "0102")
    page.get_by_role("button", name="Make this hex a waypoint").click()
    expect(page.locator('.prices [data-hex="0201"]')).to_have_text("2")
    page.keyboard.press("Escape")
    page.click(able)
    click_hex(page, "0202")
    page.get_by_role("button", name="Move Able Coy. to 0202 1 CP · 4 MP, leaving 0").click()
    expect(page.locator(able)).to_have_attribute("data-hex", "0202")
    page.locator(".log .name", has_text="0101").click()
    assert page.get_attribute("path.pointer", "d")
    page.click('.counter[data-unit="foe"]')
    expect(page.locator(".forecast")).to_contain_text("33%No effect")  # the rest is up to the foe's secret
    page.get_by_role("button", name="Baker: Fire 1 CP").click()
    expect(page.locator(".log")).to_contain_text("Baker")
    choose(page, "Orders for Baker", "desert")
    expect(page.locator(".sure").get_by_role("button", name="No")).to_be_focused()
    page.get_by_text("Give the same answer from now on").click()
    page.get_by_label("For how long").select_option(index=1)
    expect(page.get_by_role("button", name="only for Baker")).to_contain_text("until the end of")
    page.get_by_label("For how long").select_option(index=0)
    page.get_by_role("button", name="only for Baker").click()
    expect(page.locator(".in-force")).to_contain_text("only for Baker")


def test_a_hot_seat_shows_nothing_secret_until_the_player_sits_down(open_page):
    page, mines = begin(open_page, "ford.rules", phone=True, blue="person"), '.counter[data-unit^="Mine"]'
    page.get_by_role("button", name="I am red").tap()
    choose(page, "lay your mine", "0301")
    expect(page.locator(".question h2")).to_have_text("Now blue must play")
    expect(page.locator(mines)).to_have_count(0)
    sit = page.get_by_role("button", name="I am blue")
    expect(sit).to_be_enabled()
    page.keyboard.press("Enter")
    sit.dispatch_event("click", {"detail": 2})  # the second half of a double click
    page.get_by_role("button", name="Undo for red").tap()
    page.get_by_role("button", name="Yes, take it back").tap()
    page.get_by_role("button", name="I am red").tap()
    choose(page, "lay your mine", "0301")
    sit.tap()
    choose(page, "lay your mine", "0402")
    page.get_by_role("button", name="I am red").tap()
    expect(page.locator(mines)).to_have_attribute("data-hex", "0301")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.reload()
    expect(page.locator(".question h2")).to_have_text("Now red must play")
    expect(page.locator(mines)).to_have_count(0)


def test_sight_along_a_spine_looks_and_the_owners_picture(open_page, server):
    (server.folder / "scan.png").write_bytes(base64.b64decode(PICTURE))
    page = begin(open_page, "field.rules", "spine.yaml")
    expect(page.locator('[data-terrain="woods"]')).to_have_attribute("fill", "#123456")
    # The picture's one pixel reaches from the first hex's centre to the last's: 3 columns, and 3½ rows.
    size = [float(page.get_attribute(".underlay image", name)) for name in ("width", "height")]
    assert size == pytest.approx([3 * 1.5 * 42, 3.5 * 3**0.5 * 42])
    page.get_by_text("Key").click()
    page.get_by_label("Your own map").uncheck()
    page.get_by_role("button", name="Sight").click()
    page.get_by_label("From").fill("0103")
    page.get_by_label("To", exact=True).fill("0303")
    expect(page.locator(".sight")).to_contain_text("between 0202 (woods) and 0203 (woods)")
    expect(page.locator(".verdict")).to_have_text("noLine of sight sees(0103, 0303) @9")
    click_hex(page, "0101")
    click_hex(page, "0401")
    expect(page.locator(".verdict b")).to_have_text("yes")


def test_a_hundred_units_can_be_panned_zoomed_and_inspected(open_page):
    page = begin(open_page, "gts_demo", "river")
    assert page.locator(".counter").count() > 80  # the rest are reinforcements
    counter = page.locator(".counter").last
    before = counter.bounding_box()
    middle = before["x"] + before["width"] / 2, before["y"] + before["height"] / 2
    page.mouse.move(*middle)
    page.mouse.wheel(0, -600)
    expect(page.locator(".labels text").first).to_be_attached()
    page.mouse.down()
    page.mouse.move(middle[0] - 50, middle[1] - 80, steps=4)
    page.mouse.up()
    after = counter.bounding_box()
    assert after["width"] > 2 * before["width"]
    assert after["y"] + after["height"] / 2 == pytest.approx(middle[1] - 80, abs=3)
    expect(page.locator(".inspector")).to_be_hidden()  # a drag is no click
    counter.click()
    expect(page.locator(".inspector:visible, .orders:visible")).to_contain_text(counter.get_attribute("data-unit"))


def test_the_unit_that_a_question_names_is_marked_on_the_map(open_page):
    page = begin(open_page, "march.rules")
    expect(page.locator(".counter.named")).to_have_attribute("data-unit", "b1")
    page.get_by_role("button", name="0102").click()
    expect(page.locator(".counter.named")).to_have_attribute("data-unit", "b")


def test_the_second_half_of_a_double_click_answers_nothing(open_page):
    page = begin(open_page, "march.rules")
    page.get_by_role("button", name="0102").click()
    expect(page.locator(".counter.named")).to_have_attribute("data-unit", "b")
    for place in (page.get_by_role("button", name="0403").hover, lambda: page.mouse.move(*label_centre(page, "0403"))):
        place()
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)
    page.get_by_role("button", name="0304").click()
    expect(page.locator('.counter[data-unit="b"]')).to_have_attribute("data-hex", "0304")


def test_a_move_does_not_end_the_choosing_of_units_by_default_and_is_offered_again(open_page):
    page, able = begin(open_page, "together.rules", author=False), '.counter[data-unit="able"]'
    page.click(able)
    click_hex(page, "0102")
    expect(page.get_by_role("button", name="Move Able Coy. to 0102")).to_contain_text("Baker will be left out")
    expect(page.locator(".orders .primary")).to_contain_text("Choose Able Coy., then more units")
    page.click(".orders .primary")
    expect(page.locator('.question [data-word="able"]')).to_have_count(0)
    choose(page, "Who acts?", "baker")
    page.get_by_role("button", name="Move Able Coy. to 0102").click()
    expect(page.locator(able)).to_have_attribute("data-hex", "0102")
    expect(page.locator(".question h2")).to_contain_text("Orders for Baker")


def test_the_map_zooms_out_for_what_is_on_offer_but_first_keeps_what_has_moved(open_page):
    def framed(*groups):
        """By a view of 400 by 200 pixels, at full scale, on the top left corner."""
        view = {"element": {"clientWidth": 400, "clientHeight": 200}, "scale": 1}
        view["visible"] = {"left": 0, "top": 0, "right": 400, "bottom": 200}
        script = "async ([view, groups]) => (await import('./framing.js')).framing(view, groups, [])"
        return page.evaluate(script, [view, groups])

    page = open_page("")
    assert framed([[100, 100]], [[300, 100]]) is None
    assert framed([[100, 100]], [[100, 416]]) == [100, 258, 0.5]  # 316 apart, and a radius of 42 at each end
    assert framed([[100, 100]], [[100, 2000]]) is None
    assert framed([[100, 2000]], [[100, 100]]) == [100, 2000, 1]


def test_on_a_phone_the_map_gives_way_so_that_every_answer_is_in_sight(open_page):
    page = begin(open_page, "many.rules", phone=True, author=False)
    expect(page.locator(".option")).to_have_count(8)
    expect(page.locator(".option").last).to_be_in_viewport(ratio=1)
