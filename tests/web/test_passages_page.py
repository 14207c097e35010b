"""Citations and the living rulebook, in a real browser."""

import pytest
from playwright.sync_api import expect

from rulesdsl.cli.main import invoke

PWN = "document.title='pwned'"
HOSTILE = f"""<script>{PWN}</script> <img src=x onerror="{PWN}"> </style></svg></aside>
[one](javascript:{PWN}) [two](JaVa&#x09;ScRiPt:{PWN}) [three](data:text/html,x) <javascript:{PWN}> [four](/api/books)
![five](picture.png) ![six](http://127.0.0.1:{{port}}/picture.png "x\\" onload=\\"{PWN}")

<iframe srcdoc="<script>parent.{PWN}</script>"></iframe>
"""
PROSE = """# Volley
## Firing
### @1 Volleys
Everyone fires at once (@1.1).
### @1.1 Aiming
Kneel, or stand.
### @1.2 Wet powder
It never fires.
## Other matters
### @2 Odd <script>alert(1)</script>
"""
FILES = {
    "volley.rules": """rulebook volley "Volley"
menu Stance()
action Stance.kneel() "Kneel" @1.1: pass
action Stance.stand() "Stand" @9.9: pass
action Stance.swim() "Swim":
    require false else "wet powder" @1.2
flowchart volley() -> Int "A volley" @1:
    step aim "Aim" @1.1:
        do choose player "How?" from Stance()
    step fire "Fire" @2:
        return roll d6
""",
    "volley.rulebook.md": PROSE,
    "louder.rules": 'rulebook louder extends volley\noverride step volley.fire "Fire" @2: return roll d6 + 1\n',
}


@pytest.fixture(autouse=True)
def prose(server):
    path = server.folder / "volley.rulebook.md"
    path.write_text(PROSE + HOSTILE.replace("{port}", str(server.port)))
    return path


def walk(open_page, phone=False):
    page = open_page("step?book=volley.rules", phone)
    page.click("[data-flow=volley]")
    page.get_by_role("button", name="Start").click()
    expect(page.locator(".option")).to_have_count(2)
    return page


def click_drawn(page, selector):
    """Playwright misjudges the place of a link inside SVG text."""
    link = page.locator(selector).first
    box = link.evaluate("it => (it.scrollIntoView({block: 'center'}), it.getBoundingClientRect().toJSON())")
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def assert_harmless(page, passage):
    expect(passage).to_contain_text(f"<script>{PWN}</script>")
    expect(passage.locator("script, img, iframe, style, [onerror], [onload]")).to_have_count(0)
    expect(passage.locator(".prose a")).to_have_text(["six"])
    assert page.title() != "pwned"


def test_a_citation_opens_by_keyboard_and_answers_nothing(open_page):
    page = walk(open_page)
    sheet, link = page.locator("dialog"), page.locator(".options a")
    expect(link).to_have_text(["@1.1"])
    expect(page.locator(".options")).to_contain_text("@9.9")
    page.locator(".option").first.focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(sheet).to_contain_text("Kneel, or stand.")
    page.keyboard.press("1")
    page.keyboard.press("Escape")
    expect(link).to_be_focused()
    page.click(".refused a")
    expect(sheet).to_contain_text("It never fires.")
    expect(page.locator(".option")).to_have_count(2)


def test_on_a_phone_links_lead_on_and_back_and_an_edit_shows_at_once(open_page, prose):
    page = open_page("step?book=volley.rules", phone=True)
    sheet = page.locator("dialog")
    page.tap(".rows [data-cite='1']")
    sheet.get_by_text("@1.1").tap()
    expect(sheet).to_contain_text("Kneel, or stand.")
    sheet.get_by_role("button", name="← 1").tap()
    expect(sheet).to_contain_text("Everyone fires")
    prose.write_text(PROSE.replace("Everyone", "Nobody"))
    expect(sheet).to_contain_text("Nobody fires")
    assert page.evaluate("document.documentElement.scrollWidth") == sheet.bounding_box()["width"] == 390


def test_diagrams_logs_and_diffs_open_passages_which_run_nothing(open_page):
    page = walk(open_page)
    click_drawn(page, "svg [data-cite='2']")
    assert_harmless(page, page.locator("dialog"))
    page.keyboard.press("Escape")
    page.locator(".log [data-cite='1.1']").first.click()
    expect(page.locator("dialog")).to_contain_text("Kneel, or stand.")
    page = open_page("diff?book=louder.rules")
    page.locator(".report [data-cite='2']").first.click()
    assert_harmless(page, page.locator("dialog"))


def test_the_living_rulebook_is_searched_as_you_type(open_page, server):
    page = open_page("step?book=volley.rules")
    page.goto(server.address + page.get_by_role("link", name="Rules", exact=True).get_attribute("href"))
    assert_harmless(page, page.locator("[id='rule-2']"))
    page.keyboard.press("/")
    page.keyboard.type("NEVER fires")
    expect(page.locator("section:visible .headline")).to_have_text(["Firing", "1.2 Wet powder"])
    page.fill("#search", "grapeshot")
    expect(page.locator("#nothing")).to_be_visible()
    page.fill("#search", "@1.1")
    page.keyboard.press("Enter")
    expect(page.locator("section:target")).to_contain_text("Kneel, or stand.")
    page.locator("section:target .also").get_by_text("A volley").click()
    expect(page.locator("article:target svg")).to_be_visible()


@pytest.mark.parametrize(
    "words", ["doc volley.rules", "diff louder.rules --html", "doc volley.rules volley --format svg"]
)
def test_a_file_opens_its_passages_with_no_script(browser, server, words, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(server.folder)
    invoke(words.split())
    path = tmp_path / ("file.svg" if "svg" in words else "file.html")
    path.write_text(capfd.readouterr().out, encoding="utf-8")
    with browser.new_context() as context:
        page, asked = context.new_page(), []
        page.on("request", lambda sent: asked.append(sent.url))
        page.goto(path.as_uri())
        passage = page.locator("[id='rule-2']")
        expect(passage).to_be_hidden()
        click_drawn(page, "[data-cite='2']")
        expect(passage).to_be_visible()
        expect(passage).to_contain_text("<script>")
        expect(page.locator("script, img, iframe")).to_have_count(0)
        click_drawn(page, "[id='rule-2'] .close")
        expect(passage).to_be_hidden()
        assert asked == [path.as_uri()]
