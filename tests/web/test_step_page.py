"""Step, Odds and Diff, in a real browser."""

import base64
import re

from playwright.sync_api import expect

from tests.workbench import PICTURE

HOSTILE = "<img src=x onerror=document.title='pwned'></text></svg><script>document.title='pwned'</script>&amp;"

VOLLEY = """rulebook volley "Volley"
flowchart volley() -> Int "A volley":
    let die = 0
    step fire "Fire":
        die = roll d6
    step again "Try again":
        if die <= 2 and ask player "Roll again?": die = roll d6
    step count "Count":
        return die
"""

FILES = {
    "volley.rules": VOLLEY,
    "edited.rules": VOLLEY.replace("rulebook volley", "rulebook edited"),
    "slow.rules": """rulebook slow "Slow"
flowchart wander(steps: Int) -> Bool:
    let seen = 0
    for n in 1..steps: seen = seen * 6 + roll d6  # every path has its own, so none can be merged
    return (seen * seen) % 4 < 2
""",
    "post.rules": """rulebook post "Post"
scenario intro "Two sentries": "post.yaml"
unit Sentry:
    nerve: 1..6
flowchart challenge(sentry: Sentry, place: Hex) -> Bool:
    return roll d6 + distance(sentry.hex, place) <= sentry.nerve
flowchart muster() -> Int:
    return count(every(Sentry))
""",
    "post.yaml": """map: {columns: 4, rows: 3}
units:
  - {id: north, kind: Sentry, hex: 0101, nerve: 2}
  - {id: south, kind: Sentry, hex: 0303, nerve: 5}
""",
    "pictured.rules": """rulebook pictured "Pictured"
scenario day: "pictured.yaml"
scenario night: "pictured.yaml"
flowchart place(where: Hex) -> Hex: return where
""",
    "pictured.yaml": "map: {columns: 2, rows: 2, image: {file: scan.png}}\n",
    "hostile.rules": f"""rulebook hostile "{HOSTILE}"
scenario intro "{HOSTILE}": "hostile.yaml"
enum Order: `<b>`, `__proto__`
unit Piece
state motto: Text = "{HOSTILE}"
define piece_look_text(piece: Piece) -> Text: return "{HOSTILE}"
sequence game() "{HOSTILE}":
    phase first "{HOSTILE}":
        say "{HOSTILE}"
        let order = choose player "{HOSTILE}" from every(Order)
""",
    "hostile.yaml": f'title: "{HOSTILE}"\nmap: {{columns: 2, rows: 2}}\nunits: [{{id: a, kind: Piece, hex: 0101}}]\n',
    "retitled.rules": f"""rulebook retitled "x" extends volley
override step volley.count "{HOSTILE}":
    return die + 1
""",
}


def start(page, flow, **values):
    page.click(f'[data-flow="{flow}"]')
    for name, word in values.items():
        page.click(f'[data-field="{name}"] [data-word="{word}"]')
    page.get_by_role("button", name="Start", exact=True).click()


def asked(page):
    return page.locator(".dock > .question h2")


def answer(page, prompt, word):
    expect(asked(page)).to_contain_text(prompt)
    page.locator(".dock > .question").get_by_role("button", name=re.compile(rf"^{re.escape(word)}\b")).first.click()


def test_a_gts_fire_result_is_walked_by_keyboard_alone(open_page):
    page = open_page("step?book=gts")
    expect(page.get_by_role("searchbox")).to_be_focused()
    page.keyboard.type("suffer\n")
    expect(page.locator('[data-field="hit"] [data-word="NE"]')).to_be_focused()
    for key in ["Tab", "Tab", "Space"]:
        page.keyboard.press(key)
    while page.evaluate("document.activeElement.textContent") != "Start":
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    for prompt, key in [("turn S into C", "y"), ("in command", "n"), ("Roll d10", "9")]:
        expect(asked(page)).to_contain_text(prompt)
        page.keyboard.press(key)
    expect(asked(page)).to_contain_text("suppressed")  # a nine always fails, so the S stands
    expect(page.locator(".diagram .step.current")).to_have_attribute("data-step", "suppress")
    page.keyboard.press("n")
    expect(page.locator(".ending")).to_contain_text("target.suppressed: no → yes")
    page.keyboard.press("u")
    expect(asked(page)).to_contain_text("suppressed")


def test_a_tcs_fire_roll_asks_for_the_players_own_charts_on_a_phone(open_page):
    page = open_page("step?book=tcs", phone=True)
    page.click('[data-flow="area_roll"]')
    page.get_by_role("textbox", name="Fp").fill("4.5")
    page.get_by_role("textbox", name="Shifts").fill("-2")
    page.get_by_role("button", name="Start", exact=True).tap()
    answer(page, "fp = 5", "c5")  # halves round up
    page.get_by_role("textbox", name="Your roll").fill("47")
    page.keyboard.press("Enter")
    expect(page.locator(".dock .fault").first).to_contain_text("d66 has no face 47")
    page.get_by_role("textbox", name="Your roll").fill("43")
    page.keyboard.press("Enter")
    answer(page, "column = c3 and dice = 43", "NE")
    expect(asked(page)).to_have_text("Result: NE")
    assert page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]") == [390, 780]


def test_an_ffgd_mine_attack_goes_through_melee_fire(open_page):
    page = open_page("step?book=ffgd")
    start(page, "mine_attack")
    answer(page, "Firepower of mines?", "4")
    answer(page, "inside", "none")
    answer(page, "Which two dice", "d10")
    expect(page.locator('.charts [aria-pressed="true"]')).to_have_text("Melee fire")
    expect(page.locator(".diagram .node.current")).to_contain_text("Roll 2")
    answer(page, "Roll 2 of d10", "3")
    answer(page, "Roll 2 of d10", "8")
    expect(asked(page)).to_contain_text("in melee?")  # mines ignore hindrance, so the next question is of cover
    expect(page.locator(".log")).to_contain_text("@45.4g")
    expect(page.locator(".diagram .step.current")).to_have_attribute("data-step", "effect")


def test_each_decision_shows_the_odds_that_it_leads_to(open_page):
    page = open_page("step?book=volley.rules")
    start(page, "volley")
    answer(page, "Roll d6", "2")
    expect(page.locator('.option[data-word="yes"]')).to_contain_text("mean 7/2")
    expect(page.locator('.option[data-word="no"]')).to_contain_text("100% 2")


def test_the_path_is_marked_and_the_log_jumps_back(open_page):
    page = open_page("step?book=volley.rules")
    start(page, "volley")
    answer(page, "Roll d6", "2")
    expect(page.locator(".diagram .step.current")).to_have_attribute("data-step", "again")
    expect(page.locator('.diagram .node.walked[data-step="count"]')).to_have_count(0)
    answer(page, "Roll again?", "yes")
    answer(page, "Roll d6", "6")
    expect(asked(page)).to_have_text("Result: 6")
    page.reload()
    expect(asked(page)).to_have_text("Result: 6")
    page.get_by_role("button", name="Go back to before: d6: 2").click()
    answer(page, "Roll d6", "5")
    expect(asked(page)).to_have_text("Result: 5")
    expect(page.locator('.diagram .node.roll[data-step="again"]')).not_to_have_class(re.compile("walked"))


def test_the_table_cell_that_was_read_is_lit(open_page, server):
    page = open_page("step?book=duel.rules")
    walk = {"book": "duel.rules", "expression": "fire(1, roll 2d6)"}  # as the witness of a changed table opens it
    page.evaluate("(walk) => import('./step.js').then(({ startWalk }) => startWalk(walk))", walk)
    page.reload()
    answer(page, "Roll 2d6", "5")
    answer(page, "Roll 2d6", "6")
    expect(page.locator(".grid .read")).to_have_text("hit")
    expect(page.locator(".grid .on")).to_have_text(["11+", "1"])
    expect(page.locator(".log")).to_contain_text("@2.1")


def test_saving_the_rules_replays_the_walk_or_shows_the_errors(open_page, server):
    page, path = open_page("step?book=edited.rules"), server.folder / "edited.rules"
    start(page, "volley")
    answer(page, "Roll d6", "2")
    answer(page, "Roll again?", "no")
    expect(asked(page)).to_have_text("Result: 2")
    sound = path.read_text()
    path.write_text(sound.replace("return die", "return dye"))
    expect(page.locator("#errors")).to_contain_text("edited.rules:9")
    path.write_text(sound.replace("return die", "return die + 10"))
    expect(asked(page)).to_have_text("Result: 12")
    expect(page.locator("#errors")).to_be_empty()
    expect(page.locator(".diagram")).to_contain_text("die + 10")
    path.write_text(sound.replace("die = roll d6\n    step again", "die = roll d8\n    step again"))
    expect(page.locator(".notice")).to_contain_text("now ask for the d8")
    path.write_text(sound)
    expect(asked(page)).to_have_text("Result: 2")


def test_units_are_picked_on_the_map_and_a_saved_scenario_is_replayed(open_page, server):
    page, path = open_page("step?book=post.rules"), server.folder / "post.yaml"
    page.click('[data-flow="challenge"]')
    page.get_by_label("Scenario").select_option("intro")
    page.click('.counter[data-unit="south"]')
    expect(page.locator('[data-field="sentry"] [aria-pressed="true"]')).to_have_text("south")
    page.click('.counter[data-unit="south"]')
    expect(page.get_by_role("textbox", name="Place")).to_have_value("0303")
    page.get_by_role("button", name="Start", exact=True).click()
    answer(page, "Roll d6", "5")
    expect(asked(page)).to_have_text("Result: yes")
    path.write_text(path.read_text().replace("nerve: 5", "nerve: 9"))
    expect(page.locator(".panel .fault")).to_contain_text("post.yaml:4")
    path.write_text(path.read_text().replace("nerve: 9", "nerve: 4"))
    expect(asked(page)).to_have_text("Result: no")


def test_a_sweep_is_charted_as_the_form_is_filled(open_page):
    page = open_page("odds?book=fire_results.rules")
    page.click('[data-flow="tq_check"]')
    expect(page.locator(".field.missing")).to_contain_text("tq")
    for word in "35":
        page.click(f'[data-field="unit.tq"] [data-word="{word}"]')
    # Of the faces 0..9, those up to the TQ pass.
    expect(page.locator(".case .stack")).to_have_text(["40%60%", "60%40%"])


def test_a_long_calculation_blocks_nobody_and_is_cancelled(open_page):
    slow, other = open_page("odds?book=slow.rules"), open_page("step?book=volley.rules")
    slow.click('[data-flow="wander"]')
    slow.get_by_role("textbox", name="Steps").fill(",".join(["7"] + [f"{'0' * n}7" for n in range(1, 40)]))
    expect(slow.get_by_role("button", name="Cancel")).to_be_visible()
    start(other, "volley")
    answer(other, "Roll d6", "4")
    expect(asked(other)).to_have_text("Result: 4")
    slow.get_by_role("button", name="Cancel").click()
    expect(slow.locator(".result")).to_have_text("Cancelled.")
    slow.get_by_role("textbox", name="Steps").fill("2")
    expect(slow.locator(".bars")).to_contain_text("100%")


def test_a_witness_opens_in_step_for_either_version(open_page):
    page = open_page("diff?book=fire_errata.rules")
    expect(page.locator(".paired .added")).to_contain_text("target.suppressed = false")
    expect(page.locator(".paired .column")).to_have_text(["was", "now"])
    # The erratum takes 1 off the TQ of a unit with two cohesion hits, so a roll of its TQ no longer passes.
    card = page.locator("[data-witness]", has_text="tq_check: tq").first
    tq = re.search(r"tq (\d)", card.inner_text())[1]
    card.get_by_role("button", name="Walk old and new side by side").click()
    expect(page.locator(".differences tr").nth(1).locator("td")).to_have_text(["yes", "no"])
    for version, result in [("old", "yes"), ("new", "no")]:
        page.get_by_role("button", name=f"Open the {version} in Step").click()
        expect(asked(page)).to_have_text(f"Result: {result}")
        page.get_by_role("button", name="Undo").click()
        answer(page, "Roll d10", tq)
        expect(asked(page)).to_have_text(f"Result: {result}")
        page.go_back()
        expect(asked(page)).to_have_text("Roll d10")
        page.go_back()


def test_an_authors_text_stays_text_everywhere(open_page):
    page = open_page("")
    places = [
        (lambda: None, ".books"),
        (lambda: page.click('.books a[href*="step"][href$="hostile.rules"]'), ".rows"),
        (lambda: start(page, "game"), ".dock"),
        (lambda: expect(page.locator(".diagram")).to_contain_text("<img"), ".log"),
        (lambda: page.get_by_role("link", name="Play").click(), ".lobby"),
        (lambda: page.get_by_role("button", name="Begin").click(), ".aside"),
        (lambda: page.evaluate("location.hash = '#/diff?book=retitled.rules'"), ".report main"),
    ]
    for go, selector in places:
        go()
        expect(page.locator(selector).first).to_contain_text(HOSTILE)
        assert page.locator("main img, main script, main b:text('__proto__') b").count() == 0
        assert page.title() != "pwned"


def test_a_flowchart_that_needs_a_map_opens_on_the_first_scenario_until_one_is_picked(open_page):
    page = open_page("step?book=post.rules")
    page.click('[data-flow="muster"]')
    expect(page.get_by_label("Scenario")).to_have_value("intro")
    page.get_by_label("Scenario").select_option("")
    page.get_by_role("button", name="Pick another procedure").click()
    page.click('[data-flow="muster"]')
    expect(page.get_by_label("Scenario")).to_have_value("")


def test_the_diff_of_a_base_leads_to_its_errata(open_page):
    page = open_page("diff?book=fire_results.rules")
    page.locator('main a[href$="book=fire_errata.rules"]').click()
    expect(page.locator(".report").get_by_text("The two versions do not play alike.")).to_be_visible()


def hold(page, pattern):
    """Keeps such requests back; the test lets each go on."""
    held = []
    page.route(pattern, lambda route: held.append(route))
    return held


def test_odds_wait_for_a_form_that_is_slow_to_come(open_page):
    page, studies = open_page("odds?book=fire_results.rules"), []
    page.clock.install()
    page.on("request", lambda sent: sent.url.endswith("api/odds") and studies.append(sent))
    held = hold(page, "**/api/form")
    with page.expect_request("**/api/form"):
        page.click('[data-flow="tq_check"]')
    page.clock.run_for(1000)
    page.evaluate("fetch('icon.svg')")  # by its end, any earlier request has been reported
    assert studies == []
    held.pop().continue_()
    expect(page.locator(".field.missing")).to_contain_text("tq")


def test_a_map_takes_the_picture_of_the_scenario_that_is_picked(open_page, server):
    (server.folder / "scan.png").write_bytes(base64.b64decode(PICTURE))
    page = open_page("step?book=pictured.rules")
    page.click('[data-flow="place"]')
    for scenario in ("day", "night"):
        page.get_by_label("Scenario").select_option(scenario)
        expect(page.locator(".underlay image")).to_have_attribute("href", re.compile(f"scenario={scenario}$"))
