"""The workbench in other languages: its handlers, and its menu in a real browser."""

import json

import pytest
from playwright.sync_api import expect

from rulesdsl.formats.po_files import Entry, locale_named
from rulesdsl.workbench.handlers import Workbench
from rulesdsl.workbench.languages import negotiated
from rulesdsl.workbench.served_books import served_books
from tests.web.test_play_page import begin
from tests.web.test_players_page import give_on_sheet
from tests.web.test_players_words import RULES, SCENARIO
from tests.web.test_step_page import asked, start
from tests.workbench import Server

JAPANESE = {
    "Raid": "襲撃",
    "Morale check": "士気判定",
    "the target": "目標",
    "passes": "成功",
    "fails": "失敗",
    "Place a Pinned marker on {it}": "{it}に釘付けマーカーを置く",
    "Fire at whom?": "誰を撃つか？",
    "Old Mill": "水車小屋",
    "Roll one die.": "ダイスを1個振る。",
}
CATALOGUE = "".join(f'msgid "{text}"\nmsgstr "{each}"\n\n' for text, each in JAPANESE.items())
PROSE = "## @1 Morale check\nRoll one die.\n"
FILES = {"raid.rules": RULES, "raid.yaml": SCENARIO, "raid.ja.po": CATALOGUE, "raid.rulebook.md": PROSE}
WARNINGS = Entry("{count} warning", "{count} warnings", "page")
POLISH = r"""msgid ""
msgstr "Plural-Forms: nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2);\n"

msgctxt "page"
msgid "{count} warning"
msgid_plural "{count} warnings"
msgstr[0] "{count} uwaga"
msgstr[1] "{count} uwagi"
msgstr[2] "{count} uwag"
"""


@pytest.fixture
def ask(folder):
    for name, text in FILES.items():
        (folder / name).write_text(text, encoding="utf-8")
    workbench = Workbench(served_books([]), ".", phrases=[WARNINGS, Entry("Start", context="page")])

    def ask_(route, language="ja", **request):
        sent = {"book": "raid.rules", "preferred": [language], "reader": {"language": language}, **request}
        return json.loads(workbench.handle(route, json.dumps(sent)))

    yield ask_
    workbench.close()


@pytest.mark.parametrize(
    ("preferred", "chosen"),
    [(["ja-JP", "en"], "ja"), (["en-GB", "ja"], "en"), (["fr", "pt"], "pt-BR"), (["pt_br"], "pt-BR"), (["../x"], "en")],
)
def test_the_first_language_that_is_on_offer_is_chosen(preferred, chosen):
    assert negotiated(preferred, map(locale_named, ["en", "ja", "pt_BR"])) == chosen


def test_titles_diagrams_passages_and_maps_follow_the_language(ask):
    assert {"key": "raid.rules", "title": "襲撃", "bundled": False, "shelf": "ready"} in ask("books")["books"]
    book = ask("book")
    assert (book["layers"][0]["title"], book["passages"]) == ("襲撃", {"1": "士気判定"})
    assert (
        "いいえ" in ask("diagram", flow="steady")["svg"] and "いいえ" not in ask("diagram", "en", flow="steady")["svg"]
    )
    assert "ダイスを1個振る。" in str(ask("passage", cite="1")["card"])
    assert ask("form", flow="steady", scenario="intro")["scene"]["names"]["hexes"] == {"0202": "水車小屋"}


def test_the_odds_ask_for_a_fact_in_the_language(ask, folder):
    rules = (
        'define clear(far: Int) -> Bool asks "Can you see {far} hexes?"\nflowchart look() -> Bool: return clear(3)\n'
    )
    (folder / "raid.rules").write_text(RULES + rules)
    (folder / "raid.ja.po").write_text('msgid "Can you see {1} hexes?"\nmsgstr "{1}ヘクス先が見えるか？"\n', "utf-8")
    assert [each["label"] for each in ask("odds", flow="look")["needs"]] == ["3ヘクス先が見えるか？"]


def test_a_new_catalogue_is_offered_and_its_plurals_are_worked_out_for_the_page(ask, folder):
    assert ask("words", "pl")["languages"] == {"en": "English", "ja": "日本語"}
    (folder / "raid.pl.po").write_text(POLISH, encoding="utf-8")
    words = ask("words", "pl")
    forms = words["plurals"][WARNINGS.text]
    nouns = [forms["texts"][forms["byCount"][count]].split()[1] for count in (1, 2, 5, 12, 22, 101)]
    assert (words["languages"]["pl"], nouns) == ("polski", ["uwaga", "uwagi", "uwag", "uwag", "uwagi", "uwag"])


def test_an_edit_to_a_catalogue_is_noticed_and_a_broken_one_gives_english(ask, folder):
    version = ask("book")["version"]
    assert (ask("edited", version=version), ask("words")["phrases"]) == ({"edited": False}, {"Start": "開始"})
    (folder / "raid.ja.po").write_text('msgid "Raid"\nmsgstr "奇襲"\n', encoding="utf-8")
    assert (ask("edited", version=version), ask("book")["layers"][0]["title"]) == ({"edited": True}, "奇襲")
    (folder / "raid.ja.po").write_text('msgid "Raid"\n奇襲\n', encoding="utf-8")
    words = ask("words")
    assert (words["chosen"], words["language"], words["phrases"], words["isBroken"]) == ("ja", "en", {}, True)
    assert [(each["file"].endswith("raid.ja.po"), each["line"]) for each in words["faults"]] == [(True, 2)]
    assert ask("book")["layers"][0]["title"] == "Raid"


def test_a_catalogue_that_is_a_link_out_of_the_served_folders_is_not_read(ask, folder):
    (folder.parent / "elsewhere.po").write_text(POLISH, encoding="utf-8")
    (folder / "raid.pl.po").symlink_to(folder.parent / "elsewhere.po")
    assert "outside the folders that are served" in ask("words", "pl")["faults"][0]["message"]


def test_the_menu_keeps_the_walk_and_is_remembered(open_page):
    page = open_page("step?book=raid.rules", phone=True, author=False)
    start(page, "steady")
    give_on_sheet(page, "4")
    expect(page.locator(".outcome")).to_have_count(2)  # the answer has been taken, so the reload keeps it
    expect(page.locator("#language option")).to_have_text(["English", "日本語"])
    page.get_by_label("Language").select_option("ja")
    expect(page.locator(".outcome")).to_have_text(["1234成功", "56失敗"])
    expect(page.locator(".diagram")).to_contain_text("士気判定")
    expect(page.locator("#credits")).to_contain_text("翻訳：")
    page.get_by_role("button", name="5：失敗").tap()
    expect(page.locator(".tasks li")).to_have_text(["目標に釘付けマーカーを置く。"])
    page.reload()
    expect(page.locator(".tasks h3")).to_have_text("盤上での操作")
    assert page.evaluate("[document.documentElement.lang, document.documentElement.scrollWidth]") == ["ja", 390]
    with page.expect_popup() as opened:
        page.get_by_role("link", name="ルール", exact=True).tap()
    opened.value.get_by_role("searchbox", name="語句またはルール番号で検索").fill("１個")
    expect(opened.value.locator("#found")).to_have_text("1件")
    page.get_by_label("言語").select_option("en")
    expect(page.locator(".tasks li")).to_have_text(["Place a Pinned marker on the target."])
    expect(page.locator("#credits")).to_be_empty()


def test_the_menu_keeps_the_game(open_page):
    page = begin(open_page, "raid.rules", author=False)
    page.click('.dock [data-word="none"]')
    expect(page.locator(".log")).to_contain_text("Rounds left now 1")
    page.get_by_label("Language").select_option("ja")
    expect(asked(page)).to_have_text("誰を撃つか？")
    expect(page.locator(".stage")).to_contain_text("水車小屋")
    page.click('.dock [data-word="none"]')  # the second of its two rounds
    expect(page.get_by_role("link", name="別のゲームをプレイ")).to_be_visible()


def test_a_page_starts_in_the_browsers_language_unless_the_server_is_given_one(browser, folder):
    server = Server(folder)
    with browser.new_context(locale="ja-JP") as context:
        page = context.new_page()
        try:
            page.goto(server.address)
            expect(page.locator("h1")).to_have_text("ルールブックを選ぶ", timeout=60_000)
            page.get_by_label("言語").select_option("ja")
        finally:
            server.stop()
        server.arguments = "--language", "en", "--author"
        server.start()
        try:
            page.reload()
            expect(page.locator("h1")).to_have_text("Pick a rulebook", timeout=60_000)
            expect(page.get_by_role("button", name="Author's view")).to_have_attribute("aria-pressed", "true")
        finally:
            server.stop()
