"""Seats, in real browsers."""

import re
import signal

from playwright.sync_api import expect

from tests.web.test_play_page import choose


def test_two_browsers_play_through_their_links_and_find_the_server_again(open_page, server):
    host = open_page("play?book=ford.rules", author=False)
    host.get_by_label("Where").select_option("apart")
    host.get_by_role("button", name="Begin").click()
    links = {side: host.get_by_label(f"The link for {side}").input_value() for side in ("Red", "Blue")}
    red, blue, asked = open_page("", author=False), open_page("", phone=True, author=False), []
    for page, link in zip((red, blue), links.values(), strict=True):
        page.on("request", lambda sent: asked.append(f"{sent.url} {sent.headers.get('referer')}"))
        page.goto(link)
    expect(blue).to_have_title(re.compile("^Waiting for Red"))
    choose(red, "lay your mine", "0301")
    expect(blue).to_have_title(re.compile("^● Your turn"))
    server.stop(signal.SIGKILL)
    expect(blue.locator("#status")).to_contain_text("not answering")
    blue.click('.question [data-word="0402"]')
    expect(blue.locator(".dock")).to_contain_text("not answering")
    server.start()
    expect(blue.locator(".dock")).not_to_contain_text("not answering")
    choose(blue, "lay your mine", "0402")
    expect(blue).to_have_title(re.compile("^Waiting for Red"))  # until then, a tap on Undo would be a stray one
    expect(red.locator('.counter[data-unit^="Mine"]')).to_have_attribute("data-hex", "0301")
    blue.get_by_role("button", name="Undo").tap()
    blue.get_by_role("button", name="Ask Red").tap()
    red.get_by_role("button", name="Refuse").click()
    expect(host.locator(".log")).to_contain_text("Blue asks to take back their last choice. Red refuses.")
    blue.get_by_role("button", name="Hand").tap()
    assert blue.locator(".pane:visible").bounding_box()["height"] > 600
    blue.get_by_role("button", name="Chat").tap()
    blue.get_by_label("Your message").fill("<i>Pity</i>")
    blue.get_by_role("button", name="Send").tap()
    expect(red.locator(".log")).to_contain_text("Blue: “<i>Pity</i>”")
    red.get_by_role("button", name="History").click()
    red.get_by_label("Place in the game").fill("0")
    expect(red.locator('.counter[data-unit^="Mine"]')).to_have_count(0)
    red.get_by_role("button", name="Back to the game").click()
    expect(red.locator('.counter[data-unit^="Mine"]')).to_have_count(1)
    host.get_by_role("group", name="Blue").get_by_role("button", name="New link").click()
    host.get_by_role("button", name="Issue a new link").click()
    expect(blue.locator(".dock")).to_contain_text("ask the host for a new one")
    assert not [each for each in asked if any(link.partition("#")[2] in each for link in links.values())]
