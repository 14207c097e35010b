"""A published site in Chromium, from a plain file server, under a sub-path and then offline.

A first visit is slow, so the tests share one, and the last of them publishes again.
"""

import json
import os
import re

import pytest
from playwright.sync_api import expect

from rulesdsl.cli.main import invoke
from tests.workbench import PYODIDE, PlainHost

PATH = "club/aids/"

RULES = """\
rulebook volley "Volley"

flowchart volley() -> Int "Fire a volley" @1:
    let first = roll d6
    return first + roll d6

flowchart siege() -> Int "Lay a siege":
    let total = 0
    for day in 1..2000:
        total += roll d100
    return total
"""
ASK = "([route, request]) => import('./api.js').then(({ ask }) => ask(route, { book: 'volley', ...request }))"
CANCEL = """async () => {
  const { ask } = await import("./api.js");
  const stop = new AbortController();
  const siege = () => ask("odds", { book: "volley", flow: "siege" }, stop.signal).catch(({ name }) => name);
  const sieges = [siege(), siege()];
  window.stopSieges = () => (stop.abort(), Promise.all(sieges));
}"""


class Site:
    def __init__(self, folder):
        self.book, self.folder = folder / "volley.rules", folder / "www" / PATH
        self.book.write_text(RULES)
        self.book.with_suffix(".ja.po").write_text('msgid "Fire a volley"\nmsgstr "斉射"\n', encoding="utf-8")
        self.publish("Roll two dice.")
        self.server = PlainHost(folder / "www")
        self.address = self.server.address + PATH

    def publish(self, passage):
        self.book.with_name("rulebook.md").write_text(f"## @1 Volleys\n\n{passage}\n")
        assert invoke(["publish", str(self.book), "-o", str(self.folder), "--runtime", str(PYODIDE)]) == 0


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    if not PYODIDE.is_dir() and "RULESDSL_PYODIDE" not in os.environ:
        pytest.skip("these tests need the npm package pyodide, which .ci/run installs")
    served = Site(tmp_path_factory.mktemp("published"))
    with served.server:
        yield served


def rulebook(page):
    return page.frame_locator("dialog.rulebook iframe").locator("main")


@pytest.fixture(scope="module")
def page(browser, site):
    """After a first visit, and then a second with the server gone."""
    expect.set_options(timeout=120_000)
    context, complaints = browser.new_context(viewport={"width": 390, "height": 844}), []
    context.set_default_timeout(120_000)
    context.on("weberror", lambda failure: complaints.append(failure.error.stack))
    context.on("console", lambda said: "Content Security Policy" in said.text and complaints.append(said.text))
    context.on("request", lambda sent: sent.url.startswith((site.address, "blob:")) or complaints.append(sent.url))
    page = context.new_page()
    wasm = next(site.folder.glob("*/*.wasm"))
    aside = wasm.rename(wasm.with_suffix(".aside"))
    page.goto(site.address)
    expect(page.get_by_role("alert").filter(has_text="pyodide.asm.wasm could not be fetched")).to_be_visible()
    rulebook(page).get_by_text("Roll two dice.").click()  # it needs no engine
    aside.rename(wasm)
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_role("progressbar", name="Getting ready")).to_be_visible()
    page.locator("dialog.rulebook").get_by_role("button", name="Step").click()  # a reader is not interrupted
    expect(page.locator('[data-flow="volley"]')).to_be_visible()
    page.evaluate("navigator.serviceWorker.ready.then(() => {})")

    site.server.is_up = False
    context.new_cdp_session(page).send("Network.clearBrowserCache")
    context.add_init_script("""new MutationObserver(() => {
      window.isFirstVisit ||= Boolean(document.querySelector("progress[value]"));
    }).observe(document, { subtree: true, childList: true, attributes: true })""")
    page.reload()
    expect(page.locator("#tabs a")).to_have_text(["Step", "Odds", "Rules"])
    expect(page.locator('[data-flow="volley"]')).to_be_visible()
    yield page
    context.close()
    assert complaints == []


def test_a_later_visit_starts_from_what_the_first_one_kept(page):
    assert page.evaluate("window.isFirstVisit") is False


def test_its_manifest_is_one_that_a_browser_installs(page, site):
    manifest = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert manifest["errors"] == [] and manifest["manifest"]["startUrl"] == site.address
    assert (manifest["manifest"]["name"], manifest["manifest"]["display"]) == ("Volley", "kStandalone")


def test_a_search_finds_a_passage(page):
    page.get_by_role("searchbox").fill("two dice")
    expect(page.locator("#main")).to_contain_text("Volleys")
    page.get_by_role("searchbox").fill("")


def test_a_walk_ends_as_the_command_does(page, site, cli):
    page.click('[data-flow="volley"]')
    page.get_by_role("button", name="Start", exact=True).click()
    for face in "35":
        page.locator(".dock").get_by_role("button", name=re.compile(rf"^{face}\b")).click()
        expect(page.locator(".log")).to_contain_text(face)
    assert cli("run", site.book, "volley", "--rolls", "3,5", "--json").json["result"] == 8
    expect(page.locator(".ending")).to_contain_text("8")


def test_the_odds_are_those_of_the_command(page, site, cli):
    table = page.evaluate(ASK, ["odds", {"flow": "volley"}])["table"]
    found = {table["outcomes"][bar["outcome"]]: bar["exact"] for bar in table["cases"][0]["chances"]}
    assert found["7"] == "1/6" and len(found) == 11
    told = cli("odds", site.book, "volley", "--json").json
    assert found == {str(each["value"]): each["p"] for each in told["outcomes"]}


def wait_until(page, holds):
    assert any(holds() or page.wait_for_timeout(100) for _ in range(1200))


def test_long_jobs_can_be_cancelled(page):
    """There are two, so that no engine is left free unless cancelling frees it."""
    page.evaluate(CANCEL)
    wait_until(page, lambda: len(page.workers) == 2)  # an earlier job may have been slow enough to start the second
    both = page.workers
    assert page.evaluate("stopSieges()") == ["AbortError"] * 2
    wait_until(page, lambda: any(each not in page.workers for each in both))
    assert "Roll two dice." in json.dumps(page.evaluate(ASK, ["passage", {"cite": "1"}]))


def test_the_rulebook_opens_in_the_readers_language(page):
    page.locator("#language select").select_option("ja")
    page.locator('#tabs a[href^="rulebook-ja.html"]').click()
    expect(rulebook(page)).to_contain_text("斉射")
    page.locator("dialog.rulebook").get_by_role("button", name="閉じる").click()
    page.locator("#language select").select_option("en")
    expect(page.locator("#tabs")).to_contain_text("Rules")


def test_a_site_that_is_published_again_replaces_the_old_one(page, site):
    (old,) = page.evaluate("caches.keys()")
    site.publish("Roll both dice at once.")
    site.server.is_up = True
    page.keyboard.press("Shift")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")  # as when a phone comes back to it
    expect(page.get_by_text("A newer version has been published.")).to_be_visible()
    site.server.is_up = False
    page.get_by_role("button", name="Reload").click()
    expect(rulebook(page)).to_contain_text("Roll both dice at once.")
    expect(page.get_by_role("progressbar", name="Getting ready")).to_be_visible()  # the old engine will not do
    (new,) = page.evaluate("caches.keys()")
    assert new != old and len(list(site.folder.glob("engine-*"))) == 1
