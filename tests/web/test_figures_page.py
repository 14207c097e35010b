"""What the page shows is current, and says what qualifies it, in a real browser."""

import subprocess

import pytest
from playwright.sync_api import expect

from tests import workbench

RULES = "rulebook b\nflowchart hit() -> Bool:\n    return roll d6 <= {}\n"
SAME, DIFFERS = "The two versions play alike", "The two versions do not play alike"
FILES = {
    "old.rules": RULES.format(2),
    "new.rules": RULES.format(2),
    "tracked.rules": RULES.format(2),
    "pools.rules": """rulebook pools
flowchart volley(needs: 1..3) -> Bool:
    return ask player "Fire?" and count(die for die in roll 12 of d100 if die <= needs) > 0
""",
}


def commit(folder):
    for words in ("init", "add tracked.rules", "-c user.name=A -c user.email=a@localhost commit -m Rules"):
        subprocess.run(["git", *words.split()], cwd=folder, check=True, capture_output=True)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    for name, text in FILES.items():
        (folder / name).write_text(text)
    commit(folder)
    running = workbench.Server(folder, "HEAD:tracked.rules", "tracked.rules", "old.rules", "new.rules", "pools.rules")
    yield running
    assert "Traceback" not in running.stop()


def test_diff_follows_a_commit(open_page, server):
    page = open_page("diff?book=tracked.rules")
    report = page.locator(".report main")
    expect(report).to_contain_text(SAME)
    (server.folder / "tracked.rules").write_text(RULES.format(3))
    expect(report).to_contain_text(DIFFERS)
    commit(server.folder)
    expect(report).to_contain_text(SAME)
    (server.folder / "tracked.rules").write_text(RULES.format(2))
    page.reload()
    expect(report).to_contain_text(DIFFERS)


def test_diff_follows_a_save_to_the_old_side(open_page, server):
    page = open_page("diff?book=new.rules")
    page.get_by_label("Old").select_option("old.rules")
    report = page.locator(".report main")
    expect(report).to_contain_text(SAME)
    (server.folder / "old.rules").write_text(RULES.format("oops"))
    expect(page.locator("main .fault")).to_contain_text("oops")
    (server.folder / "old.rules").write_text(RULES.format(3))
    expect(report).to_contain_text(DIFFERS)


def test_an_estimate_looks_like_one_and_does_not_claim_best_play(open_page):
    page = open_page("odds?book=pools.rules")
    page.click('[data-flow="volley"]')
    page.get_by_label("Decisions").select_option("player")
    for word in "13":
        page.click(f'[data-field="needs"] [data-word="{word}"]')
    expect(page.locator(".result")).to_contain_text("Best play cannot be estimated")
    page.get_by_role("button", name="Estimate from").click()
    expect(page.locator(".card.estimate .notice")).to_contain_text("An estimate, not exact odds")
    expect(page.locator(".estimate .case .stack")).to_contain_text(["≈", "≈"])
    expect(page.get_by_label("Decisions")).to_have_value("")
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save as a picture").click()
    assert saved.value.suggested_filename == "pools-volley-by-needs-estimate.svg"
