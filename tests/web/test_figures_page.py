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
    "duel.rules": """rulebook duel
sides red, blue
flowchart shoot() -> Bool:
    step aim:
        return ask red "Fire?" and roll d6 > 3
sequence game():
    phase only:
        manual "Fight"
""",
    "pools.rules": """rulebook pools
flowchart volley(needs: 1..3) -> Bool:
    return ask player "Fire?" and count(die for die in roll 12 of d100 if die <= needs) > 0
flowchart spread(dice: 0..3) -> Int:
    require dice > 0 else "no dice"
    return sum(roll dice of d20)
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
    running = workbench.Server(folder, "HEAD:tracked.rules", "tracked.rules", *sorted(FILES.keys() - {"tracked.rules"}))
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


def test_the_odds_go_by_no_setting_that_the_form_has_ceased_to_show(open_page, server):
    page = open_page("odds?book=duel.rules", author=False)
    page.click('[data-flow="shoot"]')
    page.get_by_label("Fire?").select_option("yes")
    page.get_by_label("Decisions").first.select_option("blue")
    expect(page.locator(".result .card")).to_contain_text("Blue")
    (server.folder / "duel.rules").write_text(FILES["duel.rules"].replace("blue", "grey"))
    expect(page.locator("option[value=grey]")).to_be_attached()
    expect(page.locator(".result .card")).not_to_contain_text("Blue")
    page.click("#reader")
    expect(page.get_by_label("Fixed answers")).to_have_value("shoot.aim=yes")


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


@pytest.mark.parametrize("phone", [False, True])
def test_a_sweeps_bars_are_alike_in_length_and_its_colours_all_differ(open_page, phone):
    page = open_page("odds?book=pools.rules", phone)
    page.click('[data-flow="spread"]')
    for word in "013":
        page.click(f'[data-field="dice"] [data-word="{word}"]')
    expect(page.locator(".case .number")).to_have_text(["mean 21/2 (10.5)", "mean 63/2 (31.5)"])
    expect(page.locator(".case")).to_have_count(3)
    boxes = [each.bounding_box() for each in page.locator(".case .stack").all()]
    assert len({(box["x"], box["width"]) for box in boxes}) == 1
    colours = page.locator(".legend i").evaluate_all("all => all.map(each => getComputedStyle(each).backgroundColor)")
    assert len(colours) == len(set(colours)) == 8
    for row in 0, 1:
        page.locator(".case summary").nth(row).click()
    expect(page.locator(".track span")).to_have_count(1 + 20)
    certain, one_in_20 = (page.locator(".track span").nth(at).bounding_box()["width"] for at in (0, 1))
    assert certain == pytest.approx(20 * one_in_20, abs=1)
    assert page.locator(".case tr").nth(1).bounding_box()["height"] < 40  # a figure stays on one line
